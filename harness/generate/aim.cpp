#include "harness/generate/aim.hpp"

namespace samestep::generate {
namespace {

/// How far from a surface to put a centre, where `reach` is the distance at which they part.
float draw_clearance(Rng& rng, float reach) {
  switch (rng.below(8)) {
    case 0: return around(rng, 0);
    case 1:
    case 2: return around(rng, reach);
    case 3: return reach * rng.uniform(0.8F, 1.3F);
    default: return reach * rng.unit();
  }
}

/// Mostly in front.
float draw_height(Rng& rng, float reach) {
  const float clearance = draw_clearance(rng, reach);
  return rng.one_in(4) ? -clearance : clearance;
}

Aim aim_at_rim(Rng& rng, const Polygon& polygon, float radius) {
  const Vec normal = polygon.plane.normal;
  const std::size_t i = rng.below(polygon.vertices.size());
  const Vec from = polygon.vertices[i];
  const Vec edge = polygon.vertices[(i + 1) % polygon.vertices.size()] - from;
  const float along = rng.pick({0.0F, 1.0F, 0.5F, rng.unit(), rng.unit()});
  const bool is_corner = along == 0 && !rng.one_in(3);
  const Vec outward = is_corner ? draw_tangent(rng, normal) : try_normalize(cross(edge, normal)).value_or(normal);
  const Vec point = from + (edge * along);
  if (rng.one_in(3)) {
    // Support is judged in plan view, by all, half or a quarter of the radius.
    const float overhang = draw_clearance(rng, radius * rng.pick({1.0F, 0.5F, 0.5F, 0.25F}));
    return {{point + (outward * overhang) + (normal * (radius * rng.pick({0.0F, 0.5F, rng.unit()}))), radius}, normal};
  }
  const float rise = rng.pick({0.0F, rng.unit(), rng.uniform(-1, 1)});
  const Vec away = (outward * std::sqrt(1 - (rise * rise))) + (normal * rise);
  return {{point + (away * draw_clearance(rng, radius - kEpsilon)), radius}, normal};
}

}  // namespace

Vec at_height(const Plane& plane, Vec point, float height) {
  return point + (plane.normal * (height - plane_distance(plane, point)));
}

Vec point_on(Rng& rng, const Polygon& polygon) {
  const std::size_t i = rng.below(polygon.vertices.size());
  const Vec corner = polygon.vertices[i];
  if (rng.one_in(6)) return corner;
  const Vec on_edge = corner + ((polygon.vertices[(i + 1) % polygon.vertices.size()] - corner) * rng.unit());
  if (rng.one_in(4)) return on_edge;
  const Vec other = polygon.vertices[(i + 2 + rng.below(polygon.vertices.size() / 2)) % polygon.vertices.size()];
  return on_edge + ((other - on_edge) * rng.unit());
}

Vec point_in(Rng& rng, const Box& box) {
  return box.min + ((box.max - box.min) * Vec{rng.unit(), rng.unit(), rng.unit()});
}

Aim aim_at(Rng& rng, const Polygon& polygon, float radius) {
  if (rng.one_in(2)) return aim_at_rim(rng, polygon, radius);
  const Vec point = point_on(rng, polygon);
  return {{point + (polygon.plane.normal * draw_height(rng, radius - kEpsilon)), radius}, polygon.plane.normal};
}

Aim aim_at(Rng& rng, const Geometry& geometry, float radius) {
  if (geometry.polygons.empty() || rng.one_in(16)) return {{point_in(rng, geometry.box), radius}, draw_direction(rng)};
  Aim aim = aim_at(rng, rng.pick(geometry.polygons), radius);
  Vec& center = aim.sphere.center;
  if (rng.one_in(6) && !geometry.node_planes.empty()) {
    // Of a few planes the nearest, so that the sphere stays at its polygon.
    const Plane* plane = &rng.pick(geometry.node_planes);
    for (int i = 0; i < 3; ++i) {
      const Plane& other = rng.pick(geometry.node_planes);
      if (std::abs(plane_distance(other, center)) < std::abs(plane_distance(*plane, center))) plane = &other;
    }
    center = at_height(*plane, center, around(rng, rng.pick({0.0F, radius - kEpsilon, kEpsilon - radius})));
  } else if (rng.one_in(12) && !geometry.bounds.empty()) {
    const Sphere& bound = rng.pick(geometry.bounds);
    const Vec outward = try_normalize(center - bound.center).value_or(kUp);
    center = bound.center + (outward * around(rng, bound.radius + radius));
  }
  return aim;
}

Vec point_at_limit(Rng& rng, const Geometry& room, float reach) {
  const Vec inside = point_in(rng, room.box);
  if (rng.one_in(3) && !room.portals.empty()) {
    const Polygon& portal = rng.pick(room.portals);
    const Vec point = point_on(rng, portal);
    return point + (portal.plane.normal * either_sign(rng, draw_clearance(rng, reach)));
  }
  if (rng.one_in(4) || room.limits.empty()) return inside;
  const Plane& limit = rng.pick(room.limits);
  const float height = rng.one_in(2) ? around(rng, reach) : rng.uniform(0, (2 * reach) + 0.1F);
  return at_height(limit, inside, rng.one_in(3) ? height : -height);
}

Vec draw_up(Rng& rng, Vec normal, float allowance) {
  if (rng.one_in(3)) return normal;
  if (rng.one_in(3)) return rng.one_in(3) ? draw_direction(rng) : kUp;
  const float rise =
      rng.one_in(3) ? blurred(rng, rng.pick({allowance, allowance, kEpsilon, 0.0F})) : rng.uniform(0.5F, 1);
  return (draw_tangent(rng, normal) * std::sqrt(std::abs(1 - (rise * rise)))) + (normal * rise);
}

Vec draw_drop(Rng& rng, const Aim& aim, Vec up) {
  if (rng.one_in(4)) return draw_movement(rng, aim.normal, 1);
  return up * -draw_length(rng, 3 * aim.sphere.radius);
}

}  // namespace samestep::generate
