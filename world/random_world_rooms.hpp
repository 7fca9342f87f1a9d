/// The houses and dungeons of a random world.
#pragma once

#include "world/random_world_models.hpp"

namespace samestep::world {

/// Adds a building with a row of rooms. `ground` is the middle of a level land cell. `furniture` gives the statics.
void add_random_house(Rng& rng, World& world, LandblockRecord& landblock, Vec ground,
                      std::span<const ModelId> furniture);

/// Adds rooms on a grid, with no way out. Like the game's dungeons, they reach outside their landblock.
void add_random_dungeon(Rng& rng, World& world, LandblockRecord& landblock, std::span<const ModelId> furniture);

}  // namespace samestep::world
