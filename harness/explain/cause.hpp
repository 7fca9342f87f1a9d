/// When two answers to a case are a mismatch, and what makes two mismatches alike.
#pragma once

#include <compare>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/candidates/implementation.hpp"
#include "harness/explain/comparison.hpp"
#include "harness/schema/diff.hpp"

namespace samestep {

/// What one implementation made of one case.
struct Reply {
  Value output;  ///< Meaningless unless `has_output`.
  std::optional<Lapse> lapse;

  [[nodiscard]] bool lapsed(Lapse::Kind kind) const { return lapse && lapse->kind == kind; }
  [[nodiscard]] bool has_output() const { return !lapse || lapsed(Lapse::Kind::incomplete); }
};

/// The reply to case `index` of a batch.
[[nodiscard]] Reply reply_in(const Answers& answers, std::size_t index);

/// Runs one case, after `earlier` ones of the same op.
[[nodiscard]] Reply ask(Runner& runner, const Op& op, const Value& input, std::span<const Value> earlier = {});

/// Whether both have the same output to the bit, or lapsed in the same way.
[[nodiscard]] bool same_reply(const Reply& a, const Reply& b);

struct AnsweredCase {
  const Op* op;
  Value input;
  Reply reference;
  Reply candidate;

  [[nodiscard]] bool has_outputs() const { return reference.has_output() && candidate.has_output(); }
  [[nodiscard]] bool has_failure() const {
    return reference.lapsed(Lapse::Kind::failed) || candidate.lapsed(Lapse::Kind::failed);
  }

  /// The cases that must run first for a side to show the state that it leaks.
  [[nodiscard]] std::span<const Value> earlier() const;
};

enum class Verdict : std::uint8_t { same, skipped, mismatch };

/// A failure is a mismatch, as is the lack of a compared field, or a refusal by one side alone. Two refusals agree.
[[nodiscard]] Verdict verdict_on(const Comparison& comparison, const Op& op, const Reply& reference,
                                 const Reply& candidate);
[[nodiscard]] Verdict verdict_on(const Comparison& comparison, const AnsweredCase& answered);

/// How two outputs differ, as far as they are compared. For a timeline, only its first differing tick.
struct Parting {
  std::optional<std::size_t> tick;
  std::vector<Difference> differences;

  /// The first that is more than rounding, or else the first. There must be one.
  [[nodiscard]] const Difference& leading() const;
};

[[nodiscard]] Parting parting_of(const Comparison& comparison, const Op& op, const Reply& a, const Reply& b);
[[nodiscard]] Parting parting_of(const Comparison& comparison, const AnsweredCase& answered);

/// How far apart the two numbers are; none unless both are finite floats.
[[nodiscard]] std::optional<double> gap_of(const Difference& difference);

/// Floats count as apart by rounding only within either of these. The gap is half the physics' own tolerance. This
/// sorts mismatches into groups, and never excuses one.
inline constexpr std::uint64_t kRoundingUlps = 16;
inline constexpr double kRoundingGap = 0.0001;
[[nodiscard]] bool is_rounding(const Difference& difference);

enum class Nature : std::uint8_t {
  failure,   ///< A side crashed, hung, broke the protocol, leaked state, or was alone in refusing.
  missing,   ///< A side left out a field that is compared.
  decision,  ///< Something discrete differs, or a number by more than rounding.
  rounding,
};

[[nodiscard]] std::string_view name_of(Nature nature);
[[nodiscard]] std::optional<Nature> nature_named(std::string_view name);

/// Mismatches with the same cause form a group.
struct Cause {
  std::string op;
  Nature nature{};
  std::string step;   ///< The traced call in which the two part. Empty without traces.
  std::string field;  ///< The leading field, without indices or component; or a lapse, as in "candidate crashed".
  std::string rule;   ///< The rule that accounts for it. Empty unless rules were tried.

  friend auto operator<=>(const Cause&, const Cause&) = default;
};

/// As much of a mismatch's cause as its two replies show: all but the step and the rule.
[[nodiscard]] Cause apparent_cause(const Comparison& comparison, const AnsweredCase& mismatch);

/// "another decision in path.walk_interp, starting in find_walkable". It leaves out the op.
[[nodiscard]] std::string describe(const Cause& cause);

/// Whether the op only reads out what loading a world gave, so that a mismatch means that the two worlds differ.
[[nodiscard]] bool is_world_op(const Op& op);

}  // namespace samestep
