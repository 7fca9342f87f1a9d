/// The options and the run of `sweep`, for another command that judges the same cases in its own way.
#pragma once

#include "cli/command.hpp"
#include "reports/folder.hpp"

namespace samestep::cli {

struct SweepVariant {
  std::string default_out;
  std::function<void(SweepOptions&)> prepare;  ///< May be empty.

  /// Writes the report into the folder at `out`, and prints the result.
  std::function<Exit(const SweepResult&, const reports::ReportFolder&, const std::filesystem::path& out, bool json)>
      conclude;
};

[[nodiscard]] std::unique_ptr<Command> make_sweep_variant(SweepVariant variant);

}  // namespace samestep::cli
