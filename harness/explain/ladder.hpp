/// The ops form a ladder. This goes down it: from a case to the cases that answering it involves.
#pragma once

#include <vector>

#include "harness/cases/case.hpp"

namespace samestep {

/// Cases of lower ops, innermost calls first: the calls that `engine` makes for this one, each from the state in which
/// it was entered, and the queries and polygon tests that a tree op comes down to. At most `kMaxInnerCases`.
[[nodiscard]] std::vector<Case> inner_cases(Engine& engine, const world::Source& source, const Case& outer);

inline constexpr std::size_t kMaxInnerCases = 4000;

/// The collision geometry of a shape or a room, as the world lists it.
struct TreeGeometry {
  std::vector<Vec> vertices;
  std::vector<world::Polygon> polygons;
  world::Tree tree;
};

/// That of the tree which an input names in its field `tree`. Empty if it names none that the world has.
[[nodiscard]] TreeGeometry geometry_named_in(const world::Source& source, const Value& input);

}  // namespace samestep
