/// Angles and headings. A heading is in degrees, clockwise from north; an object faces its local +y.
#pragma once

#include "core/math/quat.hpp"

namespace samestep {

struct SinCos3 {
  Vec sin;
  Vec cos;
};

/// Sines and cosines of three angles in radians, as .NET computes them. They are not correctly rounded, so the C
/// library cannot stand in, and the largest of the three angles chooses the method for all.
[[nodiscard]] SinCos3 sincos3(Vec angles);

[[nodiscard]] constexpr float to_radians(float degrees) { return narrow(0x1.1df46a2529d39p-6 * widen(degrees)); }
[[nodiscard]] constexpr float to_degrees(float radians) { return narrow(0x1.ca5dc1a63c1f8p+5 * widen(radians)); }

/// Yaw turns about y, pitch about x and roll about z, in radians.
[[nodiscard]] Quat quat_from_yaw_pitch_roll(float yaw, float pitch, float roll);

/// The heading of `v` in plan view; 0 if it is too short to have one.
[[nodiscard]] float vector_heading(Vec v);

/// The direction that `orientation` faces.
[[nodiscard]] constexpr Vec get_vector_heading(Quat orientation) { return axes_of(orientation).y; }
[[nodiscard]] float get_heading(Quat orientation);

/// An orientation that faces along `v`, or `orientation` itself if `v` is too short.
/// Quirk: the elevation turns about the global y axis, where a pitch was meant.
[[nodiscard]] Quat set_vector_heading(Quat orientation, Vec v);
[[nodiscard]] Quat set_heading(Quat orientation, float degrees);

/// Spins `orientation` by `w`, and normalizes even when `w` is zero.
/// Quirk: `w` is taken for Euler angles, not an axis, which is right only for an upright object spinning about z.
[[nodiscard]] Quat grotate(Quat orientation, Vec w);

/// As `grotate`, with `w` in the object's own axes.
[[nodiscard]] Quat rotate_local(Quat orientation, Vec w);

}  // namespace samestep
