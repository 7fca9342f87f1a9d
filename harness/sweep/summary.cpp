#include "harness/sweep/summary.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "harness/candidates/given_up.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

constexpr std::size_t kEarliestExamples = 48;

/// Keeping the first keys in order, rather than the first to come, gives the same entries whatever came first.
template <class Map>
void keep_first(Map& map, std::size_t most) {
  while (map.size() > most) map.erase(std::prev(map.end()));
}

template <class Item>
void keep_least(std::vector<Item>& items, std::size_t most) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  if (items.size() > most) items.resize(most);
}

std::uint64_t total(const std::vector<OpTally>& ops, std::uint64_t OpTally::* count) {
  return std::accumulate(ops.begin(), ops.end(), std::uint64_t{0},
                         [count](std::uint64_t sum, const OpTally& tally) { return sum + tally.*count; });
}

}  // namespace

void OpTally::add(const OpTally& more) {
  cases += more.cases;
  mismatches += more.mismatches;
  skipped += more.skipped;
  digest += more.digest;
  for (const auto& [outcome, count] : more.outcomes) outcomes[outcome] += count;
  for (const auto& [reason, count] : more.skip_reasons) skip_reasons[reason] += count;
  // That the op was given up fails the run, so no number of other reasons may push it out.
  auto given_up = skip_reasons.extract(std::string(kGivenUp));
  keep_first(skip_reasons, kMaxReasons);
  skip_reasons.insert(std::move(given_up));
}

std::string_view describe(Omission omission) {
  constexpr std::array<std::string_view, 4> kReasons{"both sides run the same code", "the reference does not answer it",
                                                     "the candidate does not answer it",
                                                     "the world has nothing to make cases from"};
  return kReasons[static_cast<std::size_t>(omission)];
}

std::string Example::id() const { return formatted("{}-{}", cause.op, number); }

std::uint64_t Summary::cases() const { return total(ops, &OpTally::cases); }
std::uint64_t Summary::mismatches() const { return total(ops, &OpTally::mismatches); }
std::uint64_t Summary::skipped() const { return total(ops, &OpTally::skipped); }
std::string Summary::digest() const { return formatted("{:016x}", total(ops, &OpTally::digest)); }

std::uint64_t Summary::new_mismatches() const {
  std::uint64_t count = mismatches();
  for (const auto& [cause, group] : groups) count -= group.known ? group.count : 0;
  return count;
}

bool Summary::worlds_differ() const {
  return std::any_of(groups.begin(), groups.end(), [this](const auto& entry) {
    const auto& [cause, group] = entry;
    const bool is_meant = !cause.rule.empty() && !identity.tried_rules;  // Two rule sets load as they should.
    return !group.known && !is_meant && cause.nature >= Nature::decision && is_world_op(op_named(cause.op));
  });
}

void Summary::add(const Cause& cause, const Group& more) {
  Group& group = groups[cause];
  group.count += more.count;
  group.known = more.known;
  group.first_cases.insert(group.first_cases.end(), more.first_cases.begin(), more.first_cases.end());
  keep_least(group.first_cases, Group::kExamples);
  keep_first(groups, kMaxGroups);
}

std::vector<Cause> Summary::causes_in_order() const {
  std::vector<std::pair<std::tuple<bool, bool, Layer, Nature, std::uint64_t>, Cause>> ranked;
  for (const auto& [cause, group] : groups) {
    const Op& op = op_named(cause.op);
    ranked.emplace_back(std::tuple(group.known, !is_world_op(op), op.layer, cause.nature, ~group.count), cause);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<Cause> causes;
  causes.reserve(ranked.size());
  for (const auto& [rank, cause] : ranked) causes.push_back(cause);
  return causes;
}

std::vector<Example> Summary::examples() const {
  std::vector<Example> chosen;
  std::vector<Example> earliest;
  for (const auto& [cause, group] : groups) {
    if (group.known) continue;
    chosen.push_back({group.first_cases.front(), cause});
    for (const std::uint64_t number : group.first_cases) earliest.push_back({number, cause});
  }
  // A shard has no more of these before any one case than the whole sweep has.
  keep_least(earliest, kEarliestExamples);
  chosen.insert(chosen.end(), earliest.begin(), earliest.end());
  keep_least(chosen, chosen.size());
  return chosen;
}

}  // namespace samestep
