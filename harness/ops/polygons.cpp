#include "harness/ops/polygons.hpp"

#include "harness/ops/table.hpp"

namespace samestep {
namespace {

Polygon polygon_of(const Vertices& vertices) { return {make_plane(vertices), vertices}; }

template <auto hits>
PolygonSphereOut overlap(const PolygonSphereIn& in) {
  const Polygon polygon = polygon_of(in.vertices);
  return {hits(polygon, in.sphere), contact_point(polygon, in.sphere).value_or(Vec{})};
}

PushOutOut push_out(const PushOutIn& in, Rules rules) {
  const Vec offset = push_out_of_polygon(make_plane(in.vertices), in.sphere.center, in.radius, in.center_solid,
                                         in.check_center, rules);
  PushOutOut out{in.sphere, in.companion};
  out.sphere.center += offset;
  if (out.companion) out.companion->center += offset;
  return out;
}

void add_standing_ops(OpTable& table) {
  table.value<WalkableHitsIn>(
      "walkable_hits_sphere", "Whether a sphere overlaps a polygon that is flat enough.", [](const auto& in) {
        return walkable_hits_sphere(polygon_of(in.vertices), in.sphere, {in.up, in.walkable_allowance});
      });
  table.value<CheckWalkableIn>(
      "check_walkable", "Whether a polygon lies under a sphere.", [](const auto& in, Engine& engine) {
        const Support support = in.small ? Support::half_radius : Support::full_radius;
        return check_walkable(polygon_of(in.vertices), in.sphere, in.up, support, engine.rules());
      });
  table.function<CrossedEdgeIn>(
      "find_crossed_edge", "The first edge that a sphere's centre has passed.", [](const auto& in) {
        const std::optional<Vec> normal = find_crossed_edge(polygon_of(in.vertices), in.sphere.center, in.up);
        return CrossedEdgeOut{normal.has_value(), normal.value_or(Vec{})};
      });
  table.function<AdjustSphereIn>(
      "adjust_sphere_to_plane", "Backs a sphere up until it touches the plane.", [](const auto& in) {
        const Descent before{in.sphere, in.walk_interp};
        const std::optional<Descent> after = adjust_sphere_to_plane(make_plane(in.vertices), before, in.movement);
        const auto [sphere, walk_interp] = after.value_or(before);
        return AdjustSphereOut{after.has_value(), sphere, walk_interp};
      });
}

}  // namespace

void add_polygon_ops(OpTable& table) {
  table.begin(Layer::polygons, Reads::nothing);
  table.function<MakePlaneIn>("make_plane", "The plane of a polygon.",
                              [](const auto& in) { return MakePlaneOut{make_plane(in.vertices)}; });
  table.function<PolygonSphereIn>("polygon_hits_sphere", "Whether a sphere overlaps a polygon.",
                                  [](const auto& in) { return overlap<polygon_hits_sphere>(in); });
  table.function<PolygonSphereIn>("polygon_hits_sphere_quick", "The same, in one pass.",
                                  [](const auto& in) { return overlap<polygon_hits_sphere_quick>(in); });
  table.function<MovingSphereIn>(
      "moving_sphere_hits", "Whether a moving sphere hits or grazes a polygon.", [](const auto& in) {
        const Touch touch = moving_sphere_hits(polygon_of(in.vertices), in.sphere, in.movement);
        return MovingSphereOut{touch == Touch::hit, touch != Touch::miss};
      });
  add_standing_ops(table);
  table.function<TimeToTouchIn>("time_to_touch", "When a moving sphere touches the plane.", [](const auto& in) {
    return TimeOut{time_to_touch(make_plane(in.vertices), in.radius, in.start, in.movement)};
  });
  table.function<PushOutIn>("push_out_of_polygon", "Moves two spheres until the first is clear of the plane.",
                            [](const auto& in, Engine& engine) { return push_out(in, engine.rules()); });
  table.value<PointInPolygonXyIn>("point_in_polygon_xy", "Whether a point is inside a polygon seen from above.",
                                  [](const auto& in) { return point_in_polygon_xy(in.vertices, in.point, in.facing); });
  table.value<PointInPolygonIn>("point_in_polygon", "Whether a point is inside every edge.",
                                [](const auto& in) { return point_in_polygon(polygon_of(in.vertices), in.point); });
  table.function<PolygonRayIn>("polygon_hits_ray", "Whether a ray hits a polygon.", [](const auto& in) {
    const RayHit hit = polygon_hits_ray(polygon_of(in.vertices), in.sides, in.point, in.dir);
    return RayOut{hit.hit, hit.time};
  });
}

}  // namespace samestep
