#include "harness/explain/cause.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "harness/candidates/lapses.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

constexpr std::array<std::string_view, 4> kNatureNames{"failure", "missing", "decision", "rounding"};

/// Keeps a group's name short, whatever an outside implementation gives as a cause.
constexpr std::size_t kMaxCauseLength = 120;

std::optional<std::string> first_missing(const Comparison& comparison, const Op& op, const Reply& reply) {
  if (!reply.lapsed(Lapse::Kind::incomplete)) return std::nullopt;
  for (const std::string& field : reply.lapse->missing) {
    if (comparison.compares(op, field)) return without_indices(field);
  }
  return std::nullopt;
}

double number_from_bits(const std::string& hex) {
  std::uint64_t bits = 0;
  std::from_chars(hex.data(), hex.data() + hex.size(), bits, 16);
  const bool is_double = hex.size() > 2 * sizeof(float);
  return is_double ? std::bit_cast<double>(bits) : widen(float_from_bits(static_cast<std::uint32_t>(bits)));
}

/// The path as far as it names fields: "ticks[3].origin.z" gives "ticks.origin".
std::string field_of(const Type& output, const std::string& difference_path) {
  const std::string path = without_indices(difference_path);
  const Type* type = &output;
  std::size_t end = 0;
  for (std::size_t start = 0; start < path.size(); start = end + 1) {
    while (type->is_container()) type = type->element;
    const std::size_t dot = std::min(path.find('.', start), path.size());
    const Field* field = type->field(std::string_view(path).substr(start, dot - start));
    if (field == nullptr) break;
    type = field->type;
    end = dot;
  }
  return path.substr(0, end);
}

/// Empty if the op's output is no timeline, or if they agree for as long as both go on.
Parting first_differing_tick(const Op& op, const void* a, const void* b) {
  for (const Field& field : op.output->fields) {
    const Type& ticks = *field.type;
    if (ticks.kind != Kind::timeline) continue;
    for (std::size_t i = 0; i < std::min(ticks.count(field.in(a)), ticks.count(field.in(b))); ++i) {
      const void* tick_a = ticks.at(field.in(a), i);
      const void* tick_b = ticks.at(field.in(b), i);
      if (same_bits(*ticks.element, tick_a, tick_b)) continue;
      Parting parting{i, differences(*ticks.element, tick_a, tick_b)};
      for (Difference& each : parting.differences) each.path = formatted("{}[{}].{}", field.name, i, each.path);
      return parting;
    }
  }
  return {};
}

}  // namespace

Reply reply_in(const Answers& answers, std::size_t index) {
  Reply reply{Value(answers.outputs.type())};
  if (const Lapse* lapse = lapse_of(answers, index)) reply.lapse = *lapse;
  if (reply.has_output()) answers.outputs.type().assign(reply.output.get(), answers.outputs[index]);
  return reply;
}

Reply ask(Runner& runner, const Op& op, const Value& input, std::span<const Value> earlier) {
  Values inputs(*op.input);
  for (const Value& each : earlier) inputs.push_back(each.get());
  inputs.push_back(input.get());
  Answers answers{Values(*op.output)};
  runner.run(op, inputs, answers);
  return reply_in(answers, earlier.size());
}

bool same_reply(const Reply& a, const Reply& b) {
  if (a.has_output() && b.has_output()) return same_bits(a.output.type(), a.output.get(), b.output.get());
  if (!a.lapse || !b.lapse || a.lapse->kind != b.lapse->kind) return false;
  return a.lapsed(Lapse::Kind::refused) || a.lapse->cause == b.lapse->cause;
}

std::span<const Value> AnsweredCase::earlier() const {
  for (const Reply* reply : {&candidate, &reference}) {
    if (reply->lapse && !reply->lapse->earlier.empty()) return reply->lapse->earlier;
  }
  return {};
}

Verdict verdict_on(const Comparison& comparison, const Op& op, const Reply& reference, const Reply& candidate) {
  using enum Lapse::Kind;
  if (reference.lapsed(failed) || candidate.lapsed(failed)) return Verdict::mismatch;
  if (reference.lapsed(skipped) || candidate.lapsed(skipped)) return Verdict::skipped;
  if (reference.lapsed(refused) && candidate.lapsed(refused)) return Verdict::same;
  if (reference.lapsed(refused) || candidate.lapsed(refused)) return Verdict::mismatch;
  if (first_missing(comparison, op, reference) || first_missing(comparison, op, candidate)) return Verdict::mismatch;
  const bool is_same = comparison.compares_everything()
                           ? same_reply(reference, candidate)
                           : same_bits(*op.output, comparison.compared_part(op, reference.output.get()).get(),
                                       comparison.compared_part(op, candidate.output.get()).get());
  return is_same ? Verdict::same : Verdict::mismatch;
}

