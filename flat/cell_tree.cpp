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
    const Plane a = plane(0), b = plane(1), c = plane(2), d = plane(3);
    planes_.push_back({{{a.normal.x, b.normal.x, c.normal.x, d.normal.x},
                        {a.normal.y, b.normal.y, c.normal.y, d.normal.y},
                        {a.normal.z, b.normal.z, c.normal.z, d.normal.z}},
                       {a.d, b.d, c.d, d.d}});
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

}  // namespace samestep::flat
