#include "flat/bake/faults.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "oracle/graph.hpp"
#include "world/format.hpp"

namespace samestep::bake {
namespace {

using oracle::Node;
using oracle::PhysicsGraph;

template <class Change>
void for_each_node(PhysicsGraph& tree, Change change) {
  std::vector<Node*> pending{tree.root.get()};
  while (!pending.empty()) {
    Node* node = pending.back();
    pending.pop_back();
    if (node == nullptr) continue;
    change(*node);
    pending.push_back(node->pos.get());
    pending.push_back(node->neg.get());
  }
}

/// Seven significant digits, which is what .NET Framework prints by default, where a binary32 needs nine.
float through_decimal(float value) {
  constexpr int kDecimals = 6;
  if (!std::isfinite(value)) return value;
  // As an integer and an exponent, since the decimal point that strtof expects depends on the locale.
  std::string text = formatted("{:.{}e}", value, kDecimals);
  std::erase(text, '.');
  const std::size_t mark = text.find('e');
  const int exponent = std::stoi(text.substr(mark + 1)) - kDecimals;
  return std::strtof(formatted("{}e{}", text.substr(0, mark), exponent).c_str(), nullptr);
}

void reverse_leaf_order(PhysicsGraph& tree) {
  for_each_node(tree, [](Node& node) { std::reverse(node.polygons.begin(), node.polygons.end()); });
}

void decimal_round_trip(PhysicsGraph& tree) {
  const auto round_vec = [](Vec v) { return Vec{through_decimal(v.x), through_decimal(v.y), through_decimal(v.z)}; };
  const auto round_plane = [&](const Plane& plane) { return Plane{round_vec(plane.normal), through_decimal(plane.d)}; };
  for_each_node(tree, [&](Node& node) {
    node.bound = {round_vec(node.bound.center), through_decimal(node.bound.radius)};
    node.plane = round_plane(node.plane);
  });
  for (auto& [id, face] : tree.faces) {
    face.plane = round_plane(face.plane);
    for (Vec& vertex : face.vertices) vertex = round_vec(vertex);
  }
}

void renormalize_planes(PhysicsGraph& tree) {
  const auto renormalize = [](Plane& plane) {
    const float size = length(plane.normal);
    if (size > 0) plane = {plane.normal / size, plane.d / size};
  };
  for_each_node(tree, [&](Node& node) { renormalize(node.plane); });
  for (auto& [id, face] : tree.faces) renormalize(face.plane);
}

void swap_children(PhysicsGraph& tree) {
  for_each_node(tree, [](Node& node) { std::swap(node.pos, node.neg); });
}

/// The same division of space, so that only the order of the visits changes.
void negative_child_first(PhysicsGraph& tree) {
  swap_children(tree);
  for_each_node(tree, [](Node& node) { node.plane = {-node.plane.normal, -node.plane.d}; });
}

void drop_solid_marks(PhysicsGraph& tree) {
  for_each_node(tree, [](Node& node) { node.solid = false; });
}

/// A list that rises already, as all of the town's do, is made to fall, or the fault would be none there.
void sort_visible_cells(CellRecord& cell) {
  if (std::ranges::is_sorted(cell.visible)) {
    std::ranges::reverse(cell.visible);
  } else {
    std::ranges::sort(cell.visible);
  }
}

/// A world keeps only the closed pose, so this makes up another. A door is not marked as one: it is a model with both
/// parts and a cylinder.
void leave_door_ajar(SetupRecord& setup) {
  constexpr Quat kTenDegrees{0.9961947F, 0, 0, 0.08715574F};
  if (setup.parts.size() < 2 || setup.cylinders.empty()) return;
  for (Frame& frame : setup.part_frames) frame = combine({{}, kTenDegrees}, frame);
}

constexpr std::array kFaults{
    Fault{"reverse-leaf-order", "each leaf lists its polygons backwards", reverse_leaf_order},
    Fault{"decimal-round-trip", "the floats of trees pass through seven decimal digits", decimal_round_trip},
    Fault{"renormalize-planes", "planes are divided by the length of their normal once more", renormalize_planes},
    Fault{"swap-children", "the positive and negative children of each node change places", swap_children},
    Fault{"negative-child-first", "planes are turned round, so the far side is searched first", negative_child_first},
    Fault{"drop-solid-marks", "no leaf is solid", drop_solid_marks},
    Fault{"sorted-visible-cells", "each room's visible cells are sorted by id, downwards if they rise already", nullptr,
          sort_visible_cells},
    Fault{"door-ajar", "a door's parts are posed ajar, and not closed", nullptr, nullptr, leave_door_ajar},
};

}  // namespace

std::span<const Fault> faults() { return kFaults; }

}  // namespace samestep::bake
