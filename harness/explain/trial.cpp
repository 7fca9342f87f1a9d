#include "harness/explain/trial.hpp"

#include <algorithm>

#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

constexpr double kMillimetre = 0.001;

/// Over the whole output, where `parting_of` stops at a timeline's first differing tick.
bool is_within_a_millimetre(const Comparison& comparison, const Op& op, const Reply& a, const Reply& b) {
  const Value part_a = comparison.compared_part(op, a.output.get());
  const Value part_b = comparison.compared_part(op, b.output.get());
  const std::vector<Difference> all = differences(*op.output, part_a.get(), part_b.get());
  return std::all_of(all.begin(), all.end(),
                     [](const Difference& each) { return gap_of(each).value_or(1) <= kMillimetre; });
}

bool is_in_outputs(Nature nature) { return nature == Nature::decision || nature == Nature::rounding; }

}  // namespace

bool Pair::can_compare(const Op& op) const {
  return reference->answers(op) && candidate->answers(op) && !runs_same_code(*reference, *candidate, op);
}

std::optional<std::size_t> Traces::parting() const {
  const auto [a, b] = std::mismatch(reference.begin(), reference.end(), candidate.begin(), candidate.end(), same_call);
  if (a == reference.end() && b == candidate.end()) return std::nullopt;
  return static_cast<std::size_t>(a - reference.begin());
}

const TraceLine* Traces::parting_call() const {
  const std::optional<std::size_t> at = parting();
  if (!at) return nullptr;
  if (*at == reference.size()) return &candidate[*at];
  const TraceLine& line = reference[*at];
  const bool is_same_call = *at < candidate.size() && candidate[*at].name == line.name &&
                            candidate[*at].depth == line.depth && candidate[*at].subject == line.subject;
  if (is_same_call || *at == 0) return &line;
  // A call is listed when it returns, so the caller of the last common line is the next line above its depth.
  const auto caller = std::find_if(reference.begin() + static_cast<std::ptrdiff_t>(*at), reference.end(),
                                   [&](const TraceLine& each) { return each.depth < reference[*at - 1].depth; });
  return caller == reference.end() ? &line : &*caller;
}

RuleFinder::RuleFinder(const Pair& pair, OpenWorld world) : world_(std::move(world)), comparison_(pair.comparison) {
  const auto reference = pair.reference->built_in();
  const auto candidate = pair.candidate->built_in();
  is_exact_ = reference && candidate && reference->rules != candidate->rules;
  if (is_exact_) {
    const Rules differing{reference->rules.bits ^ candidate->rules.bits};
    add_toggles(*pair.reference, differing, false);
    add_toggles(*pair.candidate, differing, true);
  } else if (pair.try_rules) {
    if (!reference)
      throw Error(formatted("cannot try rules on {}: the reference must be built in", pair.reference->name()));
    for (const NamedRules& rule : named_rules()) {
      const Rules off = without(reference->rules, rule);
      toggles_.push_back(
          {std::string(rule.name), pair.reference->under(off == reference->rules ? with(off, rule) : off)});
    }
  }
}

void RuleFinder::add_toggles(const Implementation& side, Rules differing, bool of_candidate) {
  for (const NamedRules& rule : named_rules()) {
    const Rules::Word parts = (rule.parts.bits | rule.openac_parts.bits) & differing.bits;
    if (parts == 0) continue;
    toggles_.push_back({std::string(rule.name), side.under({side.built_in()->rules.bits ^ parts}), of_candidate});
  }
}

RuleFinder::Effect RuleFinder::effect_of(Toggle& toggle, const AnsweredCase& mismatch, const Parting& before) {
  if (!toggle.runner) toggle.runner = toggle.implementation->start(world_);
  const Op& op = *mismatch.op;
  const Reply toggled = ask(*toggle.runner, op, mismatch.input);
  const Reply& untoggled = toggle.of_candidate ? mismatch.candidate : mismatch.reference;
  const Reply& other = toggle.of_candidate ? mismatch.reference : mismatch.candidate;
  if (!toggled.has_output() || same_reply(toggled, untoggled)) return Effect::none;
  if (!is_exact_) return is_within_a_millimetre(comparison_, op, toggled, other) ? Effect::removes : Effect::none;

  const Parting after = parting_of(comparison_, op, toggled, other);
  if (after.differences.empty()) return Effect::removes;
  if (after.tick != before.tick) return after.tick > before.tick ? Effect::mends_leading_field : Effect::none;
  const std::string& leading = before.leading().path;
  const bool remains = std::any_of(after.differences.begin(), after.differences.end(), [&](const Difference& each) {
    return each.path.starts_with(leading) || leading.starts_with(each.path);
  });
  return remains ? Effect::none : Effect::mends_leading_field;
}

