/// The sampled ground model: a mover is a point, and stands on whatever height is under it.
///
/// Unlike the rest of the core it works in one space for all landblocks, in which each has an offset.
#pragma once

#include "core/movement/samplers.hpp"
#include "core/movement/settings.hpp"

namespace samestep {

struct Floor {
  ShortCellId cell{};
  std::vector<FloorTriangle> triangles;
};

struct SampledLandblock {
  LandblockId id{};
  Vec offset;  ///< Of its south-west corner. Floors and portals include it already.
  HeightGrid heights{};
  std::vector<Floor> floors;
  std::vector<PortalPlane> portals;
};

using SampledGround = std::vector<SampledLandblock>;

/// Replaces the entry with the same id, if there is one.
void add_landblock(SampledGround& ground, SampledLandblock landblock);
void remove_landblock(SampledGround& ground, LandblockId id);

/// The corner of any landblock in the ground's space. One that it lacks is reckoned from its first.
[[nodiscard]] Vec offset_of(const SampledGround& ground, LandblockId id);

struct SampledMove {
  Vec position;
  CellId cell{};
  bool on_ground = false;  ///< If so, `position.z` is the ground's height. There is none outside all landblocks.
};

/// Moves by the level part of `delta` on to the ground there, however far below. A rise of more than `step_up_height`
/// refuses the move. Falling is the caller's matter.
[[nodiscard]] SampledMove resolve_sampled(const SampledGround& ground, Vec position, CellId cell, Vec delta,
                                          float step_up_height, const WalkerSettings& settings);

struct StepHeights {
  float up = 0;
  float down = 0;
};

/// A lone shape has no setup, and gets a centimetre.
[[nodiscard]] StepHeights step_heights(const SetupRecord& setup, float scale, StepRule rule);

}  // namespace samestep
