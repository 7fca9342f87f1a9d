/// Making a mismatch as small as it gets while its cause stays the same.
#pragma once

#include <functional>
#include <string>

#include "harness/explain/trial.hpp"

namespace samestep {

/// The steps make the result the same on every machine. Only the time and `stop` can make it differ.
struct ShrinkLimits {
  std::size_t input_steps = 3000;  ///< Each runs the case once.
  std::size_t world_steps = 600;   ///< Each also loads a small world.
  double seconds = 10;             ///< Zero turns shrinking off.
  std::function<bool()> stop;      ///< Asked before each step.
};

struct Shrunk {
  AnsweredCase mismatch;
  OpenWorld world;
  bool cut_short = false;  ///< By the time or by `stop`.
};

/// Fewer ticks, objects and flags, and rounder numbers. The world stays that of `trial`.
[[nodiscard]] Shrunk shrink_input(Trial& trial, const AnsweredCase& mismatch, const Cause& cause,
                                  const ShrinkLimits& limits);

/// Also fewer landblocks, rooms, statics, nodes and polygons. The world must be whole in memory, and the pair must take
/// any world.
[[nodiscard]] Shrunk shrink(const Pair& pair, const OpenWorld& world, const AnsweredCase& mismatch, const Cause& cause,
                            const ShrinkLimits& limits);

}  // namespace samestep
