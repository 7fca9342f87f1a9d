/// Shadow mode: one side answers, and the other is held against it on a sample of the queries. See docs/shadow.md.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "harness/explain/trial.hpp"

namespace samestep {

/// One of a `Pair`.
enum class Side : std::uint8_t { reference, candidate };

/// A mismatch or a fault. The same queries give the same bytes.
struct ShadowArtifact {
  std::string id;       ///< "shadow-00000042", by the number of the sample.
  std::string summary;  ///< One line.
  std::string json;     ///< A file that `samestep replay` runs.
};

struct ShadowOptions {
  Side authority = Side::reference;
  std::uint64_t every = 100;          ///< Samples the queries whose number, from 1, is a multiple of this. 0 is none.
  std::uint64_t most_artifacts = 10;  ///< Making one holds up the query for many times its own length.
  std::function<void(const ShadowArtifact&)> sink;
};

/// Each sample ends in one of the four counts after `samples`.
struct ShadowCounts {
  std::uint64_t queries = 0;
  std::uint64_t samples = 0;
  std::uint64_t matches = 0;
  std::uint64_t mismatches = 0;
  std::uint64_t faults = 0;   ///< The side in the shadow threw, crashed or could not start.
  std::uint64_t skipped = 0;  ///< A side does not answer that op or case.
  std::uint64_t artifacts = 0;
  std::uint64_t lost_artifacts = 0;  ///< Making one threw, or the sink did.
};

/// For one thread. Once its buffers have grown, it adds no allocation to a query that matches.
class Shadow {
 public:
  /// By `Side`.
  using Runners = std::array<std::unique_ptr<Runner>, 2>;

  /// A side without a runner is started in `world` when it is first needed. Artifacts are cut from `world` by runners
  /// of their own, so that making one disturbs neither side.
  Shadow(Pair pair, OpenWorld world, ShadowOptions options, Runners runners = {});

  /// Overwrites `out` with the authoritative side's answer, as `Op::run` does, and throws only if that side has none.
  /// A query that is made from the sink is answered, but not counted or sampled.
  void answer(const Op& op, const void* in, void* out);

  /// The cutover, and the way back.
  void set_authority(Side side) { options_.authority = side; }

  [[nodiscard]] const ShadowCounts& counts() const { return counts_; }

 private:
  /// One side's own copy of a query, and its answer.
  struct Exchange {
    Values input;
    Answers answers;
    Words words;
  };
  using Exchanges = std::array<Exchange, 2>;

  void ask_side(Side side, const Op& op, const void* in, Exchange& exchange);
  void sample(const Op& op, const void* in, Exchanges& exchanges);
  void report(const AnsweredCase& finding);

  Pair pair_;
  OpenWorld world_;
  ShadowOptions options_;
  Runners runners_;
  std::array<std::exception_ptr, 2> failed_starts_;
  std::map<const Op*, Exchanges> exchanges_;
  ShadowCounts counts_;
  bool in_sample_ = false;
};

}  // namespace samestep
