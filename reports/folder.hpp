/// The folder that a sweep leaves behind: summary.json, junit.xml, index.html, and an artifact in mismatches/ for each
/// example.
#pragma once

#include <filesystem>

#include "harness/sweep/sweep.hpp"

namespace samestep::reports {

class ReportFolder {
 public:
  /// Makes the folder if need be. Throws unless a report can be written there without replacing a file that samestep
  /// did not write.
  explicit ReportFolder(std::filesystem::path path);

  /// Removes an earlier report, and nothing else, so that a run which is killed does not leave it to pass as its own.
  void clear() const;

  /// Replaces an earlier report. Each file appears whole, and summary.json last.
  void write(const SweepResult& result) const;

  /// The same with nothing but the artifacts.
  void write_artifacts(const SweepResult& result) const;

  /// Whether `clear` would remove `path`, or a file within it.
  [[nodiscard]] bool would_clear(const std::filesystem::path& path) const;

 private:
  std::filesystem::path path_;
};

/// Reads back what `ReportFolder::write` wrote.
[[nodiscard]] SweepResult read_report(const std::filesystem::path& folder);

/// Joins the reports of all the shards of one sweep, in any order. But for the times, which add up, the result is that
/// of the sweep without shards. Throws for shards that overlap, are missing, were interrupted or belong to different
/// sweeps.
[[nodiscard]] SweepResult merge_reports(const std::vector<std::filesystem::path>& folders);

/// Readies a folder for the artifacts of shadow mode: makes it, tries writing in it, and removes those of an earlier
/// run.
void clear_shadow_folder(const std::filesystem::path& folder);

/// The command that replays an artifact which is in `file`, quoted for a POSIX shell.
[[nodiscard]] std::string replay_command(const Artifact& artifact, const std::filesystem::path& file);

}  // namespace samestep::reports
