#include "harness/generate/states.hpp"

#include "harness/generate/context.hpp"

namespace samestep::generate {
namespace {

/// Asks for one of the dispatcher's six paths. The flags that it overrides are left to chance.
void draw_mode(Rng& rng, const State& state) {
  Path& path = state.path;
  const int wanted = rng.pick({1, 2, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6});
  const auto flag_of = [&](int row) { return row == wanted || (row > wanted && rng.one_in(4)); };
  if (wanted == 1 && rng.one_in(2)) path.insert_type = InsertType::placement;
  if (wanted != 1 && rng.one_in(16)) path.insert_type = InsertType::initial_placement;
  path.obstruction_ethereal = wanted == 1 && (path.insert_type != InsertType::placement || rng.one_in(4));
  path.check_walkable = flag_of(2);
  path.step_down = flag_of(3);
  path.collide = flag_of(4);
  state.mover.state.set(MoverFlag::contact, flag_of(5));
  state.mover.state.set(MoverFlag::on_walkable, state.mover.has(MoverFlag::contact) != rng.one_in(6));

  if (wanted == 6 && rng.one_in(2)) {
    state.mover.state.set(MoverFlag::path_clipped, !rng.one_in(4));
    state.mover.state.set(MoverFlag::perfect_clip, !rng.one_in(4));
  }

  path.step_up = rng.one_in(6);
  path.step_down_amt = rng.pick({0.6F, 0.75F, draw_length(rng, 0.04F), draw_length(rng, 2)});
  path.walk_interp = draw_walk_interp(rng);
  path.walkable_allowance = draw_allowance(rng);
  path.building_check = rng.one_in(3);
  path.hits_interior_cell = rng.one_in(2);
  path.neg_poly_hit = rng.one_in(8);
  path.neg_step_up = rng.one_in(4);
}

void draw_contact(Rng& rng, const State& state) {
  Contact& contact = state.contact;
  const auto draw_ground = [&] { return plane_through(state.path.global_low_point, draw_ground_normal(rng)); };
  if (!rng.one_in(4)) {
    const bool is_water = rng.one_in(8);
    contact.init_last_known_contact_plane(state.path.cur_pos.cell, draw_ground(), is_water);
  }
  if (rng.one_in(2)) {
    const bool is_water = rng.one_in(4);
    contact.set_contact_plane(draw_ground(), is_water);
  }
  if (rng.one_in(8)) contact.last_known_contact_plane_valid = false;
  if (rng.one_in(8)) contact.init_sliding_normal(draw_level_direction(rng));
  if (rng.one_in(8)) contact.set_collision_normal(draw_direction(rng), {});
}

}  // namespace

std::size_t draw_state(Rng& rng, const State& state, CellId cell, const Sphere& sphere, Vec movement) {
  const std::size_t count = rng.pick({1U, 2U, 2U});
  const std::size_t aimed = count == 2 && rng.one_in(3) ? kHead : kFoot;
  const float radius = sphere.radius;
  const Vec neck = rng.one_in(4) ? draw_direction(rng) : kUp;
  PerSphere<Sphere> spheres{
      {{{0, 0, rng.pick({radius, 0.0F})}, radius}, {neck * (radius * rng.uniform(1, 4)), radius}}};
  if (rng.one_in(3)) spheres[1 - aimed].radius *= rng.uniform(0.5F, 1.5F);

  const Quat orientation = draw_heading(rng);
  const Position end{cell, sphere.center - rotate(spheres[aimed].center, orientation), orientation};
  Position begin{cell, end.origin - movement, orientation};
  if (const LandblockId here = landblock_of(cell); rng.one_in(6) && column_of(here) > 0) {
    begin.cell = land_cell_id(landblock_at(column_of(here) - 1, row_of(here)), 0);
    begin.origin.x += kLandblockSide;
  }

  state.mover = draw_mover(rng, draw_role(rng), radius);
  state.path.init_sphere({spheres.data(), count}, 1);
  state.path.init_path(std::nullopt, begin, end);
  state.path.place_curr_centers();
  state.path.check_pos = end;
  state.path.place_spheres();
  state.path.global_sphere[aimed] = sphere;
  if (begin.cell == cell) state.path.global_curr_center[aimed] = sphere.center - movement;
  state.path.global_offset = movement;
  draw_mode(rng, state);
  draw_contact(rng, state);
  return aimed;
}

void make_camera(const State& state) {
  Path& path = state.path;
  path.insert_type = InsertType::transition;
  path.obstruction_ethereal = path.check_walkable = path.step_down = path.collide = false;
  state.mover.state = flags(MoverFlag::is_viewer, MoverFlag::path_clipped, MoverFlag::perfect_clip);
}

Position draw_owner(Rng& rng) {
  const Vec origin = point_in(rng, {{}, Vec{1, 1, 1} * rng.pick({0.0F, 2.0F, kLandblockSide})});
  return {kSomeCell, origin, draw_orientation(rng)};
}

Vec draw_leap(Rng& rng, Vec normal) {
  const Vec direction = rng.one_in(2) ? -normal : draw_tangent(rng, normal);
  const Vec leap = direction * rng.pick({128.0F, 8192.0F, 131072.0F});
  return leap - (kUp * rng.pick({0.0F, 0.0F, 2.0F, -2.0F}));
}

}  // namespace samestep::generate
