/// Making cases that aim at a world's geometry and at the boundaries between decisions.
#pragma once

#include <memory>
#include <vector>

#include "harness/ops/op.hpp"
#include "harness/schema/values.hpp"
#include "harness/world.hpp"

namespace samestep {

/// How a sweep shares its cases out to an op.
struct OpShare {
  std::size_t block_size = 0;  ///< Cases in each block. Slow ops have small blocks.
  std::size_t weight = 0;      ///< Its share of the cases, relative to the other ops of the sweep.
};

[[nodiscard]] OpShare share_of(const Op& op);

/// One thread's maker of cases.
class Generator {
 public:
  /// Aims at `landblocks`, or at the whole world if there are none. Throws if the world lacks one of them.
  Generator(const OpenWorld& world, const std::vector<LandblockId>& landblocks);
  ~Generator();

  /// Whether the world has what the op needs, such as a room or a tree.
  [[nodiscard]] bool can_make(const Op& op);

  /// Fills `inputs` with the first `count` cases of a block, at most `block_size`. They are a pure function of the
  /// world, the landblocks, the op, the seed and the block's number, and lie in one neighbourhood of landblocks.
  /// It reuses the memory of `inputs` if that last served the same op.
  void make_block(const Op& op, std::uint64_t seed, std::uint64_t block, std::size_t count, Values& inputs);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace samestep
