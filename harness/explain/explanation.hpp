/// What a mismatch looks like, for the person who has to find its cause.
#pragma once

#include "harness/explain/trial.hpp"

namespace samestep {

/// A case of a lower op, made from an inner call of another, on which the two differ as well.
struct LowerCase {
  const Op* op;
  Value input;
  std::vector<Difference> differences;
  std::string looks_like;
};

struct Explanation {
  static constexpr std::size_t kMaxDifferences = 200;
  static constexpr std::size_t kMaxTraceLines = 2000;

  std::vector<Difference> differences;  ///< `a` is the reference. For a timeline, those of the first differing tick.
  std::string place;                    ///< "cell 0xA9B40147, find_walkable, polygon 12". Empty without traces.
  std::vector<std::string> looks_like;  ///< The kind of difference, then each known fault that gives the same answer.
  std::string course;                   ///< For a trajectory: when the bodies part, and how far apart they end.
  Traces traces;                        ///< Long ones are cut down to the lines around the parting.
  std::size_t lines_before = 0;         ///< How many common lines were cut from the start of both traces.
  std::optional<LowerCase> lowest;
};

/// Traces the mismatch, descends the ladder, and tries whether a known way of spoiling geometry gives the same answer.
[[nodiscard]] Explanation explain(Trial& trial, const AnsweredCase& mismatch);

/// Makes the reference's inner calls into cases of their own, and gives the lowest on which the pair differs; none if
/// it agrees on all that it can compare. This needs no traces from either side.
[[nodiscard]] std::optional<AnsweredCase> descend(Trial& trial, const AnsweredCase& mismatch);

/// "the bodies part in ticks[41] of 90, and end 0.25 m apart". Empty unless it is a trajectory with a differing tick.
[[nodiscard]] std::string course_of(const Comparison& comparison, const AnsweredCase& mismatch);

/// A name short enough for a table: the implementation's own, or else `role`.
[[nodiscard]] std::string label_for(std::string_view name, std::string_view role);

}  // namespace samestep
