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

/// `global_to_local` for one frame, with its matrix worked out once and laid out by columns.
class LocalSpace {
 public:
  explicit LocalSpace(const Frame& frame) : origin_(lanes_of(frame.origin)) {
    const auto [x, y, z] = axes_of(frame.orientation);
    per_x_ = lanes_of(Vec{x.x, y.x, z.x});
    per_y_ = lanes_of(Vec{x.y, y.y, z.y});
    per_z_ = lanes_of(Vec{x.z, y.z, z.z});
  }

  [[nodiscard]] Lanes direction(Lanes v) const {
    return (((spread<0>(v) * per_x_) + (spread<1>(v) * per_y_)) + (spread<2>(v) * per_z_)) + Lanes(0.0F);
  }

  [[nodiscard]] Lanes point(Lanes p) const { return direction(p - origin_); }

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
