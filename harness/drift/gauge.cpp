#include "harness/drift/gauge.hpp"

#include <algorithm>

#include "harness/drift/paths.hpp"
#include "harness/ops/core_types.hpp"
#include "harness/schema/access.hpp"

namespace samestep {
namespace {

bool is_a_position(const Type& type) { return type.field("cell") != nullptr && type.field("origin") != nullptr; }

bool holds_position(const Type& type) {
  if (type.is_container()) return holds_position(*type.element);
  return is_a_position(type) ||
         std::ranges::any_of(type.fields, [](const Field& field) { return holds_position(*field.type); });
}

CellPoint place_in(const Type& type, const void* position) {
  return {load<CellId>(type.field("cell")->in(position)), load<Vec>(type.field("origin")->in(position))};
}

Decision decision_in(const Field& field, const void* a, const void* b) {
  constexpr std::array<std::pair<std::string_view, Decision>, 7> kDecisions{{{"result", Decision::result},
                                                                             {"in_world", Decision::result},
                                                                             {"cell", Decision::cell},
                                                                             {"cur_cell", Decision::cell},
                                                                             {"check_cell", Decision::cell},
                                                                             {"contact_plane_valid", Decision::contact},
                                                                             {"stance", Decision::contact}}};
  if (field.type == &type_of<TransientState>() || field.type == &type_of<MoverState>()) {
    constexpr std::uint32_t kFooting = flags(MoverFlag::contact, MoverFlag::on_walkable).bits;
    static_assert(kFooting == flags(TransientFlag::contact, TransientFlag::on_walkable).bits);
    return ((load<std::uint32_t>(a) ^ load<std::uint32_t>(b)) & kFooting) != 0 ? Decision::contact : Decision::same;
  }
  const auto found = std::ranges::find_if(kDecisions, [&](const auto& entry) { return entry.first == field.name; });
  return found == kDecisions.end() || same_bits(*field.type, a, b) ? Decision::same : found->second;
}

void widen_gap(const Type& type, const void* a, const void* b, Gap& gap) {
  if (type.is_container()) {
    const std::size_t common = std::min(type.count(a), type.count(b));
    if (type.kind == Kind::timeline && type.count(a) != type.count(b)) gap.decision = Decision::result;
    for (std::size_t i = 0; i < common; ++i) widen_gap(*type.element, type.at(a, i), type.at(b, i), gap);
    return;
  }
  if (is_a_position(type)) gap.metres = std::max(gap.metres, metres_between(place_in(type, a), place_in(type, b)));
  for (const Field& field : type.fields) {
    gap.decision = std::max(gap.decision, decision_in(field, field.in(a), field.in(b)));
    widen_gap(*field.type, field.in(a), field.in(b), gap);
  }
}

}  // namespace

bool has_position(const Op& op) {
  return op.layer >= Layer::transitions && op.reads == Reads::storage && holds_position(*op.output);
}

Gap gauge(const Comparison& comparison, const AnsweredCase& mismatch) {
  const Nature nature = apparent_cause(comparison, mismatch).nature;
  if (!mismatch.has_outputs() || nature == Nature::failure || nature == Nature::missing) {
    return {Decision::result, std::numeric_limits<double>::infinity()};
  }
  const Op& op = *mismatch.op;
  Gap gap;
  widen_gap(*op.output, comparison.compared_part(op, mismatch.reference.output.get()).get(),
            comparison.compared_part(op, mismatch.candidate.output.get()).get(), gap);
  return gap;
}

void DriftTally::add(const Gap& gap, double limit) {
  ++by_decision[raw(gap.decision)];
  if (gap.decision == Decision::same) ++(gap.metres <= limit ? within : beyond);
  ++by_band[static_cast<std::size_t>(std::ranges::lower_bound(kBands, gap.metres) - kBands.begin())];
  if (std::isfinite(gap.metres)) farthest = std::max(farthest, gap.metres);
}

}  // namespace samestep
