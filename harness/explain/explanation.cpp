#include "harness/explain/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/scene/engine.hpp"
#include "flat/bake/faults.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/explain/ladder.hpp"
#include "harness/ops/bodies.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

/// Goes down from a case to the lowest on which a pair differs, within a number of cases.
class LadderSearch {
 public:
  explicit LadderSearch(Trial& trial)
      : trial_(trial), engine_(trial.world().graph(trial.pair().reference_rules()), trial.pair().reference_rules()) {}

  std::optional<AnsweredCase> lowest_below(const Case& outer) {
    for (const Case& inner : inner_cases(engine_, trial_.world().source(), outer)) {
      if (cases_left_ == 0) break;
      --cases_left_;
      if (!trial_.pair().can_compare(*inner.op)) {
        // A port may answer the rung below one that it lacks.
        if (auto lower = lowest_below(inner)) return lower;
        continue;
      }
      AnsweredCase answered = trial_.run(*inner.op, inner.input);
      if (answered.has_failure()) cases_left_ = 0;  // Each further one might take as long as a hang does.
      if (!answered.has_outputs() || verdict_on(trial_.pair().comparison, answered) != Verdict::mismatch) continue;
      if (parting_of(trial_.pair().comparison, answered).differences.empty()) continue;
      return lowest_below(inner).value_or(std::move(answered));
    }
    return std::nullopt;
  }

 private:
  Trial& trial_;
  Engine engine_;
  std::size_t cases_left_ = 2 * kMaxInnerCases;
};

bool is_room_or_land(const std::string& subject) {
  return !subject.starts_with("0x01") && !subject.starts_with("0x02");
}

std::string place_of(const TraceLine& call) {
  std::string place = call.cell == CellId::nowhere ? call.name : formatted("cell {}, {}", to_hex(call.cell), call.name);
  if (call.subject != "-" && call.subject != to_hex(call.cell)) {
    place += formatted(" on {}{}", is_room_or_land(call.subject) ? "" : "model ", call.subject);
  }
  const bool is_short_detail = call.detail.starts_with("polygon") || call.detail.starts_with("path");
  return is_short_detail ? place + ", " + call.detail : place;
}

std::string rounding_look(const std::vector<Difference>& differences) {
  const auto further = [](const Difference& a, const Difference& b) { return gap_of(a) < gap_of(b); };
  const Difference& worst = *std::max_element(differences.begin(), differences.end(), further);
  if (worst.ulps == 0) return "a signed zero: the numbers are equal, but one side has -0 where the other has +0";
  if (worst.ulps <= kRoundingUlps) {
    return formatted("last-bit rounding: the same decisions, with {} off by {} ulp", worst.path, *worst.ulps);
  }
  return formatted("rounding: the same decisions, with {} off by {:.2g}", worst.path, *gap_of(worst));
}

/// The way from a tree's root to the first leaf that holds a polygon, as indices of nodes. Empty if none does.
std::vector<std::size_t> way_to(const world::Tree& tree, std::size_t at, const std::string& polygon) {
  const world::Node& node = tree[at];
  for (const PolygonId id : node.polygons) {
    if (std::to_string(raw(id)) == polygon) return {at};
  }
  for (const std::int32_t child : {node.pos, node.neg}) {
    if (node.is_leaf || child == world::kNoChild) continue;
    std::vector<std::size_t> way = way_to(tree, static_cast<std::size_t>(child), polygon);
    if (way.empty()) continue;
    way.insert(way.begin(), at);
    return way;
  }
  return {};
}

/// Where two polygons of a tree lie to each other, which says whose order decided between them.
std::string kinship_of(const world::Tree& tree, const std::string& a, const std::string& b) {
  for (const world::Node& node : tree) {
    std::vector<std::string> both;
    for (const PolygonId id : node.polygons) {
      if (const std::string name = std::to_string(raw(id)); name == a || name == b) both.push_back(name);
    }
    if (both.size() == 2)
      return formatted("; one leaf lists {} before {}, so if both qualify the order within a leaf decides", both[0],
                       both[1]);
  }
  if (tree.empty()) return {};
  const std::vector<std::size_t> to_a = way_to(tree, 0, a);
  const std::vector<std::size_t> to_b = way_to(tree, 0, b);
  const auto [fork_a, fork_b] = std::mismatch(to_a.begin(), to_a.end(), to_b.begin(), to_b.end());
  if (fork_a == to_a.end() || fork_b == to_b.end()) return {};
  const bool a_is_pos = std::cmp_equal(tree[*(fork_a - 1)].pos, *fork_a);
  return formatted(
      "; {} is under a node's positive child and {} under its negative one, so if both qualify the order of the "
      "children decides",
      a_is_pos ? a : b, a_is_pos ? b : a);
}

