/// Tests between one convex polygon and a sphere or a point, all in the polygon's own space.
#pragma once

#include <optional>
#include <span>

#include "core/ids.hpp"
#include "core/math/plane.hpp"
#include "core/math/solids.hpp"
#include "core/rules.hpp"

namespace samestep {

/// A view of a polygon that lives in some storage. For collision every polygon has one front.
struct Polygon {
  Plane plane;
  std::span<const Vec> vertices;  ///< Counter-clockwise seen from the front.
  PolygonId id{};
};

/// The plane of a polygon, which the data files do not store. One without area gets NaNs and then hits nothing.
[[nodiscard]] Plane make_plane(std::span<const Vec> vertices);

/// The point of the polygon's plane under the sphere's centre, if the sphere cuts that plane.
[[nodiscard]] std::optional<Vec> contact_point(const Polygon& polygon, const Sphere& sphere);

/// Whether the sphere overlaps the polygon, from either side. `kEpsilon` comes off the radius, so that a sphere can
/// rest on a polygon without overlapping it. This is the test behind every tree query.
[[nodiscard]] bool polygon_hits_sphere(const Polygon& polygon, const Sphere& sphere);

/// A single-pass form that ACE keeps beside `polygon_hits_sphere`. No collision result depends on it.
[[nodiscard]] bool polygon_hits_sphere_quick(const Polygon& polygon, const Sphere& sphere);

enum class Touch : std::uint8_t {
  miss,
  graze,  ///< It overlaps the polygon while moving along it or away from its front.
  hit,    ///< It overlaps the polygon and moves into it.
};

/// Tests a sphere at the end of `movement`. Nothing is swept: a sphere that jumps over a polygon misses it.
[[nodiscard]] Touch moving_sphere_hits(const Polygon& polygon, const Sphere& sphere, Vec movement);

/// What counts as ground.
struct Footing {
  Vec up;               ///< The world's up direction in the polygon's space.
  float allowance = 0;  ///< Ground has a normal whose part along `up` is above this.
};

/// Whether the polygon is flat enough to stand on and the sphere overlaps it.
[[nodiscard]] bool walkable_hits_sphere(const Polygon& polygon, const Sphere& sphere, const Footing& footing);

/// How much of a sphere must be over a polygon to be supported by it.
enum class Support : std::uint8_t { full_radius, half_radius };

/// Whether the polygon lies under the sphere, at any depth.
/// Quirk: without `Rule::support_at_corners`, support near a corner depends on the order of the vertices.
[[nodiscard]] bool check_walkable(const Polygon& polygon, const Sphere& sphere, Vec up, Support support, Rules rules);

/// A sphere on its way down, and the fraction of its drop that has not been given back.
struct Descent {
  Sphere sphere;
  float walk_interp = 0;
};

/// Backs a sphere up along `movement` until it just touches the plane. None if that would not shorten the drop, or
/// would give back more than one and a half times all of it.
[[nodiscard]] std::optional<Descent> adjust_sphere_to_plane(const Plane& plane, const Descent& descent, Vec movement);

/// The inward unit normal of the first edge that `center` has passed, seen along `up`.
[[nodiscard]] std::optional<Vec> find_crossed_edge(const Polygon& polygon, Vec center, Vec up);

/// The offset that puts `center` at `radius` from the plane.
/// Quirk: with `check_center`, a centre that is inside the solid goes a full radius behind the plane.
[[nodiscard]] Vec push_out_of_polygon(const Plane& plane, Vec center, float radius, bool center_solid,
                                      bool check_center, Rules rules);

/// The fraction of `movement` after which a sphere from `start` touches the plane, as ACE has it.
/// Quirk: the side is chosen by the length of the move, not by where the sphere starts.
[[nodiscard]] double time_to_touch(const Plane& plane, float radius, Vec start, Vec movement);

/// The working form of `time_to_touch`: the sphere touches the side of the plane that it starts on.
[[nodiscard]] double time_to_touch_near_side(const Plane& plane, float radius, Vec start, Vec movement);

/// Which way round a polygon runs when seen from above.
enum class Facing : std::uint8_t { positive, negative };

/// Whether the point is inside the polygon seen from above, edges included. A NaN is inside.
[[nodiscard]] bool point_in_polygon_xy(std::span<const Vec> vertices, Vec point, Facing facing);

/// Whether the point, which need not lie in the plane, is inside every edge.
[[nodiscard]] bool point_in_polygon(const Polygon& polygon, Vec point);

struct RayHit {
  bool hit = false;
  float time = 0;  ///< When the ray's line meets the plane, hit or not; 0 if that was never worked out.
};

/// A polygon with `sides` 0 is hit only from its front. No collision result depends on rays.
[[nodiscard]] RayHit polygon_hits_ray(const Polygon& polygon, int sides, Vec point, Vec direction);

}  // namespace samestep
