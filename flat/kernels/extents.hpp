/// Passing over statics that are out of reach.
///
/// A static whose geometry the mover does not touch answers `ok` and changes only leftovers, which no whole move reads.
/// The boxes here are wider than every such test, by margins far above its rounding; wherever that cannot be shown, as
/// for huge coordinates or an orientation that is not a rotation, the box is everywhere.
#pragma once

#include "core/cells/object.hpp"
#include "flat/kernels/arms.hpp"

namespace samestep::flat {

[[nodiscard]] Box extent_of_static(const Object& object);

/// Trees meet the mover at its position plus its arms, and spheres and cylinders at its `global_sphere`, so the box
/// takes in both.
[[nodiscard]] inline Box box_around_mover(const Path& path, const Arms& arms) {
  constexpr float kLargestRadius = 100;
  constexpr float kRadiusMargin = 1.02F;
  const std::size_t last = path.sphere_count() - 1;
  const float radius = std::abs(path.local_sphere[kFoot].radius) +
                       std::abs(path.local_sphere[last].radius - path.local_sphere[kFoot].radius);
  if (!(radius < kLargestRadius)) return kEverywhere;

  const Lanes origin = origin_of(path.check_pos);
  const Lanes a = origin + arms.foot, b = origin + (last == kHead ? arms.head : arms.foot);
  const Lanes c = lanes_of(path.global_sphere[kFoot]), d = lanes_of(path.global_sphere[last]);
  if (xsimd::any(xsimd::isnan((a + b) + (c + d)))) return kEverywhere;  // `min` would lose a sound centre to a NaN.
  const Lanes reach(radius * kRadiusMargin);
  return {vec_of(xsimd::min(xsimd::min(a, b), xsimd::min(c, d)) - reach),
          vec_of(xsimd::max(xsimd::max(a, b), xsimd::max(c, d)) + reach)};
}

}  // namespace samestep::flat
