/// How far apart two implementations end, for those that cannot share their bits.
#pragma once

#include <array>

#include "harness/explain/trial.hpp"

namespace samestep {

/// Whether the op moves or places something in the world, and says where it ends.
[[nodiscard]] bool has_position(const Op& op);

/// Measures the compared parts of two replies: the longest distance between like positions, over all ticks if there
/// are any, and the gravest decision that differs. One that only one side answers differs in its result.
[[nodiscard]] Gap gauge(const Comparison& comparison, const AnsweredCase& mismatch);

/// The cases of one op that are not identical.
struct DriftTally {
  /// The upper ends of the bands of distance, in metres. The last band has none.
  static constexpr std::array<double, 7> kBands{0, 0.0001, 0.001, 0.01, 0.1, 1, 10};

  std::uint64_t within = 0;  ///< With the same decisions, as is the next.
  std::uint64_t beyond = 0;
  std::array<std::uint64_t, 4> by_decision{};  ///< At the index of a `Decision`.
  std::array<std::uint64_t, kBands.size() + 1> by_band{};
  double farthest = 0;  ///< Of the finite distances.

  void add(const Gap& gap, double limit);

  [[nodiscard]] std::uint64_t count(Decision decision) const { return by_decision[raw(decision)]; }
  [[nodiscard]] std::uint64_t decided() const {
    return count(Decision::result) + count(Decision::cell) + count(Decision::contact);
  }
  [[nodiscard]] std::uint64_t cases() const { return within + beyond + decided(); }
};

}  // namespace samestep
