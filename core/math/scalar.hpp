/// Binary32 arithmetic as the physics needs it: one rounding per operation, and defined conversions.
///
/// Throughout the core, the grouping of a formula is part of its meaning, `+ 0` is a real addition that turns -0 into
/// +0, and a comparison keeps the sense in which it is written because a NaN fails it either way.
#pragma once

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "samestep compares bits: build it without fast-math."
#endif
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "samestep needs every float operation rounded to binary32: on 32-bit x86, build with -msse2 -mfpmath=sse."
#endif

namespace samestep {

static_assert(std::numeric_limits<float>::is_iec559 && std::numeric_limits<double>::is_iec559);

/// The general tolerance, in metres.
inline constexpr float kEpsilon = 0.0002F;

[[nodiscard]] constexpr std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
[[nodiscard]] constexpr float float_from_bits(std::uint32_t bits) { return std::bit_cast<float>(bits); }

[[nodiscard]] constexpr double widen(float value) { return static_cast<double>(value); }
[[nodiscard]] constexpr float narrow(double value) { return static_cast<float>(value); }

/// Truncates towards zero and saturates. A NaN gives 0.
[[nodiscard]] inline std::int32_t to_int(float value) {
  constexpr float kLimit = 2147483648.0F;
  if (std::abs(value) < kLimit) return static_cast<std::int32_t>(value);
  if (std::isnan(value)) return 0;
  return value > 0 ? std::numeric_limits<std::int32_t>::max() : std::numeric_limits<std::int32_t>::min();
}

/// Throws unless the calling thread rounds to nearest and keeps subnormals. Another library can change either.
void check_float_environment();

}  // namespace samestep
