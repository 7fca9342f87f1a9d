/// Orientations. Nothing here assumes unit length, or normalizes unless it says so.
#pragma once

#include "core/math/vec.hpp"

namespace samestep {

/// The default is the identity.
struct Quat {
  float w = 1;
  float x = 0;
  float y = 0;
  float z = 0;
};

/// The rotation `b` followed by `a`.
[[nodiscard]] constexpr Quat quat_mul(Quat a, Quat b) {
  return {(((a.w * b.w) - (a.x * b.x)) - (a.y * b.y)) - (a.z * b.z),
          (((a.w * b.x) + (a.x * b.w)) + (a.y * b.z)) - (a.z * b.y),
          (((a.w * b.y) - (a.x * b.z)) + (a.y * b.w)) + (a.z * b.x),
          (((a.w * b.z) + (a.x * b.y)) - (a.y * b.x)) + (a.z * b.w)};
}

[[nodiscard]] constexpr float quat_dot(Quat a, Quat b) {
  return ((a.x * b.x) + (a.y * b.y)) + ((a.z * b.z) + (a.w * b.w));
}

[[nodiscard]] constexpr Quat operator/(Quat q, float s) { return {q.w / s, q.x / s, q.y / s, q.z / s}; }
[[nodiscard]] constexpr Quat quat_conjugate(Quat q) { return {q.w, -q.x, -q.y, -q.z}; }
[[nodiscard]] inline float quat_length(Quat q) { return std::sqrt(quat_dot(q, q)); }
[[nodiscard]] inline Quat quat_normalize(Quat q) { return q / quat_length(q); }

/// Four zeros for a quaternion too short to invert.
[[nodiscard]] constexpr Quat quat_inverse(Quat q) {
  const float norm = quat_dot(q, q);
  if (norm <= 0x1p-23F) return {0, 0, 0, 0};
  return quat_conjugate(q) / norm;
}

/// Whether the length is within a thousandth of 1.
[[nodiscard]] inline bool quat_is_valid(Quat q) { return std::abs(quat_length(q) - 1) <= kEpsilon * 5; }

/// Interpolates along the chord, the short way round, and normalizes.
[[nodiscard]] inline Quat quat_lerp(Quat a, Quat b, float t) {
  if (!(quat_dot(a, b) >= 0)) b = {-b.w, -b.x, -b.y, -b.z};
  const float s = 1 - t;
  return quat_normalize({(a.w * s) + (b.w * t), (a.x * s) + (b.x * t), (a.y * s) + (b.y * t), (a.z * s) + (b.z * t)});
}

/// Turns `v` by `q`. The vector rides in a quaternion with w = 1, which cancels in exact arithmetic but not in
/// binary32: even the zero vector can come out as a few 1e-8, so there is no shortcut for it or for the identity.
[[nodiscard]] constexpr Vec rotate(Vec v, Quat q) {
  const Quat turned = quat_mul(q, quat_mul({1, v.x, v.y, v.z}, quat_conjugate(q)));
  return {turned.x, turned.y, turned.z};
}

/// The axes of a rotated frame, as seen from outside it.
struct Axes {
  Vec x;
  Vec y;
  Vec z;
};

[[nodiscard]] constexpr Axes axes_of(Quat q) {
  const float xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
  const float xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
  const float wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
  return {{1 - (2 * (yy + zz)), 2 * (xy + wz), 2 * (xz - wy)},
          {2 * (xy - wz), 1 - (2 * (zz + xx)), 2 * (yz + wx)},
          {2 * (xz + wy), 2 * (yz - wx), 1 - (2 * (yy + xx))}};
}

/// Turns `v` back by `q`. This goes through the matrix where `rotate` goes through quaternion products, so the two
/// directions round differently.
[[nodiscard]] constexpr Vec unrotate(Vec v, Quat q) {
  const auto along = [v](Vec axis) { return (((v.x * axis.x) + (v.y * axis.y)) + (v.z * axis.z)) + 0.0F; };
  const Axes axes = axes_of(q);
  return {along(axes.x), along(axes.y), along(axes.z)};
}

}  // namespace samestep
