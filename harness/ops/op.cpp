#include "harness/ops/op.hpp"

#include <algorithm>

#include "harness/ops/table.hpp"
#include "platform/error.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

constexpr std::array<std::string_view, 10> kLayerNames{"arithmetic",   "polygons", "obstacles",   "terrain",
                                                       "trees",        "cells",    "transitions", "placements",
                                                       "trajectories", "movement"};

std::vector<Op> make_ops() {
  OpTable table;
  add_arithmetic_ops(table);
  add_polygon_ops(table);
  add_obstacle_ops(table);
  add_terrain_ops(table);
  add_tree_ops(table);
  add_cell_ops(table);
  add_move_ops(table);
  add_body_ops(table);
  add_movement_ops(table);
  return table.take();
}

std::vector<std::string_view> op_names() {
  std::vector<std::string_view> names;
  for (const Op& op : all_ops()) names.push_back(op.name);
  return names;
}

/// In lower case, without spaces.
std::string tidied(std::string_view name) {
  std::string tidy = lower_case(name);
  std::erase(tidy, ' ');
  return tidy;
}

bool is_named_by(const Op& op, std::string_view name) {
  return name == "all" || name == op.name || name == name_of(op.layer);
}

}  // namespace

Op& OpTable::add(std::string_view name, std::string_view summary, const Type& input, const Type& output) {
  return ops_.emplace_back(Op{name, summary, layer_, reads_, &input, &output});
}

std::string_view name_of(Layer layer) { return kLayerNames[raw(layer)]; }

std::span<const Op> all_ops() {
  static const std::vector<Op> ops = make_ops();
  return ops;
}

const Op& op_named(std::string_view name) {
  const auto ops = all_ops();
  auto found = std::ranges::find(ops, name, &Op::name);
  if (found == ops.end()) found = std::ranges::find(ops, tidied(name), &Op::name);
  if (found == ops.end()) throw Error("unknown op " + in_quotes(name) + did_you_mean(name, op_names()));
  return *found;
}

std::vector<const Op*> select_ops(std::string_view names) {
  std::vector<std::string> wanted;
  for (std::size_t start = 0; start < names.size();) {
    const std::size_t end = std::min(names.find(',', start), names.size());
    const std::string name = tidied(names.substr(start, end - start));
    start = end + 1;
    if (name.empty()) continue;
    if (std::ranges::none_of(all_ops(), [&](const Op& op) { return is_named_by(op, name); })) {
      std::vector<std::string_view> known = op_names();
      known.insert(known.end(), kLayerNames.begin(), kLayerNames.end());
      throw Error("unknown op or layer " + in_quotes(name) + did_you_mean(name, known));
    }
    wanted.push_back(name);
  }
  std::vector<const Op*> chosen;
  for (const Op& op : all_ops()) {
    if (std::ranges::any_of(wanted, [&](const std::string& name) { return is_named_by(op, name); }))
      chosen.push_back(&op);
  }
  return chosen;
}

}  // namespace samestep
