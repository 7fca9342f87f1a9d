/// A sweep compares two implementations on generated cases.
#pragma once

#include <functional>

#include "harness/artifacts/artifact.hpp"
#include "harness/sweep/summary.hpp"

namespace samestep {

struct SweepProgress {
  enum class Phase : std::uint8_t { loading, comparing, explaining };

  Phase phase{};
  double fraction = 0;  ///< Of this phase, from 0 to 1.
  std::uint64_t cases = 0;
  std::uint64_t mismatches = 0;
};

struct SweepOptions {
  static constexpr std::size_t kMaxThreads = 1024;

  Pair pair;
  std::vector<const Op*> ops;           ///< Empty is all. Those that cannot be compared are left out and named.
  std::vector<LandblockId> landblocks;  ///< Empty is the whole world.
  std::uint64_t seed = 1;
  std::uint64_t cases = 1'000'000;  ///< Over all ops and shards.
  double seconds = 0;               ///< If positive, it compares for this long instead.
  Shard shard;
  std::size_t threads = 0;  ///< 0 is one for each core.
  bool fail_fast = false;   ///< Ends with the first block that has a new mismatch.
  std::vector<Cause> known;
  bool make_artifacts = true;
  ShrinkLimits shrink;  ///< For each artifact. All together get six times its `seconds`, and its `stop` is not used.

  /// Both are called many times a second, and only on the thread that called `sweep`. Each phase is reported at least
  /// once. After `stop` has returned true, the sweep keeps its results so far and shrinks no more.
  std::function<void(const SweepProgress&)> progress;
  std::function<bool()> stop;

  /// With a `Pair::gauge`, it is shown each counted case whose bits differ, on the thread that called `sweep`.
  std::function<void(const Op&, const Gap&)> measured;
};

struct SweepResult {
  Summary summary;
  std::vector<Artifact> artifacts;  ///< Those of `summary.examples()`, in that order.

  /// The artifacts of one group.
  [[nodiscard]] std::vector<const Artifact*> artifacts_of(const Cause& cause) const;
};

/// But for the times, the result is the same for any number of threads, unless the clock or `stop` ends the run.
/// Throws if there is no op to compare, or if a side cannot start.
[[nodiscard]] SweepResult sweep(const OpenWorld& world, const SweepOptions& options);

}  // namespace samestep
