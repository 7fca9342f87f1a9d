/// Generated cases with an implementation's outputs, for those who test offline.
#pragma once

#include <functional>

#include "harness/candidates/implementation.hpp"
#include "harness/cases/case.hpp"

namespace samestep {

struct RecordOptions {
  std::vector<const Op*> ops;  ///< Empty is all that the reference answers and the world allows.
  std::vector<LandblockId> landblocks;
  std::uint64_t seed = 1;
  std::uint64_t cases = 10'000;
};

/// Shows each case to `take` until that returns false. They are those of a sweep of the same ops, with the same ids.
/// Gives how many the reference skipped. Throws if it fails on one, or if no op can be recorded.
std::uint64_t record_cases(const Implementation& reference, const OpenWorld& world, const RecordOptions& options,
                           const std::function<bool(const Case&)>& take);

}  // namespace samestep
