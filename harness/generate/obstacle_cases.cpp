/// Cases in which a move meets a sphere, a cylinder or the terrain.
#include "harness/generate/recipe.hpp"
#include "harness/generate/states.hpp"
#include "harness/ops/obstacles.hpp"
#include "harness/ops/terrain.hpp"

namespace samestep::generate {
namespace {

/// The step that brought a mover to a surface with this normal. Many come from above.
Vec draw_step(Rng& rng, Vec normal, float radius) {
  if (rng.one_in(8)) return draw_leap(rng, normal);
  return rng.one_in(4) ? kUp * -draw_length(rng, 2 * radius) : draw_movement(rng, normal, 2 * radius);
}

float draw_reach(Rng& rng, float reach) {
  return rng.one_in(3) ? around(rng, reach) : reach * rng.uniform(0.6F, 1.05F);
}

void spheres_case(Context& c, SpheresIn& in) {
  in.a = {draw_owner(c.rng).origin, draw_radius(c.rng)};
  in.b.radius = draw_radius(c.rng);
  const float apart = draw_reach(c.rng, in.a.radius + in.b.radius);
  in.b.center = in.a.center + (draw_direction(c.rng) * apart);
}

void collision_time_case(Context& c, CollisionTimeIn& in) {
  const Vec normal = draw_direction(c.rng);
  in.s = c.rng.one_in(8) ? 0 : draw_radius(c.rng);
  in.from = normal * (in.s + draw_length(c.rng, 1));
  in.move = draw_movement(c.rng, normal, 2);
}

void slide_case(Context& c, SlideSphereIn& in) {
  Rng& rng = c.rng;
  const Vec normal = draw_direction(rng);
  const Sphere sphere{draw_owner(rng).origin, draw_radius(rng)};
  const Vec movement = draw_movement(rng, normal, 1);
  in.sphere_num = static_cast<std::int32_t>(draw_state(rng, State(in), kSomeCell, sphere, movement));
  in.normal = rng.one_in(4) ? in.contact.last_known_contact_plane.normal * either_sign(rng, 1) : normal;
  if (rng.one_in(4)) in.normal = in.normal * draw_length(rng, 2);
}

/// A step whose square, whole or in plan view, is about an epsilon is given exactly that, which no one float has.
Vec tied_with_epsilon(Vec step) {
  constexpr float kClose = 1e-9F;
  const bool is_level_tie = std::abs(dot_xy(step, step) - kEpsilon) < kClose;
  if (!is_level_tie && !(std::abs(length_sq(step) - kEpsilon) < kClose)) return step;
  step = step * 0.99999F;
  const float lack = kEpsilon - (is_level_tie ? dot_xy(step, step) : length_sq(step));
  float& least = std::abs(step.x) < std::abs(step.y) ? step.x : step.y;
  least = std::copysign(std::sqrt((least * least) + lack), least);
  return step;
}

/// Places an obstacle's owner, and a mover that ends `step` at `from_anchor` from the point `anchor` of the obstacle.
/// Often the step begins at the origin, so that it is exact however short.
template <class In>
void draw_encounter(Rng& rng, In& in, Vec anchor, const Sphere& from_anchor, Vec step) {
  step = rng.one_in(16) ? from_anchor.center : tied_with_epsilon(step);
  in.position = draw_owner(rng);
  const Vec from_owner = rotate(anchor * in.scale, in.position.orientation) + from_anchor.center;
  const bool is_exact = rng.one_in(2);
  if (is_exact) in.position.origin = step - from_owner;
  const Vec center = is_exact ? step : in.position.origin + from_owner;
  draw_state(rng, State(in), kSomeCell, {center, from_anchor.radius}, step);
}

void sphere_obstacle_case(Context& c, SphereObstacleIn& in) {
  Rng& rng = c.rng;
  in.scale = draw_scale(rng);
  in.sphere = {rng.in_cube(rng.pick({0.0F, 1.0F})), draw_radius(rng)};
  in.is_creature = rng.one_in(5);
  const float radius = draw_radius(rng);
  const Vec normal = rng.one_in(2) ? draw_ground_normal(rng) : draw_direction(rng);
  const float apart =
      rng.one_in(16) ? draw_length(rng, 0.01F) : draw_reach(rng, radius + (in.sphere.radius * in.scale));
  Vec center = normal * apart;
  Vec step = draw_step(rng, normal, radius);
  const bool goes_straight_in = rng.one_in(4);
  const float depth = rng.pick({0.5F, 1.0F, rng.unit(), 1.05F * kEpsilon, std::sqrt(kEpsilon)});
  if (goes_straight_in) {  // From touching, or from a hair away.
    const float inwards = depth * rng.pick({1.0F, 1.0F, 2.0F});
    step = normal * -(inwards + (rng.one_in(2) ? 0 : rng.uniform(0, 0.001F)));
    center = normal * (radius + (in.sphere.radius * in.scale) - depth);
  }
  draw_encounter(rng, in, in.sphere.center, {center, radius}, step);
  if (goes_straight_in) in.path.step_down_amt = rng.pick({depth, kEpsilon});
}

/// Where a step ends and how far it went, along one axis. `limit` is where touching begins, and the step goes down.
struct Crossing {
  float end = 0;
  float step = 0;
};

/// It starts outside the limit or on it, and ends inside or on it.
Crossing draw_crossing(Rng& rng, float limit, float longest) {
  const float step =
      rng.one_in(3) ? blurred(rng, rng.pick({kEpsilon, std::sqrt(kEpsilon)})) : draw_length(rng, longest);
  return {limit - (step * rng.pick({0.0F, rng.unit(), rng.unit()})), step};
}

/// A cylinder at the origin and a step into it. All lengths are 0, 1, 2 or 4 of one unit across and of another upwards,
/// so the arithmetic is exact and one case can have several ties.
void draw_on_lattice(Rng& rng, CylinderObstacleIn& in) {
  const float across = rng.pick({0.25F, 1.0F});
  const float upward = rng.pick({across, kEpsilon});
  const auto some = [&](float unit) { return unit * rng.pick({0.0F, 1.0F, 1.0F, 2.0F, 4.0F}); };
  const auto some_way = [&](float unit) { return either_sign(rng, some(unit)); };
  in.scale = 1;
  in.position = {kSomeCell};
  in.cylinder = {{}, some(across), some(upward)};
  const float radius = some(upward);
  const float aside = rng.one_in(2) ? 0 : some_way(in.cylinder.radius / 4);
  const Vec end{aside, 0, in.cylinder.height * rng.pick({0.0F, 0.5F, 1.0F})};
  const Vec step{some_way(across), rng.one_in(2) ? 0 : some_way(across), some_way(upward)};
  draw_state(rng, State(in), kSomeCell, {end, radius}, step);
  if (rng.one_in(2)) make_camera(State(in));
}

void cylinder_obstacle_case(Context& c, CylinderObstacleIn& in) {
  Rng& rng = c.rng;
  if (rng.one_in(8)) return draw_on_lattice(rng, in);
  in.scale = draw_scale(rng);
  in.cylinder = {rng.in_cube(rng.pick({0.0F, 1.0F})), draw_radius(rng), rng.pick({0.25F, 1.0F, rng.uniform(0, 3)})};
  const bool is_speck = rng.one_in(12);
  const float radius = is_speck ? kEpsilon * rng.pick({1.0F, rng.uniform(1, 2)}) : draw_radius(rng);
  if (is_speck && rng.one_in(2)) in.cylinder.radius = 0;  // Then a normal is too short to have a direction.
  const float width = radius + (in.cylinder.radius * in.scale) - kEpsilon;
  const float half = in.cylinder.height * in.scale / 2;

  // On the side, on an end, or on the rim between them.
  const bool at_side = !rng.one_in(3);
  const bool at_end = !at_side || rng.one_in(2);
  const Vec side = draw_level_direction(rng);
  const Vec end = rng.one_in(3) ? -kUp : kUp;
  Crossing out{at_side ? draw_reach(rng, width) : draw_length(rng, width)};
  Crossing along{at_end ? half + draw_reach(rng, radius) : half * rng.unit()};
  Vec step = draw_step(rng, at_end && (!at_side || rng.one_in(2)) ? end : side, radius);
  if (at_end && rng.one_in(2)) {
    if (at_side) out = draw_crossing(rng, width, 0.5F);
    along = draw_crossing(rng, half + radius - kEpsilon, 0.5F);
    step = -(side * out.step) - (end * along.step);
  }
  draw_encounter(rng, in, in.cylinder.base, {(side * out.end) + (kUp * half) + (end * along.end), radius}, step);
}

void terrain_state_case(Context& c, TerrainStateIn& in) {
  Rng& rng = c.rng;
  const Feature ground = c.terrain_feature();
  const float radius = rng.one_in(8) ? rng.pick({0.0F, kEpsilon}) : draw_radius(rng);
  const float depth = as_land(c.engine.scene().existing_cell(ground.cell)).patch().water_depth(ground.point);
  const float height = rng.one_in(2) ? around(rng, radius - depth) : rng.uniform(-radius, 1.5F * radius) - depth;
  in.cell = ground.cell;
  draw_state(rng, State(in), in.cell, {ground.point + (kUp * height), radius}, draw_step(rng, ground.normal, 0.5F));
  if (rng.one_in(4)) in.mover.state.set(MoverFlag::is_viewer);
  if (rng.one_in(32)) in.path.global_curr_center[kFoot].z = draw_wild(rng);
  if (rng.one_in(2)) in.path.begin_pos->cell = cell_in(c.place().id, ShortCellId::first_room);
}

}  // namespace

std::vector<Recipe> obstacle_recipes() {
  constexpr Budget kObstacle{Need::nothing, {512, 80}, 6};
  return {
      recipe(kWorldless, spheres_case),
      recipe(kWorldless, collision_time_case),
      recipe(kWorldless, slide_case),
      recipe(kObstacle, sphere_obstacle_case),
      recipe(kObstacle, cylinder_obstacle_case),
      recipe({Need::land, {256, 30}, 8}, terrain_state_case),
  };
}

}  // namespace samestep::generate
