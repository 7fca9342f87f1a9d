/// Cases for whole moves, placements, teleports and trajectories.
#include "harness/generate/recipe.hpp"
#include "harness/ops/bodies.hpp"

namespace samestep::generate {
namespace {

constexpr float kTopSpeed = 50;
constexpr float kTooLargeToSearch = 4;  // A radius.
constexpr float kHighInTheAir = 60;

void transition_case(Context& c, TransitionIn& in) { in = c.crowd.next_move(c); }

/// Often in a wall or among the objects, at times in the wrong cell.
Position draw_destination(Context& c, float radius, ObjectId mover, std::vector<ObjectSpec>& objects) {
  const Standing standing = c.place_near_feature(radius);
  c.draw_objects(standing, mover, objects);
  Position position = standing.position;
  position.origin += standing.toward * c.rng.pick({0.0F, 0.0F, c.rng.uniform(0, 1.3F)});
  if (c.rng.one_in(6)) return {c.perhaps_missing(position.cell), position.origin, position.orientation};
  const Position located = c.locate(position.cell, position.origin, radius);
  return {located.cell, located.origin, position.orientation};
}

/// A mover so small that the first rings of its search are too close to count, just inside an obstacle. Gives false
/// unless there is room just outside, since a search that fails would run to its limit.
bool draw_speck(Context& c, PlacementIn& in) {
  const Feature side = c.obstacle_side();
  in.spheres.assign({{{}, blurred(c.rng, kEpsilon * c.rng.pick({0.5F, 1.0F}))}});
  const Position outside = c.locate(side.cell, side.point + (side.normal * (4 * kEpsilon)), 0);
  if (!c.settle({outside}, in.spheres, 1, 0)) return false;
  in.mover = {kFirstObjectId, kDefaultObjectState};
  in.scale = 1;
  in.position = {outside.cell, outside.origin - (side.normal * (kEpsilon * c.rng.uniform(3, 6)))};
  in.slide = true;
  return true;
}

/// A sphere that just holds one of a model's solids, or its foot if that is a cylinder.
Sphere draw_bound(Rng& rng, const Model& model) {
  const SetupRecord& setup = model.setup;
  if (model.has_tree()) {
    const std::size_t part = rng.below(model.shapes.size());
    const Sphere& bound = model.shapes[part]->bound;
    return is_shape(setup.id) ? bound : Sphere{local_to_global(setup.part_frames[part], bound.center), bound.radius};
  }
  if (setup.cylinders.empty()) return setup.spheres.empty() ? Sphere{} : rng.pick(setup.spheres);
  const Cylinder& cylinder = rng.pick(setup.cylinders);
  return {cylinder.base, cylinder.radius};
}

/// A mover and one object, each anything from a speck to a giant, that just reach each other high in the air. Whatever
/// passes over far objects rests on margins, which only such sizes use up.
void draw_odd_pair(Context& c, PlacementIn& in) {
  Rng& rng = c.rng;
  const Feature ground = c.terrain_feature();
  const bool are_specks = rng.one_in(3);
  const float radius = are_specks ? kEpsilon / 16 : rng.pick({0.01F, 0.5F, 0.5F, 50.0F});
  ObjectSpec object = c.draw_heaped(kFirstObjectId, {ground.cell, ground.point + (kUp * kHighInTheAir)});
  object.scale = are_specks ? kEpsilon / 16 : rng.pick({1.0F, 100.0F, 100.0F});
  Quat& turn = object.position.orientation;
  turn = quat_normalize({rng.uniform(-1, 1), rng.uniform(-1, 1), rng.uniform(-1, 1), 1});
  turn = turn / rng.pick({1.0F, 0.99955F, 1.00045F, 1.00045F, 1.3F});  // Unless it is a unit, it stretches the object.

  const Sphere bound = scaled(draw_bound(rng, c.engine.scene().model(object.setup)), object.scale);
  const float reach = radius + bound.radius;
  const Vec way = reach < kCellSide ? draw_direction(rng) : kUp;
  const float apart = are_specks ? kEpsilon * rng.unit() : reach * rng.uniform(0.9998F, 1.001F);
  const Vec center = local_to_global(object.position.frame(), bound.center) + (way * apart);
  in.mover = {draw_mover_id(rng, Role::player), kDefaultObjectState};
  in.spheres.assign({{{}, radius}});
  in.scale = 1;
  in.position = {object.position.cell, center};
  in.slide = false;
  in.objects.assign({object});
  c.wants_boundary = object.state.has(ObjectFlag::has_physics_bsp);
}

void placement_case(Context& c, PlacementIn& in) {
  if (c.rng.one_in(4) && !c.stage.props.empty()) return draw_odd_pair(c, in);
  if (c.rng.one_in(32) && !c.place().obstacles.empty() && draw_speck(c, in)) return;
  const Role role = draw_role(c.rng);
  draw_spheres(c.rng, role, in.spheres);
  in.scale = c.rng.pick({1.0F, 1.0F, c.rng.uniform(0.9F, 2)});
  if (c.rng.one_in(32)) in.scale = kTooLargeToSearch / foot_radius(in.spheres, 1);
  const float radius = foot_radius(in.spheres, in.scale);
  in.mover = draw_mover(c.rng, role, radius);
  in.position = draw_destination(c, radius, in.mover.id, in.objects);
  // The search for room takes time in inverse proportion to the square of the radius.
  in.slide = c.rng.one_in(radius < 0.125F ? 8 : 2);
}

/// Everything but its place and its motion.
BodySpec draw_body(Context& c) {
  using enum ObjectFlag;
  Rng& rng = c.rng;
  const Role role = draw_role(rng);
  BodySpec body{.id = draw_mover_id(rng, role), .state = kDefaultObjectState};
  if (role == Role::remote) body.kind = ObjectKind::creature;
  if (role == Role::player) body.kind = static_cast<ObjectKind>(rng.between(2, raw(ObjectKind::player_impenetrable)));
  body.setup = rng.pick(rng.one_in(12) ? c.stage.props : c.stage.bodies);
  body.scale = rng.pick({1.0F, 1.0F, rng.uniform(0.8F, 1.5F)});
  if (role == Role::projectile) {
    body.state.bits |= flags(missile, align_path, path_clipped, inelastic).bits;
    body.target_id = rng.pick({ObjectId::none, kFirstObjectId});
  }
  body.state.set(has_physics_bsp, c.engine.scene().model(body.setup).has_tree() != rng.one_in(8));
  for (const ObjectFlag flag : {edge_slide, sledding, inelastic, gravity, report_collisions, ethereal, align_path}) {
    if (rng.one_in(8)) body.state.set(flag, !body.state.has(flag));
  }
  for (const ObjectFlag flag : {is_static, hidden, frozen, ignore_collisions}) body.state.set(flag, rng.one_in(40));
  body.friction = rng.one_in(2) ? rng.unit() : rng.pick({0.95F, 0.95F, 0.0F, 1.0F});
  body.elasticity = rng.pick({0.05F, 0.0F, 0.1F, rng.unit()});
  return body;
}

const std::vector<Sphere>& spheres_of(Context& c, const BodySpec& body) {
  return c.engine.scene().model(body.setup).setup.spheres;
}

float radius_of(Context& c, const BodySpec& body) { return foot_radius(spheres_of(c, body), body.scale); }

/// Speeds at which friction, sledding and the speed limit change their minds are common.
Vec draw_velocity(Rng& rng, Vec toward) {
  const Vec direction = rng.one_in(3) ? draw_direction(rng) : try_normalize(toward).value_or(kUp);
  if (rng.one_in(32)) return direction * around(rng, rng.pick({kTopSpeed, kTopSpeed + 5}));
  return direction * (rng.one_in(4) ? around(rng, rng.pick({0.25F, 1.25F, 2.5F})) : rng.uniform(0, 10));
}

Standing put_down(Context& c, BodySpec& body) {
  using enum TransientFlag;
  Rng& rng = c.rng;
  const bool stands = !body.state.has(ObjectFlag::missile) && !rng.one_in(5);
  const Standing standing =
      stands ? c.standing_place(spheres_of(c, body), body.scale) : c.place_near_feature(radius_of(c, body));
  body.position = standing.position;
  TransientState& state = body.transient_state;
  state.set(active, !rng.one_in(8));
  state.set(check_ethereal, rng.one_in(body.state.has(ObjectFlag::ethereal) ? 2 : 32));
  for (const TransientFlag flag : {stationary_fall, stationary_stop, stationary_stuck, sliding})
    state.set(flag, rng.one_in(24));
  if (state.has(sliding)) body.sliding_normal = draw_level_direction(rng);
  if (standing.ground) {
    state.set(contact);
    state.set(on_walkable, standing.ground->normal.z >= floor_z({}));
    state.set(water_contact, standing.is_in_water);
    body.contact_plane = *standing.ground;
    body.contact_plane_cell_id = standing.ground_cell;
  }
  if (!state.has(on_walkable) && body.state.has(ObjectFlag::gravity)) body.acceleration.z = kGravity;
  if (!is_creature(body.kind) || rng.one_in(4)) body.velocity = draw_velocity(rng, standing.toward);
  if (rng.one_in(6)) body.omega = draw_direction(rng) * 3;
  return standing;
}

void enter_world_case(Context& c, EnterWorldIn& in) {
  in.body = draw_body(c);
  if (c.rng.one_in(3)) in.body.velocity = draw_velocity(c.rng, -kUp);
  in.position = draw_destination(c, radius_of(c, in.body), in.body.id, in.objects);
  in.body.position = in.position;
}

void set_position_case(Context& c, SetPositionIn& in) {
  in.body = draw_body(c);
  put_down(c, in.body);
  in.position = draw_destination(c, radius_of(c, in.body), in.body.id, in.objects);
  in.slide = c.rng.one_in(2);
}

/// Times at which an update is put off, cut in two or discarded are common.
double draw_dt(Rng& rng) {
  constexpr float kShortest = 1.0F / 30;
  if (rng.one_in(100)) return widen(blurred(rng, 2));
  if (rng.one_in(2)) return widen(rng.uniform(0, 0.125F));
  return rng.pick({1.0 / 30, 1.0 / 60, 0.1, 0.25, widen(kShortest), widen(0.1F)});
}

void trajectory_case(Context& c, TrajectoryIn& in) {
  Rng& rng = c.rng;
  in.body = draw_body(c);
  const Standing standing = put_down(c, in.body);
  c.draw_objects(standing, in.body.id, in.objects);

  const bool walks = is_creature(in.body.kind);
  const double steady_dt = draw_dt(rng);
  Tick pace{.activate = walks};
  in.ticks.resize(static_cast<std::size_t>(rng.between(4, 28)));
  for (Tick& tick : in.ticks) {
    if (walks && (&tick == in.ticks.data() || rng.one_in(10))) {
      pace.walk_velocity = {rng.pick({0.0F, 0.0F, rng.uniform(-2, 2)}), rng.pick({3.12F, 4.0F, rng.uniform(-2, 10)}),
                            0};
      pace.walk_omega.z = rng.pick({0.0F, 0.0F, rng.uniform(-2, 2)});
    }
    tick = pace;
    tick.dt = rng.one_in(2) || steady_dt > 1 ? draw_dt(rng) : steady_dt;
    if (rng.one_in(24)) tick.set_heading = rng.pick({90 * static_cast<float>(rng.below(5)), rng.uniform(-360, 720)});
    if (walks && rng.one_in(24)) tick.jump = pace.walk_velocity + (kUp * rng.uniform(0, 7));
    if (rng.one_in(32)) tick.set_velocity = rng.one_in(4) ? Vec{} : draw_velocity(rng, standing.toward);
  }
}

}  // namespace

std::vector<Recipe> move_recipes() {
  Recipe transition = recipe({Need::land, {128, 150}, 40}, transition_case);
  transition.follow = [](Context& c, const void* out) { c.crowd.follow(*static_cast<const MoveOut*>(out)); };
  transition.vary = [](Context& c, void* in) { vary_move(c, *static_cast<TransitionIn*>(in)); };
  return {
      transition,
      recipe({Need::land, {64, 14}, 64}, placement_case),
      recipe({Need::land_and_model, {32, 2}, 64}, enter_world_case),
      recipe({Need::land_and_model, {32, 2}, 64}, set_position_case),
      recipe({Need::land_and_model, {16, 3}, 64}, trajectory_case),
  };
}

}  // namespace samestep::generate
