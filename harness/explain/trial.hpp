/// Two implementations at work on the same cases.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/explain/cause.hpp"

namespace samestep {

/// The decisions in which two answers can differ, the gravest last.
enum class Decision : std::uint8_t { same, contact, cell, result };

/// How far apart two answers are.
struct Gap {
  Decision decision{};
  double metres = 0;
};

/// Who is compared with whom, and how.
struct Pair {
  std::shared_ptr<const Implementation> reference;
  std::shared_ptr<const Implementation> candidate;
  Comparison comparison;

  /// Reruns the reference on each mismatch with each named rule toggled. Between built-ins under different rules, the
  /// rules in which they differ are tried whatever this says.
  bool try_rules = false;

  /// Only for measuring drift, never for a sweep: with it, just the cases that differ in a decision are mismatches.
  Gap (*gauge)(const Comparison&, const AnsweredCase& mismatch) = nullptr;

  [[nodiscard]] bool takes_any_world() const { return reference->takes_any_world() && candidate->takes_any_world(); }

  /// `ace` for an outside reference.
  [[nodiscard]] Rules reference_rules() const { return reference->built_in() ? reference->built_in()->rules : Rules{}; }

  /// Whether both answer the op, with different code.
  [[nodiscard]] bool can_compare(const Op& op) const;
};

/// At the finest level that both can give. Empty if either cannot trace.
struct Traces {
  Trace reference;
  Trace candidate;

  /// The index of the first line that differs or that only one has; none if they agree.
  [[nodiscard]] std::optional<std::size_t> parting() const;

  /// The call in which they part: that of the first differing line, or its caller if they go on to different calls.
  /// It is the reference's line unless that has none left. Null if they agree.
  [[nodiscard]] const TraceLine* parting_call() const;
};

/// Finds the rule that accounts for a mismatch, by running the case again with one rule toggled.
class RuleFinder {
 public:
  /// Throws if the pair is to try rules but its reference has none.
  RuleFinder(const Pair& pair, OpenWorld world);

  /// A rule's name, several joined by " or ", or a few words if no one rule does it. Empty if none was tried.
  [[nodiscard]] std::string rule_behind(const AnsweredCase& mismatch);

  /// Whether `rule`, which `rule_behind` gave for another case, accounts for this one too. It tries no other rule.
  [[nodiscard]] bool fits(const AnsweredCase& mismatch, const std::string& rule);

 private:
  /// One side with one rule toggled.
  struct Toggle {
    std::string name;
    std::shared_ptr<const Implementation> implementation;
    bool of_candidate = false;
    std::unique_ptr<Runner> runner;
  };

  enum class Effect : std::uint8_t { none, mends_leading_field, removes };

  void add_toggles(const Implementation& side, Rules differing, bool of_candidate);
  [[nodiscard]] Effect effect_of(Toggle& toggle, const AnsweredCase& mismatch, const Parting& before);

  OpenWorld world_;
  Comparison comparison_;
  bool is_exact_ = false;  ///< Both sides are ours, so the right rule leaves no bit of difference.
  std::vector<Toggle> toggles_;
};

/// A pair that has loaded one world, for one thread.
class Trial {
 public:
  Trial(Pair pair, OpenWorld world);

  [[nodiscard]] const Pair& pair() const { return pair_; }
  [[nodiscard]] const OpenWorld& world() const { return world_; }
  [[nodiscard]] Runner& reference() { return *reference_; }
  [[nodiscard]] Runner& candidate() { return *candidate_; }

  /// Runs one case on both sides, after `earlier` ones of the same op.
  [[nodiscard]] AnsweredCase run(const Op& op, const Value& input, std::span<const Value> earlier = {});

  /// Empty too for a case on which a side failed, which it would only do again.
  [[nodiscard]] Traces traces(const AnsweredCase& answered);

  [[nodiscard]] Cause cause_of(const AnsweredCase& mismatch);

  /// Whether a case is a mismatch with this cause.
  [[nodiscard]] bool has_cause(const AnsweredCase& answered, const Cause& cause);

 private:
  [[nodiscard]] std::string step_of(const AnsweredCase& mismatch, Nature nature);

  Pair pair_;
  OpenWorld world_;
  std::unique_ptr<Runner> reference_;
  std::unique_ptr<Runner> candidate_;
  RuleFinder rules_;
};

}  // namespace samestep
