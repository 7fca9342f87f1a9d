/// Drawing numbers that lie on and beside the boundaries between decisions.
#pragma once

#include "core/math/quat.hpp"
#include "harness/schema/type.hpp"
#include "world/rng.hpp"

namespace samestep::generate {

/// A float's place among all floats in ascending order. Both zeros are at 0.
[[nodiscard]] constexpr std::int64_t rank_of(float value) {
  const std::int64_t magnitude = bits_of(value) & 0x7FFFFFFFU;
  return bits_of(value) >> 31U != 0 ? -magnitude : magnitude;
}

[[nodiscard]] constexpr float float_of_rank(std::int64_t rank) {
  return rank < 0 ? -float_from_bits(static_cast<std::uint32_t>(-rank))
                  : float_from_bits(static_cast<std::uint32_t>(rank));
}

/// `value`, or a float or two beside it.
[[nodiscard]] float blurred(Rng& rng, float value);

/// `value`, or an epsilon or a little more to either side, blurred.
[[nodiscard]] float around(Rng& rng, float value);

[[nodiscard]] inline float either_sign(Rng& rng, float value) { return rng.one_in(2) ? value : -value; }

/// An infinity, a NaN, or something absurdly large or small.
[[nodiscard]] float draw_wild(Rng& rng);

[[nodiscard]] float draw_radius(Rng& rng);
[[nodiscard]] float draw_scale(Rng& rng);

/// A distance of at most `longest`. Many are zero, or just too short to count.
[[nodiscard]] float draw_length(Rng& rng, float longest);

/// The least z of a walkable normal.
[[nodiscard]] float draw_allowance(Rng& rng);

/// The part of a drop that is left.
[[nodiscard]] float draw_walk_interp(Rng& rng);

/// Unit vectors, often along an axis.
[[nodiscard]] Vec draw_direction(Rng& rng);
[[nodiscard]] Vec draw_level_direction(Rng& rng);

/// The unit vector with this z whose level part points along `level`.
[[nodiscard]] Vec with_rise(Vec level, float z);

/// The normal of some ground: level, sloping, or as steep as can be walked.
[[nodiscard]] Vec draw_ground_normal(Rng& rng);

/// A unit vector at right angles to `normal`.
[[nodiscard]] Vec draw_tangent(Rng& rng, Vec normal);

/// A move along, against, across or at any angle to a surface.
[[nodiscard]] Vec draw_movement(Rng& rng, Vec normal, float longest);

/// An upright orientation.
[[nodiscard]] Quat draw_heading(Rng& rng);
[[nodiscard]] Quat draw_orientation(Rng& rng);

/// Overwrites a value of any type, knowing nothing but the names of the types in it.
void draw_any(Rng& rng, const Type& type, void* value);

}  // namespace samestep::generate
