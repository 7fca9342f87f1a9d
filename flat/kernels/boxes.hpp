/// Mapping a part's box into another frame, four corners at a time.
#pragma once

#include "core/cells/object.hpp"
#include "flat/kernels/spaces.hpp"

namespace samestep::flat {

using Corners = std::array<Lanes, 8>;

/// `point_to_block` of each of the `corners_of` the part's box, for the landblock of `cell`.
[[nodiscard]] inline Corners corners_in_block(CellId cell, const Part& part) {
  const auto [lo, hi] = part.shape->box;
  const Lanes origin = origin_of(part.position);
  const Lanes offset = offset_lanes(cell, part.position.cell);
  const FourVecs first{{lo.x, hi.x, hi.x, hi.x}, {lo.y, hi.y, hi.y, lo.y}, {lo.z, hi.z, lo.z, hi.z}};
  const FourVecs second{{lo.x, lo.x, hi.x, lo.x}, {hi.y, hi.y, lo.y, lo.y}, {hi.z, lo.z, lo.z, hi.z}};
  const auto [a, b, c, d] = rotate_four(first, part.position.orientation).apart();
  const auto [e, f, g, h] = rotate_four(second, part.position.orientation).apart();
  const auto placed = [&](Lanes turned) { return offset + (origin + turned); };
  return {placed(a), placed(b), placed(c), placed(d), placed(e), placed(f), placed(g), placed(h)};
}

/// The box that `box_to_block` makes of its mapped corners. It selects where it could take `xsimd::min`, whose answer
/// for zeros and NaNs depends on the processor.
[[nodiscard]] inline Box box_around(const Corners& corners, Rules rules) {
  const bool sorted = rules.has(Rule::true_boxes);
  Lanes least = corners[0];
  Lanes most = corners[sorted ? 0 : 1];
  for (std::size_t i = sorted ? 1 : 2; i < corners.size(); ++i) {
    least = xsimd::select(corners[i] < least, corners[i], least);
    most = xsimd::select(corners[i] > most, corners[i], most);
  }
  return {vec_of(least), vec_of(most)};
}

}  // namespace samestep::flat