std::string RuleFinder::rule_behind(const AnsweredCase& mismatch) {
  if (toggles_.empty()) return {};
  if (!is_exact_ && is_within_a_millimetre(comparison_, *mismatch.op, mismatch.reference, mismatch.candidate))
    return {};
  const Parting before = parting_of(comparison_, mismatch);
  std::string removing;
  std::string mending;
  for (Toggle& toggle : toggles_) {
    // Taking a rule away from the candidate finds one that acts only together with others.
    if (toggle.of_candidate && !(removing.empty() && mending.empty())) break;
    const Effect effect = effect_of(toggle, mismatch, before);
    if (effect == Effect::removes) removing += (removing.empty() ? "" : " or ") + toggle.name;
    if (effect == Effect::mends_leading_field && mending.empty()) mending = toggle.name;
  }
  if (!removing.empty()) return removing;
  if (!mending.empty()) return mending;
  return is_exact_ ? "several together" : "none removes it";
}

bool RuleFinder::fits(const AnsweredCase& mismatch, const std::string& rule) {
  const std::string first = rule.substr(0, rule.find(" or "));
  const auto is_it = [&](const Toggle& toggle) { return toggle.name == first; };
  if (std::none_of(toggles_.begin(), toggles_.end(), is_it)) return true;
  const Parting before = parting_of(comparison_, mismatch);
  return std::any_of(toggles_.begin(), toggles_.end(), [&](Toggle& toggle) {
    return is_it(toggle) && effect_of(toggle, mismatch, before) != Effect::none;
  });
}

Trial::Trial(Pair pair, OpenWorld world)
    : pair_(std::move(pair)),
      world_(std::move(world)),
      reference_(pair_.reference->start(world_)),
      candidate_(pair_.candidate->start(world_)),
      rules_(pair_, world_) {}

AnsweredCase Trial::run(const Op& op, const Value& input, std::span<const Value> earlier) {
  return {&op, input, ask(*reference_, op, input, earlier), ask(*candidate_, op, input, earlier)};
}

Traces Trial::traces(const AnsweredCase& answered) {
  if (answered.has_failure()) return {};
  for (const TraceLevel level : {TraceLevel::detailed, TraceLevel::portable}) {
    std::optional<Trace> candidate = candidate_->trace(*answered.op, answered.input.get(), level);
    if (!candidate) continue;
    std::optional<Trace> reference = reference_->trace(*answered.op, answered.input.get(), level);
    if (reference) return {std::move(*reference), std::move(*candidate)};
  }
  return {};
}

std::string Trial::step_of(const AnsweredCase& mismatch, Nature nature) {
  if (!is_in_outputs(nature)) return {};
  const Traces both = traces(mismatch);
  const TraceLine* call = both.parting_call();
  return call == nullptr ? std::string() : call->name;
}

Cause Trial::cause_of(const AnsweredCase& mismatch) {
  Cause cause = apparent_cause(pair_.comparison, mismatch);
  cause.step = step_of(mismatch, cause.nature);
  if (is_in_outputs(cause.nature)) cause.rule = rules_.rule_behind(mismatch);
  return cause;
}

bool Trial::has_cause(const AnsweredCase& answered, const Cause& cause) {
  if (verdict_on(pair_.comparison, answered) != Verdict::mismatch) return false;
  if (pair_.gauge != nullptr && pair_.gauge(pair_.comparison, answered).decision == Decision::same) return false;
  const Cause seen = apparent_cause(pair_.comparison, answered);
  if (seen.op != cause.op || seen.nature != cause.nature || seen.field != cause.field) return false;
  return step_of(answered, seen.nature) == cause.step && (cause.rule.empty() || rules_.fits(answered, cause.rule));
}

}  // namespace samestep
