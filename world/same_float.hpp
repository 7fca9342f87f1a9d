#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace samestep {

template <std::floating_point Float>
using BitsOf = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;

/// Equality as samestep means it: -0 is not +0, and any NaN equals any other.
template <std::floating_point Float>
[[nodiscard]] bool same_float(Float a, Float b) {
  return std::bit_cast<BitsOf<Float>>(a) == std::bit_cast<BitsOf<Float>>(b) || (std::isnan(a) && std::isnan(b));
}

}  // namespace samestep
