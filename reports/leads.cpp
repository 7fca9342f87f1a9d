#include "reports/leads.hpp"

#include <algorithm>

namespace samestep::reports {

Counts shared_likenesses(const std::vector<Artifact>& artifacts) {
  constexpr std::size_t kFewest = 2;
  Counts counts;
  for (const Artifact& artifact : artifacts) {
    const std::vector<std::string>& looks = artifact.explanation.looks_like;
    for (std::size_t i = 1; i < looks.size(); ++i) ++counts[looks[i]];
  }
  std::uint64_t most = std::max(kFewest, (artifacts.size() * 3 + 3) / 4);
  for (const auto& [likeness, count] : counts) most = std::max(most, count);
  std::erase_if(counts, [&](const auto& entry) { return entry.second < most; });
  return counts;
}

std::string_view what_to_mend_first(const Summary& summary) {
  if (summary.worlds_differ()) {
    return "The candidate's world differs from the reference's. Mend that first: it spoils the other ops too.";
  }
  std::map<Nature, std::uint64_t> fresh;
  for (const auto& [cause, group] : summary.groups) fresh[cause.nature] += group.known ? 0 : group.count;
  if (fresh[Nature::decision] == 0 || fresh[Nature::rounding] < 3 * fresh[Nature::decision]) return {};
  return "Most mismatches are rounding only. Mend those first: cases aim at boundaries, where rounding tips decisions.";
}

Counts rules_behind(const Summary& summary) {
  Counts counts;
  for (const auto& [cause, group] : summary.groups) {
    if (!cause.rule.empty()) counts[cause.rule] += group.count;
  }
  return counts;
}

std::vector<std::pair<std::string, std::uint64_t>> commonest_first(const Counts& counts) {
  std::vector<std::pair<std::string, std::uint64_t>> sorted(counts.begin(), counts.end());
  std::stable_sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
  return sorted;
}

}  // namespace samestep::reports
