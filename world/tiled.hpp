/// A large world made of copies of a small one, for tests of scale.
#pragma once

#include "world/source.hpp"

namespace samestep::world {

struct TiledSize {
  std::size_t landblocks = 0;  ///< From 1 to the 65,025 of the whole map.
  std::size_t cells = 0;       ///< The number of rooms to aim for. The pattern may not allow it.
};

inline constexpr TiledSize kRetailSize{.landblocks = 65'025, .cells = 734'976};

/// Fills a square from the map's south-west corner, column by column, with copies of the pattern's landblocks, and
/// spreads those that have rooms evenly among the others. Records are made on demand. The ground has steps where
/// copies meet, and resolved lists are left out.
[[nodiscard]] std::shared_ptr<const Source> tiled(std::shared_ptr<const Source> pattern, TiledSize size);

}  // namespace samestep::world