/// Puts a pair's differences into words.
class Observer {
 public:
  explicit Observer(Trial& trial)
      : trial_(trial),
        reference_(label_for(trial.pair().reference->name(), "reference")),
        candidate_(label_for(trial.pair().candidate->name(), "candidate")) {}

  /// From the outputs alone.
  [[nodiscard]] std::string look_of(const AnsweredCase& mismatch, const Parting& parting) const {
    const std::vector<Difference>& all = parting.differences;
    if (std::all_of(all.begin(), all.end(), is_rounding)) return rounding_look(all);
    const auto named = [&](std::string_view path) {
      const auto found =
          std::find_if(all.begin(), all.end(), [&](const Difference& each) { return each.path == path; });
      return found == all.end() ? nullptr : &*found;
    };
    const Difference* polygon = named("polygon") != nullptr ? named("polygon") : named("path.walkable.polygon");
    if (polygon != nullptr && named("result") == nullptr && polygon->a != "none" && polygon->b != "none") {
      const world::Tree tree = geometry_named_in(trial_.world().source(), mismatch.input).tree;
      return formatted("a tie broken the other way: with the same result, {} takes polygon {} and {} polygon {}{}",
                       reference_, polygon->a, candidate_, polygon->b, kinship_of(tree, polygon->a, polygon->b));
    }
    const Difference& leading = parting.leading();
    if (leading.a == "nan" || leading.b == "nan") return formatted("a NaN in {} on one side only", leading.path);
    if (const auto gap = gap_of(leading)) return formatted("another value: {} is off by {:.3g}", leading.path, *gap);
    return formatted("another branch: {} is {} for {} and {} for {}", leading.path, leading.a, reference_, leading.b,
                     candidate_);
  }

  /// From the first lines in which the traces differ. Empty if they say no more than the outputs.
  [[nodiscard]] std::string look_of(const Traces& traces, bool ends_in_rounding) const {
    const std::size_t at = traces.parting().value_or(traces.reference.size());
    if (at >= std::min(traces.reference.size(), traces.candidate.size())) return {};
    const TraceLine& a = traces.reference[at];
    const TraceLine& b = traces.candidate[at];
    if (a.name != b.name || a.depth != b.depth || a.subject != b.subject) {
      return formatted("another branch: {} goes on to {} and {} to {}", reference_, a.name, candidate_, b.name);
    }
    if (a.result != b.result && a.name != "adjust_offset") {
      return formatted("another branch: {} gives {} for {} and {} for {}", a.name, a.result, reference_, b.result,
                       candidate_);
    }
    if (a.detail.starts_with("polygon") && b.detail.starts_with("polygon") && a.detail != b.detail) {
      return formatted("a tie broken the other way: in {}, {} takes {} and {} {}", a.name, reference_, a.detail,
                       candidate_, b.detail);
    }
    const bool moved_by_rounding = a.cell == b.cell && a.detail == b.detail && a.result == b.result &&
                                   widen(length(a.origin - b.origin)) <= kRoundingGap;
    if (!moved_by_rounding || ends_in_rounding) return {};
    return formatted("rounding in {} that tips a later decision", a.name);
  }

 private:
  Trial& trial_;
  std::string reference_;
  std::string candidate_;
};

