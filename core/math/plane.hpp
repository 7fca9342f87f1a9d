/// Planes. The side that the normal points to is the front, or positive, side.
#pragma once

#include "core/math/vec.hpp"

namespace samestep {

struct Plane {
  Vec normal;
  float d = 0;
};

enum class PlaneSide : std::uint8_t { front, behind, close };

[[nodiscard]] constexpr float plane_distance(const Plane& plane, Vec point) {
  return dot(plane.normal, point) + plane.d;
}

/// Within `kEpsilon` of the plane is `close`.
[[nodiscard]] constexpr PlaneSide plane_side(const Plane& plane, Vec point, float bias = 0) {
  const float distance = plane_distance(plane, point) + bias;
  if (distance < -kEpsilon) return PlaneSide::behind;
  return distance <= kEpsilon ? PlaneSide::close : PlaneSide::front;
}

[[nodiscard]] constexpr Plane plane_through(Vec point, Vec normal) { return {normal, -dot(normal, point)}; }

/// The displacement `v` with its z changed so that it runs along the plane. An upright plane changes nothing.
[[nodiscard]] inline Vec snap_to_plane(const Plane& plane, Vec v) {
  if (std::abs(plane.normal.z) <= kEpsilon) return v;
  const float k = 1 / plane.normal.z;
  return {v.x, v.y, ((-(dot_xy(v, plane.normal) + plane.d)) * k) - (k * (-plane.d))};  // d cancels only on paper.
}

/// The point of the plane above or below `point`; none for an upright plane.
[[nodiscard]] inline std::optional<Vec> set_height(const Plane& plane, Vec point) {
  if (std::abs(plane.normal.z) <= kEpsilon) return std::nullopt;
  return Vec{point.x, point.y, -((dot_xy(point, plane.normal) + plane.d) / plane.normal.z)};
}

/// When the line `point + direction * time` meets the plane, which may be in the past; none if it runs along it.
[[nodiscard]] inline std::optional<float> ray_plane_time(const Plane& plane, Vec point, Vec direction) {
  const float approach = dot(direction, plane.normal);
  if (std::abs(approach) < kEpsilon) return std::nullopt;
  return plane_distance(plane, point) * (-1 / approach);
}

}  // namespace samestep
