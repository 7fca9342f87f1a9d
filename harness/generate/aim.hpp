/// Aiming at one surface, in its own space.
#pragma once

#include "harness/generate/numbers.hpp"
#include "harness/generate/survey.hpp"

namespace samestep::generate {

/// A sphere that touches, nearly touches or cuts some surface, and that surface's unit normal.
struct Aim {
  Sphere sphere;
  Vec normal;
};

/// `point`, moved along the plane's normal to `height` above it.
[[nodiscard]] Vec at_height(const Plane& plane, Vec point, float height);

/// A corner of the polygon, a point of an edge, or one inside.
[[nodiscard]] Vec point_on(Rng& rng, const Polygon& polygon);

[[nodiscard]] Vec point_in(Rng& rng, const Box& box);

/// At the polygon's face, edges and corners.
[[nodiscard]] Aim aim_at(Rng& rng, const Polygon& polygon, float radius);

/// At the polygons of a physics tree, and at the planes and bounds of its nodes.
[[nodiscard]] Aim aim_at(Rng& rng, const Geometry& geometry, float radius);

/// A point at about `reach` from one of the planes or portals that bound a room, or anywhere in it.
[[nodiscard]] Vec point_at_limit(Rng& rng, const Geometry& room, float reach);

/// An up direction under which a surface with this normal is level, just walkable, upright, or anything.
[[nodiscard]] Vec draw_up(Rng& rng, Vec normal, float allowance);

/// A drop along `up` that ended in the aimed sphere, or now and then some other move.
[[nodiscard]] Vec draw_drop(Rng& rng, const Aim& aim, Vec up);

}  // namespace samestep::generate
