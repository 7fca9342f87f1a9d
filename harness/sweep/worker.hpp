/// One thread of a sweep. For harness/sweep/ only.
#pragma once

#include <atomic>

#include "harness/explain/trial.hpp"
#include "harness/generate/generator.hpp"
#include "harness/sweep/summary.hpp"

namespace samestep {

/// What one block of cases showed.
struct BlockReport {
  OpTally tally;
  std::map<Cause, Group> groups;
  std::map<Example, AnsweredCase> examples;  ///< The `first_cases` of its groups.
  std::vector<Gap> gaps;                     ///< With a `Pair::gauge`, one for each case whose bits differ.
};

class Worker {
 public:
  /// Loads the world on both sides.
  Worker(const Pair& pair, const OpenWorld& world, const std::vector<LandblockId>& landblocks, std::uint64_t seed);

  [[nodiscard]] Trial& trial() { return trial_; }

  /// None if `abandon` was set meanwhile.
  [[nodiscard]] std::optional<BlockReport> run(const Block& block, const std::atomic<bool>& abandon);

 private:
  /// Each op keeps its own memory, so that going from one op to another allocates nothing.
  struct Buffers {
    Values inputs;
    Answers reference;
    Answers candidate;
  };

  void judge(const Block& block, const Buffers& buffers, std::size_t index, BlockReport& report);

  Trial trial_;
  Generator generator_;
  std::uint64_t seed_;
  std::map<const Op*, Buffers> buffers_;
  Words reference_words_;  ///< Of one case.
  Words candidate_words_;  ///< Of the whole block.
};

/// See `SweepIdentity::world_digest`.
[[nodiscard]] std::uint64_t digest_of(const world::Source& source);

}  // namespace samestep
