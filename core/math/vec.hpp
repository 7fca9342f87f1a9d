/// Points and directions. Axes: x east, y north, z up, in metres.
#pragma once

#include <optional>

#include "core/math/scalar.hpp"

namespace samestep {

struct Vec {
  float x = 0;
  float y = 0;
  float z = 0;
};

inline constexpr Vec kUp{0, 0, 1};

[[nodiscard]] constexpr Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
[[nodiscard]] constexpr Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
[[nodiscard]] constexpr Vec operator*(Vec a, Vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
[[nodiscard]] constexpr Vec operator*(Vec a, float s) { return {a.x * s, a.y * s, a.z * s}; }
[[nodiscard]] constexpr Vec operator/(Vec a, float s) { return {a.x / s, a.y / s, a.z / s}; }
[[nodiscard]] constexpr Vec operator-(Vec a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec& operator+=(Vec& a, Vec b) { return a = a + b; }
constexpr Vec& operator-=(Vec& a, Vec b) { return a = a - b; }

/// Never -0.
[[nodiscard]] constexpr float dot(Vec a, Vec b) { return ((a.x * b.x) + (a.y * b.y)) + ((a.z * b.z) + 0.0F); }

/// The dot product in plan view. It can be -0.
[[nodiscard]] constexpr float dot_xy(Vec a, Vec b) { return (a.x * b.x) + (a.y * b.y); }

[[nodiscard]] constexpr Vec cross(Vec a, Vec b) {
  return {(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}

[[nodiscard]] constexpr float length_sq(Vec a) { return dot(a, a); }
[[nodiscard]] inline float length(Vec a) { return std::sqrt(dot(a, a)); }

/// Computed in binary32, but binary64 in the expression that uses it.
[[nodiscard]] constexpr double length_sq_xy(Vec a) { return widen(dot_xy(a, a)); }

/// The zero vector gives NaNs.
[[nodiscard]] inline Vec normalize(Vec a) { return a / length(a); }

/// The unit vector along `v`, or none if `v` is shorter than `kEpsilon`. It multiplies where `normalize` divides, so
/// the two round differently and are not interchangeable.
[[nodiscard]] inline std::optional<Vec> try_normalize(Vec v) {
  const float size = length(v);
  if (size < kEpsilon) return std::nullopt;
  return v * (1 / size);
}

[[nodiscard]] constexpr Vec lerp(Vec a, Vec b, float t) { return (a * (1 - t)) + (b * t); }

/// Whether every component is within `kEpsilon` of zero.
[[nodiscard]] inline bool is_zero(Vec a) {
  return std::abs(a.x) < kEpsilon && std::abs(a.y) < kEpsilon && std::abs(a.z) < kEpsilon;
}

/// Whether every component equals zero, of either sign.
[[nodiscard]] constexpr bool is_exactly_zero(Vec a) { return a.x == 0 && a.y == 0 && a.z == 0; }

/// Whether no component is NaN.
[[nodiscard]] inline bool is_valid(Vec a) { return !std::isnan(a.x) && !std::isnan(a.y) && !std::isnan(a.z); }

}  // namespace samestep
