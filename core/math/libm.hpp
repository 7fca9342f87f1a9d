/// Every call to the C library's transcendental functions, which are samestep's one dependence on the platform.
///
/// The binary64 results are rounded to binary32 by their callers. Two libraries that differ by an ulp of binary64 then
/// disagree for about one argument in 2^29.
#pragma once

#include <cmath>

namespace samestep::libm {

[[nodiscard]] inline double sin(double x) { return std::sin(x); }
[[nodiscard]] inline double cos(double x) { return std::cos(x); }
[[nodiscard]] inline double asin(double x) { return std::asin(x); }
[[nodiscard]] inline double atan2(double y, double x) { return std::atan2(y, x); }
[[nodiscard]] inline double pow(double base, double exponent) { return std::pow(base, exponent); }

/// Only for angles of five million radians or more: see `sincos3`.
[[nodiscard]] inline float sin_of_huge(float x) { return std::sin(x); }
[[nodiscard]] inline float cos_of_huge(float x) { return std::cos(x); }

}  // namespace samestep::libm
