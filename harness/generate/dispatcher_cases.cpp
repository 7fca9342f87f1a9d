/// Cases in which a move meets a physics tree.
#include "harness/generate/recipe.hpp"
#include "harness/generate/states.hpp"
#include "harness/ops/trees.hpp"

namespace samestep::generate {
namespace {

constexpr int kTriesToApproach = 24;
constexpr int kTriesToWedge = 4;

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

std::vector<Recipe> dispatcher_recipes() {
  return {
      recipe({Need::tree, {512, 80}, 32}, dispatcher_case),
      recipe({Need::tree, {512, 20}, 12}, placement_insert_case),
  };
}

}  // namespace samestep::generate
