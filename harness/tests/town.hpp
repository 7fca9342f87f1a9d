/// The built-in town, for tests.
#pragma once

#include "harness/world.hpp"

namespace samestep::testing {

/// Loaded once for all tests.
inline const OpenWorld& town() {
  static const OpenWorld world = open_world("town");
  return world;
}

// At its first cottage.
constexpr CellId kStreet{0xA9B40021};
constexpr CellId kFrontDoorway{0xA9B40102};
constexpr CellId kMainRoom{0xA9B40100};

}  // namespace samestep::testing
