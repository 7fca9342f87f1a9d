/// How the commands show mismatches, one at a time or as the result of a run.
#pragma once

#include "cli/command.hpp"
#include "harness/sweep/sweep.hpp"

namespace samestep::cli {

/// Says what a comparison leaves out of these ops, if anything.
void print_not_compared(const Comparison& comparison, const std::vector<const Op*>& ops);

/// Text from a file or another program, without the control characters that would steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

struct MismatchView {
  const AnsweredCase& mismatch;
  const Cause& cause;
  const Explanation& explanation;
  std::string_view reference;  ///< The implementations' names.
  std::string_view candidate;
};

/// The indented lines under a mismatch's heading, with at most `most_fields` of the differing fields.
void print_mismatch(const MismatchView& view, std::size_t most_fields);

/// The groups of mismatches, and the rules behind them. Their artifacts, and any summary, lie in `folder`.
void print_findings(const SweepResult& result, const std::filesystem::path& folder, bool has_summary);

/// What a run left out or skipped.
void print_gaps(const Summary& summary);

/// The groups, the table of ops and the verdict, or with `json` the summary. The report lies in `folder`.
/// Throws if nothing was compared.
[[nodiscard]] Exit print_sweep(const SweepResult& result, const std::filesystem::path& folder, bool json);

}  // namespace samestep::cli
