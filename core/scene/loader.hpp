/// Loading: terrain, buildings, rooms, and each static into the cells that it overlaps.
///
/// Statics enter a cell's list as they are loaded, and a mover meets them in that order, so the order of loading
/// decides results.
#pragma once

#include "core/scene/models.hpp"

namespace samestep {

/// Loads the landblocks of `order` together, as if the world held no others. Gives them in that order.
[[nodiscard]] std::vector<std::shared_ptr<const Landblock>> load_world(const Models& models, const LoadOrder& order,
                                                                       Rules rules);

/// One landblock, just as loading the whole world in ascending order of id would leave it; null if it is missing.
/// It reads only the neighbours that can affect it, on the assumption that no static reaches past the next landblock.
[[nodiscard]] std::shared_ptr<const Landblock> load_landblock(const Models& models, LandblockId id, Rules rules);

}  // namespace samestep
