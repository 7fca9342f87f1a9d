/// Axis-aligned boxes, by which objects with a tree find the cells that they touch.
#pragma once

#include <array>

#include "core/math/position.hpp"
#include "core/rules.hpp"

namespace samestep {

struct Box {
  Vec min;
  Vec max;
};

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr Box kEverywhere{{-kInfinity, -kInfinity, -kInfinity}, {kInfinity, kInfinity, kInfinity}};

enum class BoxSide : std::uint8_t { positive, negative, crossing };

/// `min` and `max` first, then the other six in the order in which a mapped box takes them.
[[nodiscard]] constexpr std::array<Vec, 8> corners_of(const Box& box) {
  const auto [lo, hi] = box;
  return {{lo,
           hi,
           {hi.x, hi.y, lo.z},
           {hi.x, lo.y, hi.z},
           {lo.x, hi.y, hi.z},
           {lo.x, hi.y, lo.z},
           {hi.x, lo.y, lo.z},
           {lo.x, lo.y, hi.z}}};
}

[[nodiscard]] Box grow_box(Box box, Vec point);

/// A box that is local to `b`, in the coordinates of `a`'s landblock.
/// Quirk: without `Rule::true_boxes` the images of `min` and `max` are not sorted, so a turned box can miss either.
[[nodiscard]] Box box_to_block(const Position& a, const Position& b, const Box& box, Rules rules);

/// A box that is local to `b`, made local to `a`. It has the same quirk.
[[nodiscard]] Box box_to_local(const Position& a, const Position& b, const Box& box, Rules rules);

/// Quirk: without `Rule::true_boxes` a corner is in front above 0, and behind only below twice `-kEpsilon`.
[[nodiscard]] BoxSide plane_box_side(const Plane& plane, const Box& box, Rules rules);

}  // namespace samestep
