/// What a world holds, found by checking all of it.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "harness/world.hpp"

namespace samestep {

class JsonWriter;

struct Inspection {
  struct Count {
    std::string_view name;  ///< "tree_nodes".
    std::uint64_t value = 0;
  };

  world::SourceInfo info;
  std::vector<Count> counts;
  std::vector<LandblockId> landblocks;
};

/// "game data files".
[[nodiscard]] std::string_view name_of(world::SourceKind kind);

/// Reads every record, checks all that it names, and loads every landblock and model as `graph` and as `flat`, in
/// bounded memory. Throws for the first fault. `progress` gets a fraction, and may throw to stop.
[[nodiscard]] Inspection inspect(const OpenWorld& world, const std::function<void(double)>& progress = {});

/// What `samestep inspect --json` prints.
void write_inspection(JsonWriter& out, const Inspection& inspection);

}  // namespace samestep
