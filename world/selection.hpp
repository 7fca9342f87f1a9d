/// Choosing some landblocks of a world, with all that they need.
#pragma once

#include "world/source.hpp"

namespace samestep::world {

/// The landblocks to keep, in any order. Empty keeps the whole world, unused models included.
using LandblockFilter = std::vector<LandblockId>;

/// The filter's landblocks in ascending order, each once, or all of the source's. Throws for one that the source
/// lacks, and names the nearest that it has.
[[nodiscard]] std::vector<LandblockId> chosen_landblocks(const Source& source, const LandblockFilter& only);

/// Ids of records that exist, in ascending order.
struct Selection {
  std::vector<LandblockId> landblocks;
  std::vector<ModelId> shapes;
  std::vector<ModelId> setups;
  std::vector<EnvironmentId> environments;
};

/// Which models of the scene tables to keep. Deriving scenery also looks at those that it then does not place.
enum class SceneModels : std::uint8_t { placed, all };

[[nodiscard]] Selection select(const Source& source, const LandblockFilter& only, SceneModels scene_models);

/// The chosen part of a source, in memory. Load order, names and sites are kept where the source has them.
[[nodiscard]] World read_whole(const Source& source, const LandblockFilter& only = {});

}  // namespace samestep::world
