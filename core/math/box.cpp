#include "core/math/box.hpp"

#include <algorithm>

namespace samestep {
namespace {

template <class Map>
Box map_box(const Box& box, Rules rules, Map map) {
  const std::array<Vec, 8> corners = corners_of(box);
  const Vec first = map(corners[0]);
  const Vec second = map(corners[1]);
  Box image = rules.has(Rule::true_boxes) ? grow_box({first, first}, second) : Box{first, second};
  for (const Vec corner : std::span(corners).subspan(2)) image = grow_box(image, map(corner));
  return image;
}

}  // namespace

Box grow_box(Box box, Vec point) {
  return {{std::min(box.min.x, point.x), std::min(box.min.y, point.y), std::min(box.min.z, point.z)},
          {std::max(box.max.x, point.x), std::max(box.max.y, point.y), std::max(box.max.z, point.z)}};
}

Box box_to_block(const Position& a, const Position& b, const Box& box, Rules rules) {
  return map_box(box, rules, [&](Vec corner) { return point_to_block(a, b, corner); });
}

Box box_to_local(const Position& a, const Position& b, const Box& box, Rules rules) {
  return map_box(box, rules, [&](Vec corner) { return point_to_local(a, b, corner); });
}

BoxSide plane_box_side(const Plane& plane, const Box& box, Rules rules) {
  const PlaneSide side = plane_side(plane, box.min);
  if (side == PlaneSide::close) return BoxSide::crossing;
  const float bias = rules.has(Rule::true_boxes) ? 0 : kEpsilon;
  for (const Vec corner : corners_of(box)) {
    if (plane_side(plane, corner, bias) != side) return BoxSide::crossing;
  }
  return side == PlaneSide::front ? BoxSide::positive : BoxSide::negative;
}

}  // namespace samestep
