/// Cases for the queries on one tree, in its own space.
#include "harness/generate/recipe.hpp"
#include "harness/ops/trees.hpp"

namespace samestep::generate {
namespace {

constexpr Budget kCellTree{Need::room, {512, 20}, 16};
constexpr Budget kPhysicsTree{Need::tree, {512, 40}, 16};

const Geometry& draw_room(Context& c, CellId& cell) {
  const Piece& room = c.rng.pick(c.place().rooms);
  cell = room.tree.cell;
  return *room.geometry;
}

void cell_point_case(Context& c, CellTreePointIn& in) {
  in.point = point_at_limit(c.rng, draw_room(c, in.cell), kEpsilon);
}

void cell_sphere_case(Context& c, CellTreeSphereIn& in) {
  in.sphere.radius = draw_radius(c.rng);
  in.sphere.center = point_at_limit(c.rng, draw_room(c, in.cell), in.sphere.radius + CellTree::kSphereMargin);
}

/// One corner is at the limit, and the box grows from it in any of the eight directions.
void cell_box_case(Context& c, CellTreeBoxIn& in) {
  const Vec corner = point_at_limit(c.rng, draw_room(c, in.cell), kEpsilon);
  const auto extent = [&] { return either_sign(c.rng, draw_length(c.rng, 2)); };
  const Vec other = corner + Vec{extent(), extent(), extent()};
  in.box = c.rng.one_in(8) ? Box{corner, other} : grow_box({corner, corner}, other);
}

/// Fills `tree` and `sphere`.
template <class In>
Aim draw_aim(Context& c, In& in) {
  const Piece& piece = *c.rng.pick(c.stage.trees);
  const Aim aim = aim_at(c.rng, *piece.geometry, draw_radius(c.rng));
  in.tree = piece.tree;
  in.sphere = aim.sphere;
  return aim;
}

/// Fills `up` and `walkable_allowance` too.
template <class In>
Aim draw_footing(Context& c, In& in) {
  const Aim aim = draw_aim(c, in);
  in.walkable_allowance = draw_allowance(c.rng);
  in.up = draw_up(c.rng, aim.normal, in.walkable_allowance);
  return aim;
}

void overlap_case(Context& c, StaticOverlapIn& in) { draw_aim(c, in); }

void hits_solid_case(Context& c, HitsSolidIn& in) {
  draw_aim(c, in);
  in.check_center = !c.rng.one_in(3);
}

void solid_polygon_case(Context& c, SolidPolygonIn& in) {
  draw_aim(c, in);
  in.search_radius = in.sphere.radius * c.rng.pick({1.0F, 1.0F, 1.0F, 2.0F, 8.0F, 0.5F});
  in.check_center = !c.rng.one_in(3);
}

void touching_case(Context& c, TreeMoveIn& in) { in.movement = draw_movement(c.rng, draw_aim(c, in).normal, 1); }

void impact_case(Context& c, TreeMoveIn& in) {
  touching_case(c, in);
  in.sphere.center -= in.movement * c.rng.pick({0.0F, 1.0F, 1.0F, c.rng.unit()});
}

void hits_walkable_case(Context& c, HitsWalkableIn& in) { draw_footing(c, in); }

void find_walkable_case(Context& c, FindWalkableIn& in) {
  const Aim aim = draw_footing(c, in);
  in.movement = draw_drop(c.rng, aim, in.up);
  in.walk_interp = draw_walk_interp(c.rng);
}

void probe_walkable_case(Context& c, ProbeWalkableIn& in) {
  draw_footing(c, in);
  in.distance = draw_length(c.rng, 3 * in.sphere.radius);
  if (c.rng.one_in(8)) in.distance = -in.distance;
  in.walk_interp = draw_walk_interp(c.rng);
}

}  // namespace

std::vector<Recipe> tree_recipes() {
  return {
      recipe(kCellTree, cell_point_case),        recipe(kCellTree, cell_sphere_case),
      recipe(kCellTree, cell_box_case),          recipe(kPhysicsTree, overlap_case),
      recipe(kPhysicsTree, hits_solid_case),     recipe(kPhysicsTree, solid_polygon_case),
      recipe(kPhysicsTree, touching_case),       recipe(kPhysicsTree, impact_case, "time_of_impact"),
      recipe(kPhysicsTree, hits_walkable_case),  recipe(kPhysicsTree, find_walkable_case),
      recipe(kPhysicsTree, probe_walkable_case),
  };
}

}  // namespace samestep::generate
