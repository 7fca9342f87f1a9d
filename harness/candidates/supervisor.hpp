/// Running unfinished code: whatever it does wrong becomes a lapse of the case that caused it.
#pragma once

#include <functional>

#include "harness/candidates/port.hpp"

namespace samestep {

/// Where a runner gets its processes, each with the world loaded.
struct PortSupply {
  std::function<std::unique_ptr<Port>()> first;  ///< It may have served before.
  std::function<std::unique_ptr<Port>()> fresh;  ///< It has answered no case yet.
  std::function<void(std::unique_ptr<Port>)> give_back;
  bool can_trace = false;
};

/// A runner that restarts its process after a stoppage and finds the culprit, and asks a sample of its cases twice.
[[nodiscard]] std::unique_ptr<Runner> supervise(PortSupply supply);

}  // namespace samestep
