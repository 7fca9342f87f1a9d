/// Conversions between frames, in lanes.
#pragma once

#include <cstddef>

#include "core/math/position.hpp"
#include "flat/kernels/lanes.hpp"

namespace samestep::flat {

[[nodiscard]] inline Lanes origin_of(const Position& position) {
  return load_lanes(reinterpret_cast<const std::byte*>(&position) + offsetof(Position, origin));
}

/// `block_offset`, which is added even when it is zero.
[[nodiscard]] inline Lanes offset_lanes(CellId from, CellId to) {
  return landblock_of(from) == landblock_of(to) ? Lanes(0.0F) : lanes_of(block_offset(from, to));
}

/// `rotate` of four vectors at once. The products with the 1 that a vector rides with are exact, and are left out; the
/// conjugate's signs are folded into the sums, since `a + (b * -c)` is `a - (b * c)` to the bit.
[[nodiscard]] inline FourVecs rotate_four(const FourVecs& v, const Quat& orientation) {
  const Lanes q = load_lanes(&orientation);
  const Lanes w = spread<0>(q), x = spread<1>(q), y = spread<2>(q), z = spread<3>(q);
  const Lanes pw = ((w + (v.x * x)) + (v.y * y)) + (v.z * z);
  const Lanes px = (((v.x * w) - x) - (v.y * z)) + (v.z * y);
  const Lanes py = (((v.x * z) - y) + (v.y * w)) - (v.z * x);
  const Lanes pz = ((-z - (v.x * y)) + (v.y * x)) + (v.z * w);
  return {(((w * px) + (x * pw)) + (y * pz)) - (z * py), (((w * py) - (x * pz)) + (y * pw)) + (z * px),
          (((w * pz) + (x * py)) - (y * px)) + (z * pw)};
}

/// `quat_mul`. Its differences become sums with a negated product.
[[nodiscard]] inline Lanes quat_product(Lanes a, Lanes b) {
  const Lanes by_x = pick<1, 0, 3, 2>(b) * Lanes{-1.0F, 1.0F, -1.0F, 1.0F};
  const Lanes by_y = pick<2, 3, 0, 1>(b) * Lanes{-1.0F, 1.0F, 1.0F, -1.0F};
  const Lanes by_z = pick<3, 2, 1, 0>(b) * Lanes{-1.0F, -1.0F, 1.0F, 1.0F};
  return (((spread<0>(a) * b) + (spread<1>(a) * by_x)) + (spread<2>(a) * by_y)) + (spread<3>(a) * by_z);
}

/// `rotate`.
[[nodiscard]] inline Lanes rotate_one(Lanes v, const Quat& orientation) {
  const Lanes q = load_lanes(&orientation);
  const Lanes rider = pick<3, 0, 1, 2>(with_last(v, Lanes(1.0F)));
  return pick<1, 2, 3, 0>(quat_product(q, quat_product(rider, q * Lanes{1.0F, -1.0F, -1.0F, -1.0F})));
}

/// `point_to_block`, for the landblock of `cell`.
[[nodiscard]] inline Lanes point_in_block(CellId cell, const Position& owner, Lanes point) {
  return offset_lanes(cell, owner.cell) + (origin_of(owner) + rotate_one(point, owner.orientation));
}

/// `global_to_local` for one frame, with its matrix worked out once and laid out by columns.
class LocalSpace {
 public:
  /// `axes_of`. Its differences become sums with a negated product, `1 - (2 * s)` becomes `1 + (-2 * s)`, and adding
  /// -0 changes nothing, so every lane has the scalar's bits.
  explicit LocalSpace(const Position& frame) : origin_(origin_of(frame)) {
    constexpr std::uint32_t kW = 0, kX = 1, kY = 2, kZ = 3;
    const Lanes q = load_lanes(&frame.orientation);
    const Lanes first = pick<kY, kX, kX, kW>(q) * pick<kY, kY, kZ, kW>(q);
    const Lanes second = pick<kX, kX, kY, kW>(q) * pick<kY, kX, kZ, kW>(q);
    const Lanes third = pick<kX, kY, kX, kW>(q) * pick<kZ, kZ, kX, kW>(q);
    const Lanes x_rest = pick<kZ, kW, kW, kW>(q) * pick<kZ, kZ, kY, kW>(q) * Lanes{1.0F, -1.0F, 1.0F, 0.0F};
    const Lanes y_rest = pick<kW, kZ, kW, kW>(q) * pick<kZ, kZ, kX, kW>(q) * Lanes{1.0F, 1.0F, -1.0F, 0.0F};
    const Lanes z_rest = pick<kW, kW, kY, kW>(q) * pick<kY, kX, kY, kW>(q) * Lanes{-1.0F, 1.0F, 1.0F, 0.0F};
    per_x_ = ((first + x_rest) * Lanes{-2.0F, 2.0F, 2.0F, 0.0F}) + Lanes{1.0F, -0.0F, -0.0F, 0.0F};
    per_y_ = ((second + y_rest) * Lanes{2.0F, -2.0F, 2.0F, 0.0F}) + Lanes{-0.0F, 1.0F, -0.0F, 0.0F};
    per_z_ = ((third + z_rest) * Lanes{2.0F, 2.0F, -2.0F, 0.0F}) + Lanes{-0.0F, -0.0F, 1.0F, 0.0F};
  }

  [[nodiscard]] Lanes direction(Lanes v) const {
    return (((spread<0>(v) * per_x_) + (spread<1>(v) * per_y_)) + (spread<2>(v) * per_z_)) + Lanes(0.0F);
  }

  [[nodiscard]] Lanes point(Lanes p) const { return direction(p - origin_); }

  /// The plane over which a point is as high as its local image is over `plane`, but for rounding. None if the numbers
  /// are such that the rounding might pass a few millimetres for a tame point.
  [[nodiscard]] std::optional<Plane> outer_plane(const Plane& plane) const {
    const Vec normal{dot(plane.normal, vec_of(per_x_)), dot(plane.normal, vec_of(per_y_)),
                     dot(plane.normal, vec_of(per_z_))};
    const float stretch =
        length(plane.normal) * (length(vec_of(per_x_)) + length(vec_of(per_y_)) + length(vec_of(per_z_)));
    if (!(stretch < 4 && length(vec_of(origin_)) + std::abs(plane.d) < kTameLimit)) return std::nullopt;
    return Plane{normal, plane.d - dot(normal, vec_of(origin_))};
  }

  template <std::size_t kCount>
  [[nodiscard]] std::array<Lanes, kCount> points(std::array<Lanes, kCount> points) const {
    for (Lanes& p : points) p = point(p);
    return points;
  }

 private:
  Lanes origin_;
  Lanes per_x_;
  Lanes per_y_;
  Lanes per_z_;
};

}  // namespace samestep::flat