Verdict verdict_on(const Comparison& comparison, const AnsweredCase& answered) {
  return verdict_on(comparison, *answered.op, answered.reference, answered.candidate);
}

const Difference& Parting::leading() const {
  const auto decision = std::find_if_not(differences.begin(), differences.end(), is_rounding);
  return decision != differences.end() ? *decision : differences.front();
}

Parting parting_of(const Comparison& comparison, const Op& op, const Reply& a, const Reply& b) {
  const Value part_a = comparison.compared_part(op, a.output.get());
  const Value part_b = comparison.compared_part(op, b.output.get());
  Parting parting = first_differing_tick(op, part_a.get(), part_b.get());
  if (!parting.tick) parting.differences = differences(*op.output, part_a.get(), part_b.get());
  return parting;
}

Parting parting_of(const Comparison& comparison, const AnsweredCase& answered) {
  return parting_of(comparison, *answered.op, answered.reference, answered.candidate);
}

std::optional<double> gap_of(const Difference& difference) {
  if (difference.a_bits.empty() || difference.b_bits.empty()) return std::nullopt;
  const double gap = std::abs(number_from_bits(difference.a_bits) - number_from_bits(difference.b_bits));
  return std::isfinite(gap) ? std::optional(gap) : std::nullopt;
}

bool is_rounding(const Difference& difference) {
  const std::optional<double> gap = gap_of(difference);
  return gap && (*gap <= kRoundingGap || (difference.ulps && *difference.ulps <= kRoundingUlps));
}

std::string_view name_of(Nature nature) { return kNatureNames[static_cast<std::size_t>(nature)]; }

std::optional<Nature> nature_named(std::string_view name) {
  const auto found = std::find(kNatureNames.begin(), kNatureNames.end(), name);
  if (found == kNatureNames.end()) return std::nullopt;
  return static_cast<Nature>(found - kNatureNames.begin());
}

Cause apparent_cause(const Comparison& comparison, const AnsweredCase& mismatch) {
  const Op& op = *mismatch.op;
  const auto cause = [&](Nature nature, const std::string& field) {
    return Cause{.op = std::string(op.name), .nature = nature, .field = field.substr(0, kMaxCauseLength)};
  };
  const std::array sides{std::pair{"candidate", &mismatch.candidate}, std::pair{"reference", &mismatch.reference}};
  for (const auto& [side, reply] : sides) {
    if (reply->lapsed(Lapse::Kind::failed))
      return cause(Nature::failure, formatted("{} {}", side, reply->lapse->cause));
  }
  for (const auto& [side, reply] : sides) {
    if (reply->lapsed(Lapse::Kind::refused)) return cause(Nature::failure, formatted("{} alone refused", side));
  }
  for (const auto& [side, reply] : sides) {
    if (const auto field = first_missing(comparison, op, *reply)) {
      return cause(Nature::missing, formatted("{} gave no {}", side, *field));
    }
  }
  const Parting parting = parting_of(comparison, mismatch);
  const Difference& leading = parting.leading();
  return cause(is_rounding(leading) ? Nature::rounding : Nature::decision, field_of(*op.output, leading.path));
}

std::string describe(const Cause& cause) {
  if (cause.nature == Nature::failure || cause.nature == Nature::missing) return "the " + cause.field;
  std::string text = (cause.nature == Nature::rounding ? "rounding only in " : "another decision in ") + cause.field;
  if (!cause.step.empty()) text += formatted(", starting in {}", cause.step);
  if (!cause.rule.empty()) text += formatted("; rule: {}", cause.rule);
  return text;
}

bool is_world_op(const Op& op) {
  constexpr std::array<std::string_view, 5> kWorldOps{"land_cell", "terrain_height", "building_cell", "static_cells",
                                                      "cell_contents"};
  return std::find(kWorldOps.begin(), kWorldOps.end(), op.name) != kWorldOps.end();
}

}  // namespace samestep
