#include "harness/generate/crowd.hpp"

#include <algorithm>

#include "harness/generate/context.hpp"

namespace samestep::generate {
namespace {

constexpr float kFallPerMove = 0.15F;
constexpr std::size_t kHeapOdds = 5;
constexpr float kMostRadii = 8;  // The length of an ordinary move.

bool walks(Role role) { return role == Role::player || role == Role::remote; }

/// Heights at which the search for ground changes its method are multiples of the radius.
float draw_step_height(Rng& rng, float usual, float radius) {
  if (!rng.one_in(3)) return usual;
  return rng.pick({0.0F, blurred(rng, 2 * radius), blurred(rng, 4 * radius), rng.uniform(0, 2.5F), rng.unit()});
}

void stand_on(TransitionIn& move, CellId cell, const Plane& plane, bool is_water) {
  move.contact.init_contact_plane(cell, plane, is_water);
  move.mover.state.set(MoverFlag::contact);
  move.mover.state.set(MoverFlag::on_walkable, plane.normal.z >= floor_z({}));
}

void lose_contact(TransitionIn& move) {
  move.contact.drop_contact();
  move.mover.state.clear(MoverFlag::contact);
  move.mover.state.clear(MoverFlag::on_walkable);
}

/// Gives the move a history that no earlier one left.
void unsettle(Rng& rng, TransitionIn& move) {
  Contact& contact = move.contact;
  switch (rng.below(10)) {
    case 0: return contact.init_sliding_normal(draw_direction(rng));
    case 1: contact.frames_stationary_fall = rng.between(1, 3); return;
    case 2:
      return stand_on(move, move.begin_pos.cell, plane_through(move.begin_pos.origin, draw_ground_normal(rng)), false);
    case 3: return move.mover.state.set(MoverFlag::on_walkable, !move.mover.has(MoverFlag::on_walkable));
    case 4: move.begin_pos.origin.z -= draw_length(rng, 0.3F); return;
    case 5: contact.contact_plane_cell_id = CellId::nowhere; return;
    case 6: contact.last_known_contact_plane_valid = !contact.last_known_contact_plane_valid; return;
    case 7: {
      const Vec normal = draw_direction(rng);
      contact.collision_normal = normal * draw_length(rng, 2 * kEpsilon);
      contact.collision_normal_valid = true;
      return;
    }
    case 8:
      // Nothing to fall back on, so that a refused step leaves it in the air, with its next step still to come.
      contact.last_known_contact_plane_valid = false;
      return move.mover.object_state.clear(ObjectFlag::gravity);
    default: move.begin_pos.orientation = draw_orientation(rng);
  }
}

}  // namespace

Role draw_role(Rng& rng) {
  using enum Role;
  return rng.pick({player, player, player, remote, remote, remote, projectile, camera});
}

ObjectId draw_mover_id(Rng& rng, Role role) {
  // Missiles block the ids of players, and statics let the id 0 through.
  if (rng.one_in(8)) return ObjectId{rng.pick({0U, 0x50000000U, 0x50000001U, 0x5FFFFFFFU, 0x60000000U})};
  return ObjectId{(role == Role::player ? 0x50000001U : 0x80001000U) + static_cast<std::uint32_t>(rng.below(16))};
}

void draw_spheres(Rng& rng, Role role, std::vector<Sphere>& spheres) {
  if (!walks(role) && !rng.one_in(8)) {
    const float usual = role == Role::camera ? 0.3F : 0.1F;
    spheres.assign({{{}, rng.pick({usual, usual, 0.125F, rng.uniform(0.08F, 0.6F)})}});
    return;
  }
  const float radius = rng.pick({0.48F, 0.48F, 0.5F, 0.25F, rng.uniform(0.2F, 1)});
  const float lean = rng.pick({0.0F, 0.0F, rng.uniform(-0.3F, 0.3F)});
  spheres.assign({{{0, rng.one_in(8) ? lean : 0, radius - rng.pick({0.0F, 0.005F})}, radius},
                  {{0, lean, radius * rng.pick({2.8125F, rng.uniform(1.5F, 3.5F)})},
                   radius * rng.pick({1.0F, rng.uniform(0.6F, 1.3F)})},
                  {{0, 0, 5 * radius}, radius}});
  spheres.resize(rng.one_in(32) ? rng.pick({0U, 3U}) : rng.pick({1U, 2U, 2U, 2U}));
}

Mover draw_mover(Rng& rng, Role role, float radius) {
  using enum MoverFlag;
  Mover mover{draw_mover_id(rng, role), kDefaultObjectState};
  mover.step_up_height = draw_step_height(rng, 0.6F, radius);
  mover.step_down_height = draw_step_height(rng, 1.5F, radius);
  if (role == Role::camera) mover.state = flags(is_viewer, path_clipped, free_rotate, perfect_clip);
  if (role == Role::projectile) {
    mover.state = flags(path_clipped);
    mover.object_state.set(ObjectFlag::missile);
    mover.state.set(perfect_clip, rng.one_in(4));
  }
  if (role == Role::player) {
    mover.state.set(is_player);
    for (const MoverFlag flag : {is_impenetrable, is_pk, is_pk_lite}) mover.state.set(flag, rng.one_in(4));
  }
  mover.state.set(edge_slide, walks(role) && !rng.one_in(4));
  for (const MoverFlag flag : {is_viewer, path_clipped, free_rotate, perfect_clip, ignore_creatures}) {
    if (rng.one_in(20)) mover.state.set(flag, !mover.has(flag));
  }
  for (const ObjectFlag flag : {ObjectFlag::ethereal, ObjectFlag::gravity, ObjectFlag::missile}) {
    if (rng.one_in(20)) mover.object_state.set(flag, !mover.has(flag));
  }
  if (rng.one_in(role == Role::projectile ? 2 : 8))
    mover.target_id = ObjectId{raw(kFirstObjectId) + rng.pick({0U, 1U})};
  return mover;
}

void vary_move(Context& context, TransitionIn& move) {
  Rng& rng = context.rng;
  const float radius = foot_radius(move.spheres, move.scale);
  const Vec nudge = rng.in_cube(rng.pick({0.01F, 0.05F, 0.3F, 1.0F}));
  const Vec whole = get_offset(move.begin_pos, move.end_pos);
  switch (rng.below(move.objects.empty() ? 6 : 10)) {
    case 0: move.end_pos.origin += nudge; return;
    case 1:
      move.begin_pos.origin += nudge;
      move.end_pos.origin += nudge;
      if (rng.one_in(2)) return;
      for (ObjectSpec& object : move.objects) object.position.origin += nudge;
      return;
    case 2:  // One more step of the same length.
      if (length(whole) < kMostRadii * radius)
        move.end_pos.origin += whole / std::max(std::ceil(length(whole) / radius), 1.0F);
      return;
    case 3: {
      float& height = rng.one_in(3) ? move.mover.step_up_height : move.mover.step_down_height;
      height = draw_length(rng, rng.pick({0.1F, 3.0F}));
      return;
    }
    case 4: return unsettle(rng, move);
    case 5: {
      if (move.spheres.empty()) return;
      const float factor = rng.uniform(0.8F, 1.25F);
      move.spheres[rng.below(move.spheres.size())].radius *= factor;
      return;
    }
    case 6: {
      ObjectSpec& object = move.objects[rng.below(move.objects.size())];
      object =
          context.draw_heaped(object.id, {move.begin_pos.cell, move.begin_pos.origin + (whole * rng.unit()) + nudge});
      return;
    }
    default: move.objects[rng.below(move.objects.size())].position.origin += nudge;
  }
}

void Crowd::disperse() {
  for (Walker& walker : walkers_) walker.moves_left = 0;
}

void Crowd::perch(Context& context, Walker& walker) {
  Rng& rng = context.rng;
  TransitionIn& move = walker.move;
  const float radius = foot_radius(move.spheres, move.scale);
  if (!context.place().rough_land.empty() && rng.one_in(2)) {
    const Feature slope = context.steep_terrain();
    move.begin_pos = {slope.cell, slope.point, draw_heading(rng)};
  } else {
    move.begin_pos = context.place_near_feature(radius).position;
  }
  move.begin_pos.origin.z += rng.pick({0.0F, 0.03F, rng.unit()});
  context.draw_heap(move.begin_pos, move.objects);
  stand_on(move, move.begin_pos.cell, plane_through(move.begin_pos.origin, kUp), false);
  if (rng.one_in(3)) move.mover.object_state.clear(ObjectFlag::gravity);
  if (rng.one_in(4)) move.mover.state.clear(MoverFlag::on_walkable);
  if (rng.one_in(4)) unsettle(rng, move);
  walker.course = draw_level_direction(rng);
  walker.climb = 0;
  walker.moves_left = rng.between(1, 4);
}

void Crowd::enter(Context& context, Walker& walker) {
  Rng& rng = context.rng;
  TransitionIn& move = walker.move;
  reset(move);
  walker.role = draw_role(rng);
  draw_spheres(rng, walker.role, move.spheres);
  move.scale = rng.one_in(4) ? draw_scale(rng) : 1;
  const float radius = foot_radius(move.spheres, move.scale);
  move.mover = draw_mover(rng, walker.role, radius);

  walker.is_on_heap = walks(walker.role) && !context.stage.props.empty() && rng.one_in(kHeapOdds);
  if (walker.is_on_heap) return perch(context, walker);

  const bool stands = walks(walker.role) ? !rng.one_in(5) : rng.one_in(8);
  const Standing standing =
      stands ? context.standing_place(move.spheres, move.scale) : context.place_near_feature(radius);
  move.begin_pos = standing.position;
  if (standing.ground) stand_on(move, standing.ground_cell, *standing.ground, standing.is_in_water);
  context.draw_objects(standing, move.mover.id, move.objects);

  Vec toward = standing.toward;
  if (walks(walker.role)) toward.z = 0;
  walker.course = try_normalize(toward).value_or(draw_level_direction(rng));
  if (standing.ground && standing.ground->normal.z < floor_z({}) && rng.one_in(2)) {
    // As if it had just come off a floor, along the contour of the slope.
    walker.course = try_normalize(cross(standing.ground->normal, kUp)).value_or(walker.course);
    stand_on(move, standing.ground_cell, plane_through(move.begin_pos.origin, kUp), false);
  } else if (rng.one_in(8)) {
    // It starts in what it faces and gets out, which is how a sphere comes to graze.
    move.begin_pos.origin += walker.course * std::max(length(toward) - (radius * rng.unit()), 0.0F);
    walker.course = try_normalize(draw_level_direction(rng) - walker.course).value_or(walker.course);
    if (rng.one_in(2)) move.mover.object_state.clear(ObjectFlag::gravity);
  }
  walker.climb = -rng.unit();
  walker.moves_left = walks(walker.role) ? rng.between(2, 12) : rng.between(1, 3);
}

Vec Crowd::next_offset(Rng& rng, Walker& walker) {
  TransitionIn& move = walker.move;
  const float radius = foot_radius(move.spheres, move.scale);
  if (rng.one_in(16)) {
    const float size = draw_length(rng, radius);
    return draw_direction(rng) * size;
  }
  if (rng.one_in(400)) return walker.course * (radius * rng.pick({40.0F, 999.5F, 1000.5F, 1e6F, 1e12F}));
  if (rng.one_in(6)) {
    const Vec turn = walks(walker.role) ? draw_level_direction(rng) : draw_direction(rng);
    walker.course = try_normalize(turn + (walker.course * rng.pick({0.0F, 1.5F}))).value_or(turn);
  }
  const float radii = rng.one_in(8) ? blurred(rng, rng.pick({1.0F, 2.0F}))
                                    : rng.uniform(0, walks(walker.role) && !walker.is_on_heap ? 2.5F : kMostRadii);
  const Vec offset = walker.course * (radius * radii);
  if (!walks(walker.role)) return offset;

  if (move.mover.has(MoverFlag::on_walkable)) {
    walker.climb = 0;
    if (rng.one_in(10)) return snap_to_plane(move.contact.contact_plane, offset);
    if (!rng.one_in(12)) return offset;
    lose_contact(move);
    walker.climb = rng.uniform(0.2F, 1);
  }
  walker.climb -= kFallPerMove;
  return (offset * rng.pick({0.0F, 0.3F, 1.0F})) + (kUp * walker.climb);
}

/// Only where a coordinate is zero can a move be an epsilon long to the last bit.
Vec Crowd::creep_from_axis(Context& context, Walker& walker) {
  Position& begin = walker.move.begin_pos;
  begin.origin.x = 0;
  if (!is_indoor(begin.cell)) begin.cell = context.locate(begin.cell, begin.origin, 0).cell;
  walker.moves_left = 0;
  return {blurred(context.rng, kEpsilon), 0, 0};
}

const TransitionIn& Crowd::next_move(Context& context) {
  Rng& rng = context.rng;
  turn_ = rng.below(walkers_.size());
  Walker& walker = walkers_[turn_];
  if (walker.moves_left <= 0) enter(context, walker);
  --walker.moves_left;

  TransitionIn& move = walker.move;
  if (rng.one_in(10)) unsettle(rng, move);
  const Vec offset = rng.one_in(64) ? creep_from_axis(context, walker) : next_offset(rng, walker);
  move.end_pos = move.begin_pos;
  move.end_pos.origin += offset;
  move.begin_pos.cell = context.perhaps_missing(move.begin_pos.cell);
  if (rng.one_in(4)) move.end_pos.orientation = draw_heading(rng);
  if (rng.one_in(8)) {
    const Position outside = adjust_to_outside(move.end_pos);
    if (outside.cell != CellId::nowhere) move.end_pos = outside;
  }
  return move;
}

void Crowd::follow(const MoveOut& out) {
  Walker& walker = walkers_[turn_];
  TransitionIn& move = walker.move;
  if (!out.result) {
    walker.moves_left = out.cur_cell ? walker.moves_left / 2 : 0;
    return;
  }
  if (!out.cur_cell || !(distance(move.begin_pos, *out.cur_pos) < kCellSide)) {
    walker.moves_left = 0;
    return;
  }

  // As a body does between two quanta.
  const Contact& left = out.contact;
  move.begin_pos = *out.cur_pos;
  reset(move.contact);
  lose_contact(move);
  if (left.contact_plane_valid)
    stand_on(move, left.contact_plane_cell_id, left.contact_plane, left.contact_plane_is_water);
  if (left.sliding_normal_valid) move.contact.init_sliding_normal(left.sliding_normal);
  move.contact.frames_stationary_fall = left.frames_stationary_fall % 3;
}

void Crowd::follow_alone(Engine& engine) {
  TransitionIn& move = walkers_[turn_].move;
  move.objects.clear();
  run_transition(engine, move, out_);
  follow(out_);
}

}  // namespace samestep::generate
