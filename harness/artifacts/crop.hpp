/// Cutting out of a world the part that one case needs.
#pragma once

#include "harness/explain/trial.hpp"

namespace samestep {

struct Crop {
  OpenWorld world;  ///< Whole in memory.
  bool reproduces = false;
};

/// The smallest of ever wider crops in which the case gets the same replies as it did in `world`: the cells that it
/// touches, their landblocks, the neighbours too, and then those without resolved lists of statics. A side that cannot
/// load another world is not asked. If none reproduces, it gives the touched landblocks.
[[nodiscard]] Crop crop_for(const Pair& pair, const OpenWorld& world, const AnsweredCase& answered);

}  // namespace samestep
