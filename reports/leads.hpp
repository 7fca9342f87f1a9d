/// What the mismatches of a sweep have in common, which the terminal and the page both tell.
#pragma once

#include "harness/sweep/sweep.hpp"

namespace samestep::reports {

using Counts = std::map<std::string, std::uint64_t>;

/// For each known fault that gives the candidate's answer in most of the examples, in how many.
/// One case can resemble a fault by chance, but many do not.
[[nodiscard]] Counts shared_likenesses(const std::vector<Artifact>& artifacts);

/// A sentence on where to begin, if the mismatches suggest one. Otherwise empty.
[[nodiscard]] std::string_view what_to_mend_first(const Summary& summary);

/// For each rule that is behind mismatches, how many.
[[nodiscard]] Counts rules_behind(const Summary& summary);

[[nodiscard]] std::vector<std::pair<std::string, std::uint64_t>> commonest_first(const Counts& counts);

}  // namespace samestep::reports
