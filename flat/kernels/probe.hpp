/// A sphere against the nodes and polygons of a tree, in lanes.
///
/// These are the core's tests without the `+ 0` of `dot`, which only changes the sign of a zero. Their results are only
/// ever compared, and no comparison sees that sign.
#pragma once

#include "core/collide/polygon.hpp"
#include "flat/assets.hpp"
#include "flat/kernels/lanes.hpp"

namespace samestep::flat {

/// How a sphere lies to a node.
struct Bearing {
  float distance_sq;  ///< Between its centre and that of the node's bound.
  float reach_sq;     ///< The square of the sum of their radii.
  float height;       ///< Of its centre over the node's plane.
};

class Probe {
 public:
  explicit Probe(const Sphere& sphere)
      : against_bound_(lanes_of(sphere) * Lanes{1.0F, 1.0F, 1.0F, -1.0F}),
        against_plane_(with_last(lanes_of(sphere), Lanes(1.0F))),
        cutting_radius_(sphere.radius - kEpsilon) {}

  /// A plane that is no further than this from the centre is cut.
  [[nodiscard]] float cutting_radius() const { return cutting_radius_; }

  /// The two dot products share their additions: the bound's run in lane 0, and the plane's in lane 1. Taking away a
  /// negated radius adds it, and a plane's `d` times 1 is `d`.
  [[nodiscard]] Bearing bearing(const Sphere& bound, const Plane& plane) const {
    const Lanes gap = lanes_of(bound) - against_bound_;
    const Lanes squares = gap * gap;
    const Lanes terms = load_lanes(&plane) * against_plane_;
    const Lanes xy = xsimd::zip_lo(squares, terms), zw = xsimd::zip_hi(squares, terms);
    const Lanes sums = (xy + pick<2, 3, 2, 3>(xy)) + zw;
    const Lanes rest = pick<2, 3, 2, 3>(zw);
    return {first_of(sums), first_of(rest), first_of(spread<1>(sums + rest))};
  }

  /// The same for a leaf, which has no plane.
  [[nodiscard]] Bearing bearing(const Sphere& bound) const {
    const Lanes gap = lanes_of(bound) - against_bound_;
    const Lanes squares = gap * gap;
    return {sum_of_three(squares), first_of(spread<3>(squares)), 0};
  }

  /// `polygon_hits_sphere`, with four edges at a time.
  [[nodiscard]] bool hits(const Face& face, const Vec* vertices) const {
    const float height = sum_of_three(load_lanes(&face.plane) * against_plane_) + face.plane.d;
    return !(std::abs(height) > cutting_radius_) && disc_meets(face, vertices + face.first, height);
  }

 private:
  [[nodiscard]] bool disc_meets(const Face& face, const Vec* corners, float height) const;

  Lanes against_bound_;  ///< The centre, and minus the radius.
  Lanes against_plane_;  ///< The centre, and 1.
  float cutting_radius_;
};

}  // namespace samestep::flat
