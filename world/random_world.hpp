/// Generated worlds, for `--world random:SEED`.
#pragma once

#include "world/world.hpp"

namespace samestep::world {

/// A consistent world that is a pure function of the seed: two by two landblocks, sometimes in a corner of the map,
/// with hills, cliffs, water, statics, houses and a dungeon, and a site at each static and doorway. Many of its meshes
/// and trees are odd on purpose. Its first setups are movers, with names that start with "mover-".
[[nodiscard]] World random_world(std::uint64_t seed);

}  // namespace samestep::world
