/// A place and an orientation, and conversions into and out of the space that they define.
#pragma once

#include "core/math/quat.hpp"

namespace samestep {

struct Frame {
  Vec origin;
  Quat orientation;
};

[[nodiscard]] constexpr Vec local_to_global(const Frame& frame, Vec point) {
  return frame.origin + rotate(point, frame.orientation);
}

[[nodiscard]] constexpr Vec global_to_local(const Frame& frame, Vec point) {
  return unrotate(point - frame.origin, frame.orientation);
}

/// The frame `inner`, which is given within `outer`, as seen from outside both.
[[nodiscard]] constexpr Frame combine(const Frame& outer, const Frame& inner) {
  return {local_to_global(outer, inner.origin), quat_mul(outer.orientation, inner.orientation)};
}

[[nodiscard]] constexpr Frame combine_scaled(const Frame& outer, const Frame& inner, Vec scale) {
  return combine(outer, {inner.origin * scale, inner.orientation});
}

[[nodiscard]] constexpr Frame subtract_frame(const Frame& f, const Frame& g) {
  return {f.origin - rotate(g.origin, g.orientation), quat_mul(f.orientation, quat_inverse(g.orientation))};
}

/// Whether the origins are within `kEpsilon` on each axis.
/// Quirk: `b`'s orientation is compared with itself, so it need only be finite and a pure turn counts as no change.
[[nodiscard]] inline bool frames_equal(const Frame& a, const Frame& b) {
  const Vec gap = b.origin - a.origin;
  const Quat q = b.orientation;
  return std::abs(gap.x) <= kEpsilon && std::abs(gap.y) <= kEpsilon && std::abs(gap.z) <= kEpsilon &&
         std::isfinite(q.w) && std::isfinite(q.x) && std::isfinite(q.y) && std::isfinite(q.z);
}

}  // namespace samestep
