/// Filling the sampled ground from a world.
#pragma once

#include "core/movement/sampled_ground.hpp"
#include "world/source.hpp"

namespace samestep {

/// A landblock's heights, floors and portal planes, with its corner at `offset`. None if the world lacks it.
[[nodiscard]] std::optional<SampledLandblock> sample_landblock(const world::Source& source, LandblockId id, Vec offset,
                                                               std::optional<float> floor_min_normal_z);

/// Adds a landblock and the eight around it, as far as the world has them and the ground does not.
void add_landblocks_around(SampledGround& ground, const world::Source& source, LandblockId middle,
                           std::optional<float> floor_min_normal_z);

}  // namespace samestep
