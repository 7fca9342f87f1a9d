/// A sweep's summary as JSON: summary.json, and what `--json` prints. docs/sweeps.md lists its members.
#pragma once

#include "harness/sweep/sweep.hpp"

namespace samestep::reports {

inline constexpr std::string_view kSummaryFormat = "samestep-summary";
inline constexpr int kSummaryVersion = 1;

/// Those whose last cases were skipped because outside code kept breaking down. Any fails the run.
[[nodiscard]] std::vector<std::string> ops_given_up(const Summary& summary);

/// In a word: "mismatch", "interrupted", "nothing" (compared), "given_up", "known" (mismatches only) or "same".
[[nodiscard]] std::string_view verdict_of(const Summary& summary);

/// Where an artifact lies within the report folder: "mismatches/transition-412.json".
[[nodiscard]] std::string artifact_path(const std::string& id);

/// The whole file.
[[nodiscard]] std::string summary_json(const SweepResult& result);

[[nodiscard]] Summary read_summary(const std::filesystem::path& file);

}  // namespace samestep::reports
