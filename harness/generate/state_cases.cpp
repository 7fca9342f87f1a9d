/// Cases for the ops that act on the middle of a move: obstacles, terrain and the dispatcher.
#include "harness/generate/recipe.hpp"
#include "harness/ops/obstacles.hpp"
#include "harness/ops/terrain.hpp"
#include "harness/ops/trees.hpp"

namespace samestep::generate {
namespace {

constexpr CellId kSomeCell{0xA9B40021};
constexpr int kTriesToApproach = 24;
constexpr int kTriesToWedge = 4;

/// The parts of a state op's input.
struct State {
  template <class In>
  explicit State(In& in) : mover(in.mover), path(in.path), contact(in.contact) {}

  Mover& mover;
  Path& path;
  Contact& contact;
};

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

/// Makes it a camera in mid-air, which is the only mover that searches for its point of impact.
void make_camera(const State& state) {
  Path& path = state.path;
  path.insert_type = InsertType::transition;
  path.obstruction_ethereal = path.check_walkable = path.step_down = path.collide = false;
  state.mover.state = flags(MoverFlag::is_viewer, MoverFlag::path_clipped, MoverFlag::perfect_clip);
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

/// A move outside any cell, which therefore needs no world, that has just brought its foot or its head to `sphere`.
/// Gives which.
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

/// Near the landblock's corner floats are finer, and so more often equal.
Position draw_owner(Rng& rng) {
  const Vec origin = point_in(rng, {{}, Vec{1, 1, 1} * rng.pick({0.0F, 2.0F, kLandblockSide})});
  return {kSomeCell, origin, draw_orientation(rng)};
}

/// A step so long that an epsilon is lost in its rounding, straight at a surface or along it.
Vec draw_leap(Rng& rng, Vec normal) {
  const Vec direction = rng.one_in(2) ? -normal : draw_tangent(rng, normal);
  const Vec leap = direction * rng.pick({128.0F, 8192.0F, 131072.0F});
  return leap - (kUp * rng.pick({0.0F, 0.0F, 2.0F, -2.0F}));
}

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

/// A move in a tree's own space.
struct Approach {
  Vec start;
  Aim end;
};

/// From one polygon to another, through whatever lies between. Many start a radius from the plane that they end at.
Approach draw_traverse(Rng& rng, const Geometry& geometry, float radius) {
  const bool is_tied = rng.one_in(2);
  for (int tries = 1;; ++tries) {
    const Polygon& origin = rng.pick(geometry.polygons);
    const Polygon& goal = rng.pick(geometry.polygons);
    Vec start = aim_at(rng, origin, radius).sphere.center;
    if (is_tied) start = at_height(goal.plane, start, either_sign(rng, radius));
    if (tries == kTriesToApproach || !is_tied || polygon_hits_sphere(origin, {start, radius})) {
      return {start, aim_at(rng, goal, radius)};
    }
  }
}

/// From resting on a polygon, along it and `depth` into it.
Approach draw_skim(Rng& rng, const Polygon& polygon, float radius, float depth) {
  const Vec normal = polygon.plane.normal;
  const Vec from = point_on(rng, polygon);
  Vec start = from + (normal * blurred(rng, radius));
  Vec movement = (rng.one_in(4) ? Vec{} : point_on(rng, polygon) - from) - (normal * depth);

  // Along an axis on which it starts at zero, it can sink by `depth` to the last bit.
  const Vec axis = rng.pick<Vec>({{1, 0, 0}, {0, 1, 0}, kUp});
  const float slant = dot(axis, normal);
  if (std::abs(slant) > 0.1F && std::abs(slant) < 0.99F) {
    start -= (axis - (normal * slant)) * (dot(start, axis) / (1 - (slant * slant)));
    start -= axis * dot(start, axis);
    movement = (cross(axis, normal) * rng.uniform(-1, 1)) - (axis * (depth / slant));
  }
  return {start, {{start + movement, radius}, normal}};
}

/// Such a move that is clear at first, and touches after sinking by only an epsilon. That takes luck in the rounding.
Approach draw_least_skim(Rng& rng, const Geometry& geometry, float radius) {
  for (int tries = 1;; ++tries) {
    const Polygon& polygon = rng.pick(geometry.polygons);
    const Approach skim = draw_skim(rng, polygon, radius, kEpsilon);
    const bool is_clear = plane_distance(polygon.plane, skim.start) > skim.end.sphere.radius;
    if (tries == kTriesToApproach || (is_clear && polygon_hits_sphere(polygon, skim.end.sphere))) return skim;
  }
}

/// Resting on one polygon and pressed into another that leans towards it, so that getting out of either leads back
/// into the other. None if a few tries find no such pair.
std::optional<Approach> draw_wedge(Rng& rng, const Geometry& geometry, float radius) {
  const float root = rng.unit();
  const float depth = radius * ((root * root) * (root * root));
  for (int tries = 0; tries < kTriesToWedge; ++tries) {
    const Polygon& first = rng.pick(geometry.polygons);
    const Vec start = point_on(rng, first) + (first.plane.normal * radius);
    for (const Polygon& second : geometry.polygons) {
      const float lean = dot(first.plane.normal, second.plane.normal);
      if (lean > -0.3F || lean < -0.99F) continue;
      const Vec inwards = (second.plane.normal - (first.plane.normal * lean)) / (1 - (lean * lean));
      const Vec end = start + (inwards * ((radius - depth) - plane_distance(second.plane, start)));
      if (polygon_hits_sphere(second, {end, radius}) && polygon_hits_sphere(first, {end, radius + depth})) {
        return Approach{start, {{end, radius}, second.plane.normal}};
      }
    }
  }
  return std::nullopt;
}

Approach draw_approach(Rng& rng, const Geometry& geometry, float radius) {
  if (const std::optional<Approach> wedge = rng.one_in(2) ? draw_wedge(rng, geometry, radius) : std::nullopt)
    return *wedge;
  if (rng.one_in(2)) return draw_traverse(rng, geometry, radius);
  if (!rng.one_in(3)) return draw_least_skim(rng, geometry, radius);
  const float depth = draw_length(rng, radius);
  return draw_skim(rng, rng.pick(geometry.polygons), radius, depth);
}

/// Puts a tree anywhere, so that the surface that is aimed at may be a floor, a slope or a wall. Gives its scale.
float draw_tree_state(Context& c, const State& state, TreeId& tree) {
  Rng& rng = c.rng;
  const Piece& piece = *rng.pick(c.stage.trees);
  const Geometry& geometry = *piece.geometry;
  const float radius = draw_radius(rng);
  std::optional<Approach> approach;
  if (rng.one_in(4) && !geometry.polygons.empty()) approach = draw_approach(rng, geometry, radius);
  const Aim aim = approach ? approach->end : aim_at(rng, geometry, radius);
  const Vec up = draw_up(rng, aim.normal, floor_z({}));
  Vec movement = rng.one_in(3) ? draw_drop(rng, aim, up) : draw_movement(rng, aim.normal, 2 * aim.sphere.radius);
  if (rng.one_in(24)) movement = draw_leap(rng, aim.normal);
  if (approach) movement = aim.sphere.center - approach->start;
  const float scale = draw_scale(rng);
  Position owner = draw_owner(rng);
  const Vec axis = cross(up, kUp);
  owner.orientation = up.z < -0.99F ? Quat{0, 1, 0, 0} : quat_normalize({1 + up.z, axis.x, axis.y, axis.z});

  const Sphere sphere{local_to_global(owner.frame(), aim.sphere.center * scale), aim.sphere.radius * scale};
  const std::size_t aimed = draw_state(rng, state, owner.cell, sphere, rotate(movement * scale, owner.orientation));
  state.path.cache_local_space_sphere(owner, scale);
  state.path.local_space_sphere[aimed] = aim.sphere;
  state.path.local_space_curr_center[aimed] = approach ? approach->start : aim.sphere.center - movement;
  if (approach && !rng.one_in(3)) make_camera(state);
  tree = piece.tree;
  return scale;
}

/// Keeps the state at one of a move's calls of the dispatcher, favouring those that are about to meet something.
class Eavesdropper final : public Tracer {
 public:
  Eavesdropper(Context& context, FindCollisionsIn& in) : context_(context), in_(in) { context.engine.set_tracer(this); }
  Eavesdropper(const Eavesdropper&) = delete;
  Eavesdropper& operator=(const Eavesdropper&) = delete;
  ~Eavesdropper() override { context_.engine.set_tracer(nullptr); }

  void enter(const Call& call, const Transition& t) override {
    if (call.step != Step::find_collisions) return;
    const TreeId tree = call.shape == ModelId{} ? TreeId{.cell = call.cell} : TreeId{.shape = call.shape};
    const bool touches = t.scene->tree(tree).hits_solid(t.path.local_space_sphere[kFoot], false);
    const std::size_t weight = !touches ? 1 : dispatcher_path(t.mover, t.path) == 5 ? 64 : 8;
    total_ += weight;
    if (context_.rng.below(total_) >= weight) return;
    in_.tree = tree;
    in_.scale = call.scale;
    save_state(t, in_);
  }
  void leave(const Returned& /*result*/, const Transition& /*t*/) override {}

  [[nodiscard]] bool has_heard() const { return total_ > 0; }

 private:
  Context& context_;
  FindCollisionsIn& in_;
  std::size_t total_ = 0;
};

/// A state from the middle of a real move, from which a step up runs on through the world.
bool draw_live_state(Context& c, FindCollisionsIn& in) {
  static_cast<void>(c.crowd.next_move(c));
  const Eavesdropper eavesdropper(c, in);
  c.crowd.follow_alone(c.engine);
  return eavesdropper.has_heard();
}

/// Gives a live state what only a rare history leaves behind.
void meddle(Context& c, Path& path) {
  const Position outside = adjust_to_outside(path.check_pos);
  if (c.rng.one_in(3) && outside.cell != CellId::nowhere) path.check_pos.cell = outside.cell;
  path.check_pos.cell = c.perhaps_missing(path.check_pos.cell, 3);
  if (c.rng.one_in(4)) path.backup = InsertType::placement;
  if (c.rng.one_in(8)) path.check_cell = CellId::nowhere;
}

void dispatcher_case(Context& c, FindCollisionsIn& in) {
  if (c.stage.place != nullptr && c.rng.one_in(16) && draw_live_state(c, in)) {
    if (c.rng.one_in(4)) meddle(c, in.path);
    return;
  }
  in.scale = draw_tree_state(c, State(in), in.tree);
}

void placement_insert_case(Context& c, PlacementInsertIn& in) {
  draw_tree_state(c, State(in), in.tree);
  in.path.insert_type = InsertType::initial_placement;
}

}  // namespace

std::vector<Recipe> state_recipes() {
  constexpr Budget kObstacle{Need::nothing, {512, 80}, 6};
  return {
      recipe(kWorldless, spheres_case),
      recipe(kWorldless, collision_time_case),
      recipe(kWorldless, slide_case),
      recipe(kObstacle, sphere_obstacle_case),
      recipe(kObstacle, cylinder_obstacle_case),
      recipe({Need::land, {256, 30}, 8}, terrain_state_case),
      recipe({Need::tree, {512, 80}, 32}, dispatcher_case),
      recipe({Need::tree, {512, 20}, 12}, placement_insert_case),
  };
}

}  // namespace samestep::generate
