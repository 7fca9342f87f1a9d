#include "flat/cell_tree.hpp"

#include <algorithm>

namespace samestep::flat {

FlatCellTree::FlatCellTree(std::span<const CellNode> nodes) {
  // In pre-order, the root and its chain of positive children come first.
  const auto last = std::find_if(nodes.begin(), nodes.end(), [](const CellNode& node) { return node.pos == kNoChild; });
  const std::size_t count = last == nodes.end() ? 0 : static_cast<std::size_t>(last - nodes.begin()) + 1;
  planes_.reserve((count + 3) / 4);
  for (std::size_t first = 0; first < count; first += 4) {
    const auto plane = [&](std::size_t lane) { return nodes[std::min(first + lane, count - 1)].plane; };
    planes_.push_back(FourPlanes::of(plane(0), plane(1), plane(2), plane(3)));
  }
}

Containment FlatCellTree::sphere_in_cell_tree(const Sphere& sphere, Rules rules) const {
  if (!is_touched_by(lanes_of(sphere), sphere.radius, rules)) return Containment::outside;
  const Lanes clear(sphere.radius + kSphereMargin);
  const bool near_some = any_height(lanes_of(sphere), [&](Lanes heights) { return ~(heights >= clear); });
  return near_some ? Containment::partly_inside : Containment::wholly_inside;
}

bool FlatCellTree::box_in_cell_tree(const Box& box) const {
  const std::array<Vec, 8> corners = corners_of(box);
  for (const FourPlanes& planes : planes_) {
    const auto is_behind = [&](Vec corner) {
      return planes.heights(FourVecs::all(lanes_of(corner))) < Lanes(-kEpsilon);
    };
    auto all_behind = is_behind(corners[0]);
    for (std::size_t i = 1; i < corners.size() && xsimd::any(all_behind); ++i)
      all_behind = all_behind & is_behind(corners[i]);
    if (xsimd::any(all_behind)) return false;
  }
  return true;
}

std::optional<Plane> FlatCellTree::plane_facing(Vec direction) const {
  std::optional<Plane> best;
  for (const FourPlanes& planes : planes_) {
    const std::array<Lanes, 4> normals = planes.normal.apart();
    for (std::size_t i = 0; i < normals.size(); ++i) {
      const Plane plane{vec_of(normals[i]), floats_of(planes.d)[i]};
      if (!best || dot(plane.normal, direction) > dot(best->normal, direction)) best = plane;
    }
  }
  return best;
}

}  // namespace samestep::flat
