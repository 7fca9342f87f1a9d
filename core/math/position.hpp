/// Places on the map. Coordinates are always relative to the south-west corner of one landblock, indoors too.
#pragma once

#include "core/ids.hpp"
#include "core/math/frame.hpp"
#include "core/math/plane.hpp"

namespace samestep {

/// The side of a landblock, in metres.
inline constexpr float kLandblockSide = 192;

/// A frame in the coordinates of `cell`'s landblock.
struct Position {
  CellId cell{};
  Vec origin;
  Quat orientation;

  [[nodiscard]] constexpr Frame frame() const { return {origin, orientation}; }
};

[[nodiscard]] constexpr Position position_in(CellId cell, const Frame& frame) {
  return {cell, frame.origin, frame.orientation};
}

/// Throws if either landblock is off the map.
[[nodiscard]] Vec offset_between(LandblockId from, LandblockId to);

/// Where the corner of `to`'s landblock lies in the coordinates of `from`'s. Callers add it even when it is zero.
[[nodiscard]] inline Vec block_offset(CellId from, CellId to) {
  if (landblock_of(from) == landblock_of(to)) return {};
  return offset_between(landblock_of(from), landblock_of(to));
}

/// The displacement from `a` to `b`.
[[nodiscard]] inline Vec get_offset(const Position& a, const Position& b) {
  return (block_offset(a.cell, b.cell) + b.origin) - a.origin;
}

[[nodiscard]] inline float distance(const Position& a, const Position& b) { return length(get_offset(a, b)); }

/// A point that is local to `b`, in the coordinates of `a`'s landblock.
[[nodiscard]] inline Vec point_to_block(const Position& a, const Position& b, Vec point) {
  return block_offset(a.cell, b.cell) + local_to_global(b.frame(), point);
}

/// A point that is local to `b`, made local to `a`.
[[nodiscard]] inline Vec point_to_local(const Position& a, const Position& b, Vec point) {
  return global_to_local(a.frame(), point_to_block(a, b, point));
}

/// A plane that is local to `b`, in the coordinates of `a`'s landblock.
[[nodiscard]] inline Plane plane_to_block(const Position& a, const Position& b, const Plane& plane) {
  return plane_through(point_to_block(a, b, plane.normal * -plane.d), rotate(plane.normal, b.orientation));
}

[[nodiscard]] inline bool positions_equal(const Position& a, const Position& b) {
  return a.cell == b.cell && frames_equal(a.frame(), b.frame());
}

}  // namespace samestep