/// Spoils the geometry in each way that a careless bake is known to, and names those that give the candidate's output.
std::vector<std::string> likenesses_of(const Trial& trial, const AnsweredCase& mismatch) {
  std::vector<std::string> likenesses;
  const Pair& pair = trial.pair();
  const auto candidate = pair.candidate->built_in();
  const bool rules_differ = candidate && candidate->rules != pair.reference_rules();
  if (mismatch.op->reads != Reads::storage || !pair.reference->built_in() || rules_differ) return likenesses;
  for (const bake::Fault& fault : bake::faults()) {
    const auto spoiled = built_in("fault:" + std::string(fault.name))->under(pair.reference_rules());
    const Reply reply = ask(*spoiled->start(trial.world()), *mismatch.op, mismatch.input);
    if (verdict_on(pair.comparison, *mismatch.op, reply, mismatch.candidate) != Verdict::same) continue;
    likenesses.push_back(formatted("the planted fault {}, to the bit: {}", fault.name, fault.summary));
  }
  return likenesses;
}

/// Keeps the lines around the parting. Returns how many it cut from the start.
std::size_t cut_down(Traces& traces) {
  constexpr std::size_t kMost = Explanation::kMaxTraceLines;
  const bool is_long = std::max(traces.reference.size(), traces.candidate.size()) > kMost;
  const std::size_t before = is_long ? std::max(traces.parting().value_or(0), kMost / 2) - (kMost / 2) : 0;
  for (Trace* trace : {&traces.reference, &traces.candidate}) {
    trace->erase(trace->begin(), trace->begin() + static_cast<std::ptrdiff_t>(before));
    trace->resize(std::min(trace->size(), kMost));
  }
  return before;
}

std::vector<Difference> at_most_some(std::vector<Difference> differences) {
  differences.resize(std::min(differences.size(), Explanation::kMaxDifferences));
  return differences;
}

}  // namespace

std::optional<AnsweredCase> descend(Trial& trial, const AnsweredCase& mismatch) {
  return LadderSearch(trial).lowest_below(Case(*mismatch.op, mismatch.input.get()));
}

std::string course_of(const Comparison& comparison, const AnsweredCase& mismatch) {
  if (mismatch.op->name != "trajectory" || !mismatch.has_outputs()) return {};
  const std::optional<std::size_t> tick = parting_of(comparison, mismatch).tick;
  if (!tick) return {};
  const auto& a = static_cast<const TrajectoryOut*>(mismatch.reference.output.get())->ticks;
  const auto& b = static_cast<const TrajectoryOut*>(mismatch.candidate.output.get())->ticks;
  std::string start = formatted("the bodies part in ticks[{}] of {}", *tick, a.size());
  if (!is_on_map(landblock_of(a.back().cell)) || !is_on_map(landblock_of(b.back().cell))) return start;
  const float apart = distance(Position{a.back().cell, a.back().origin}, Position{b.back().cell, b.back().origin});
  return apart == 0 ? start + ", and end in the same place" : formatted("{}, and end {:.3g} m apart", start, apart);
}

Explanation explain(Trial& trial, const AnsweredCase& mismatch) {
  const Comparison& comparison = trial.pair().comparison;
  Explanation explanation{.traces = trial.traces(mismatch)};
  if (const TraceLine* call = explanation.traces.parting_call()) explanation.place = place_of(*call);
  const Nature nature = apparent_cause(comparison, mismatch).nature;
  if (nature == Nature::rounding || nature == Nature::decision) {
    const Observer observer(trial);
    const Parting parting = parting_of(comparison, mismatch);
    explanation.differences = at_most_some(parting.differences);
    std::string look = observer.look_of(explanation.traces, nature == Nature::rounding);
    if (look.empty()) look = observer.look_of(mismatch, parting);
    if (const std::optional<AnsweredCase> lowest = descend(trial, mismatch)) {
      const Parting below = parting_of(comparison, *lowest);
      explanation.lowest = {lowest->op, lowest->input, at_most_some(below.differences),
                            observer.look_of(*lowest, below)};
    }
    explanation.looks_like = {look};
    for (std::string& likeness : likenesses_of(trial, mismatch)) explanation.looks_like.push_back(std::move(likeness));
    explanation.course = course_of(comparison, mismatch);
  }
  explanation.lines_before = cut_down(explanation.traces);
  return explanation;
}

std::string label_for(std::string_view name, std::string_view role) {
  constexpr std::size_t kLongest = 14;
  return std::string(name.size() <= kLongest && name.find(':') == std::string_view::npos ? name : role);
}

}  // namespace samestep
