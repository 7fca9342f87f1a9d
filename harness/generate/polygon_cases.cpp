/// Cases for the tests on one polygon.
#include <algorithm>

#include "harness/generate/recipe.hpp"
#include "harness/ops/polygons.hpp"

namespace samestep::generate {
namespace {

/// Counter-clockwise in the plane z = 0. Many have round numbers, on which arithmetic is exact and so ties.
void draw_outline(Rng& rng, Vertices& vertices) {
  if (rng.one_in(2)) {
    const float width = rng.pick({1.0F, 2.0F, 4.0F, rng.uniform(0.05F, 6)});
    const float depth = rng.pick({1.0F, 0.5F, 3.0F, rng.uniform(0.05F, 6)});
    vertices.assign({{0, 0, 0}, {width, 0, 0}, {width, depth, 0}, {0, depth, 0}});
    if (rng.one_in(3)) vertices.erase(vertices.begin() + rng.between(0, 3));
  } else {
    // Points of a parabola are in convex position.
    const Vec size{rng.uniform(0.2F, 3), rng.uniform(0.05F, 2), 0};
    float x = -rng.uniform(0, 2);
    for (int i = rng.between(3, 7); i > 0; --i, x += rng.uniform(0.1F, 1)) vertices.push_back(Vec{x, x * x, 0} * size);
  }
  std::rotate(vertices.begin(), vertices.begin() + rng.between(0, 2), vertices.end());
}

/// Fills `vertices`, now and then with a polygon that has no area or is not flat, and gives a view to aim with.
Polygon draw_polygon(Rng& rng, Vertices& vertices) {
  draw_outline(rng, vertices);
  const Vec normal = rng.one_in(2) ? draw_ground_normal(rng) : draw_direction(rng);
  const Vec across = draw_tangent(rng, normal);
  const Vec origin = rng.in_cube(rng.pick({0.0F, 0.0F, 2.0F, 100.0F}));
  for (Vec& vertex : vertices) vertex = origin + (across * vertex.x) + (cross(normal, across) * vertex.y);
  if (rng.one_in(32)) vertices[1] = rng.pick({vertices[0], vertices[1] + (normal * 0.01F)});
  if (rng.one_in(128)) vertices.resize(rng.pick({1U, 2U}));
  return {plane_through(origin, normal), vertices};
}

Aim draw_aim(Rng& rng, Vertices& vertices) {
  const Polygon polygon = draw_polygon(rng, vertices);
  const Aim aim = aim_at(rng, polygon, draw_radius(rng));
  if (rng.one_in(256)) vertices.clear();
  return aim;
}

void make_plane_case(Context& c, MakePlaneIn& in) { draw_polygon(c.rng, in.vertices); }

void sphere_case(Context& c, PolygonSphereIn& in) { in.sphere = draw_aim(c.rng, in.vertices).sphere; }

void moving_sphere_case(Context& c, MovingSphereIn& in) {
  const Aim aim = draw_aim(c.rng, in.vertices);
  in.sphere = aim.sphere;
  in.movement = draw_movement(c.rng, aim.normal, 1);
}

void walkable_hits_case(Context& c, WalkableHitsIn& in) {
  const Aim aim = draw_aim(c.rng, in.vertices);
  in.sphere = aim.sphere;
  in.walkable_allowance = draw_allowance(c.rng);
  in.up = draw_up(c.rng, aim.normal, in.walkable_allowance);
}

template <class In>
void overhead_case(Context& c, In& in) {
  const Aim aim = draw_aim(c.rng, in.vertices);
  in.sphere = aim.sphere;
  in.up = draw_up(c.rng, aim.normal, -kEpsilon);
}

void check_walkable_case(Context& c, CheckWalkableIn& in) {
  overhead_case(c, in);
  in.small = c.rng.one_in(2);
}

void adjust_sphere_case(Context& c, AdjustSphereIn& in) {
  const Aim aim = draw_aim(c.rng, in.vertices);
  in.sphere = aim.sphere;
  in.movement = draw_drop(c.rng, aim, aim.normal);
  in.walk_interp = draw_walk_interp(c.rng);
}

void time_to_touch_case(Context& c, TimeToTouchIn& in) {
  const Aim aim = draw_aim(c.rng, in.vertices);
  in.radius = aim.sphere.radius;
  in.movement = draw_movement(c.rng, aim.normal, 2 * in.radius);
  in.start = aim.sphere.center - (in.movement * c.rng.pick({0.0F, 1.0F, 2.0F}));
}

void push_out_case(Context& c, PushOutIn& in) {
  in.sphere = draw_aim(c.rng, in.vertices).sphere;
  if (c.rng.one_in(2)) in.companion = {in.sphere.center + draw_direction(c.rng), draw_radius(c.rng)};
  in.radius = in.sphere.radius * c.rng.pick({1.0F, 2.0F});
  in.center_solid = c.rng.one_in(3);
  in.check_center = !c.rng.one_in(3);
}

template <class In>
void point_case(Context& c, In& in) {
  const Polygon polygon = draw_polygon(c.rng, in.vertices);
  in.point = aim_at(c.rng, polygon, c.rng.pick({kEpsilon, 0.5F})).sphere.center;
}

void point_xy_case(Context& c, PointInPolygonXyIn& in) {
  point_case(c, in);
  in.facing = c.rng.pick({Facing::positive, Facing::negative});
  if (in.facing == Facing::negative) std::reverse(in.vertices.begin(), in.vertices.end());
}

void ray_case(Context& c, PolygonRayIn& in) {
  point_case(c, in);
  in.sides = c.rng.between(0, 2);
  in.dir = draw_movement(c.rng, make_plane(in.vertices).normal, 1);
  in.point -= in.dir * c.rng.pick({0.0F, 1.0F, c.rng.uniform(-1, 4)});
}

}  // namespace

std::vector<Recipe> polygon_recipes() {
  return {
      recipe(kWorldless, make_plane_case),     recipe(kWorldless, sphere_case),
      recipe(kWorldless, moving_sphere_case),  recipe(kWorldless, walkable_hits_case),
      recipe(kWorldless, check_walkable_case), recipe(kWorldless, &overhead_case<CrossedEdgeIn>),
      recipe(kWorldless, adjust_sphere_case),  recipe(kWorldless, time_to_touch_case),
      recipe(kWorldless, push_out_case),       recipe(kWorldless, &point_case<PointInPolygonIn>),
      recipe(kWorldless, point_xy_case),       recipe(kWorldless, ray_case),
  };
}

}  // namespace samestep::generate
