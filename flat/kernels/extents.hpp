/// Passing over objects that are out of reach.
///
/// An object whose geometry the mover does not touch answers `ok` and changes only leftovers, which no whole move
/// reads. The boxes here are wider than every such test, by margins far above its rounding; wherever that cannot be
/// shown, as for huge coordinates or an orientation that is not a rotation, the box is everywhere.
#pragma once

#include "core/cells/object.hpp"
#include "flat/kernels/arms.hpp"

namespace samestep::flat {

[[nodiscard]] Box extent_of_object(const Object& object);

/// A box around the mover. Trees meet it at its position plus its arms, and spheres and cylinders at its
/// `global_sphere`, so the box takes in both.
class Surroundings {
 public:
  Surroundings(const Path& path, const Arms& arms) {
    constexpr float kRadiusMargin = 1.02F;
    const Lanes origin = origin_of(path.check_pos);
    const Lanes a = origin + arms.foot, b = origin + arms.head;
    const Lanes c = lanes_of(path.global_sphere[kFoot]), d = lanes_of(path.global_sphere[path.sphere_count() - 1]);
    const Lanes radius = spread<3>(xsimd::max(xsimd::abs(c), xsimd::abs(d)));
    // The sum is not tame if one of its terms is a NaN, to which `min` could lose a sound centre.
    const Lanes reach = are_tame((a + b) + (c + d), radius) ? radius * Lanes(kRadiusMargin) : Lanes(kInfinity);
    least_ = xsimd::min(xsimd::min(a, b), xsimd::min(c, d)) - reach;
    most_ = xsimd::max(xsimd::max(a, b), xsimd::max(c, d)) + reach;
  }

  [[nodiscard]] bool is_apart_from(const Object& object) const {
    const auto* extent = reinterpret_cast<const std::byte*>(&object.extent);
    const Lanes least = load_lanes(extent), most = pick<1, 2, 3, 0>(load_lanes(extent + sizeof(Box) - sizeof(Lanes)));
    return (bits_where((least_ > most) | (least > most_)) & 7U) != 0;
  }

 private:
  Lanes least_;
  Lanes most_;
};

}  // namespace samestep::flat
