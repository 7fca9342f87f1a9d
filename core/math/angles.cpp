#include "core/math/angles.hpp"

#include <algorithm>

#include "core/math/libm.hpp"

namespace samestep {
namespace {

struct SinCos {
  float sin;
  float cos;
};

/// The sine of `r`, within an eighth of a turn.
double sine_series(double r) {
  constexpr double kS1 = -0x1.5555555555555p-3, kS2 = 0x1.1111111110bb3p-7;
  constexpr double kS3 = -0x1.a01a019e83e5cp-13, kS4 = 0x1.71de3796cde01p-19;
  const double r2 = r * r;
  return ((r * r2) * (((kS2 * r2) + kS1) + (((kS4 * r2) + kS3) * (r2 * r2)))) + r;
}

/// The cosine of `r` less its first two terms, 1 - r^2 / 2.
double cosine_tail(double r) {
  constexpr double kC1 = 0x1.5555555555555p-5, kC2 = -0x1.6c16c16c16967p-10;
  constexpr double kC3 = 0x1.a01a019f4ec91p-16, kC4 = -0x1.27e4fa17f667bp-22;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  return (((kC2 * r2) + kC1) + (((kC4 * r2) + kC3) * r4)) * r4;
}

SinCos sincos_tiny(float x) {
  const float x2 = x * x;
  return {((x * x2) * -0x1.555556p-3F) + x, (x2 * -0.5F) + 1};
}

SinCos sincos_within_octant(float x) {
  const double r = widen(x);
  const double half_square = 0.5 * (r * r);
  const double head = 1 - half_square;
  return {narrow(sine_series(r)), narrow(cosine_tail(r) + (((1 - head) - half_square) + head))};
}

/// Takes whole right angles off `x`, with pi / 2 in three pieces so that the remainder keeps its precision.
SinCos sincos_reduced(float x) {
  constexpr double kRounder = 0x1.8p52;
  const double a = std::abs(widen(x));
  const double quarters = ((a * 0x1.45f306dc9c883p-1) + kRounder) - kRounder;
  const double h = a - (quarters * 0x1.921fb544p0);
  const double t = quarters * 0x1.0b4611a6p-34;
  const double u = h - t;
  const double r = u - ((quarters * 0x1.3198a2e037073p-69) - ((h - u) - t));
  const float s = narrow(sine_series(r));
  const float c = narrow((((r * r) * -0.5) + 1) + cosine_tail(r));
  const SinCos by_quadrant[] = {{s, c}, {c, -s}, {-s, -c}, {-c, s}};
  const SinCos result = by_quadrant[static_cast<std::uint32_t>(quarters) % 4];
  return {x < 0 ? -result.sin : result.sin, result.cos};
}

float compass(float east, float north) {
  return std::fmod(450 - to_degrees(narrow(libm::atan2(widen(north), widen(east)))), 360.0F);
}

}  // namespace

SinCos3 sincos3(Vec angles) {
  constexpr float kQuarterPi = 0x1.921fb6p-1F;
  const float largest = std::max({std::abs(angles.x), std::abs(angles.y), std::abs(angles.z)});
  const bool huge = !is_valid(angles) || largest >= 5000000;
  const auto sincos = [&](float x) -> SinCos {
    if (huge) return {libm::sin_of_huge(x), libm::cos_of_huge(x)};
    if (std::abs(x) < 0x1p-13F) return {x, 1};
    if (largest < 0x1p-7F) return sincos_tiny(x);
    return largest <= kQuarterPi ? sincos_within_octant(x) : sincos_reduced(x);
  };
  const SinCos x = sincos(angles.x), y = sincos(angles.y), z = sincos(angles.z);
  return {{x.sin, y.sin, z.sin}, {x.cos, y.cos, z.cos}};
}

Quat quat_from_yaw_pitch_roll(float yaw, float pitch, float roll) {
  const SinCos3 halves = sincos3(Vec{roll, pitch, yaw} * 0.5F);
  const auto [sr, sp, sy] = halves.sin;
  const auto [cr, cp, cy] = halves.cos;
  return {((cy * cp) * cr) + ((sy * sp) * sr), ((cy * sp) * cr) + ((sy * cp) * sr), ((sy * cp) * cr) - ((cy * sp) * sr),
          ((cy * cp) * sr) - ((sy * sp) * cr)};
}

float vector_heading(Vec v) {
  const std::optional<Vec> level = try_normalize({v.x, v.y, 0});
  return level ? compass(level->x, level->y) : 0;
}

float get_heading(Quat orientation) {
  const Vec ahead = get_vector_heading(orientation);
  return compass(ahead.x, ahead.y);
}

Quat set_vector_heading(Quat orientation, Vec v) {
  const std::optional<Vec> ahead = try_normalize(v);
  if (!ahead) return orientation;
  const float roll = -to_radians(compass(ahead->x, ahead->y));
  const float yaw = narrow(libm::asin(widen(ahead->z)));
  return quat_normalize(quat_from_yaw_pitch_roll(yaw, 0, roll));
}

Quat set_heading(Quat orientation, float degrees) {
  const double radians = widen(to_radians(degrees));
  const Axes axes = axes_of(orientation);
  return set_vector_heading(orientation, {narrow(libm::sin(radians)), narrow(libm::cos(radians)), axes.y.z + axes.x.z});
}

Quat grotate(Quat orientation, Vec w) {
  return quat_normalize(quat_mul(orientation, quat_from_yaw_pitch_roll(w.x, w.y, w.z)));
}

Quat rotate_local(Quat orientation, Vec w) { return grotate(orientation, rotate(w, orientation)); }

}  // namespace samestep
