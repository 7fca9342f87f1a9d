/// Running one stored case again: an artifact, a fixture, or one of a file of cases.
#pragma once

#include "harness/artifacts/artifact.hpp"

namespace samestep {

struct ReplayOptions {
  std::filesystem::path file;
  std::string id;  ///< Picks a case from a file of several.

  /// Each of these overrides what the file says. A file without a world runs in the built-in town.
  std::optional<OpenWorld> world;
  std::shared_ptr<const Implementation> reference;
  std::shared_ptr<const Implementation> candidate;
  std::optional<Comparison> comparison;
  bool try_rules = false;
};

struct Replay {
  std::string id;
  Pair pair;
  OpenWorld world;
  Rules rules;  ///< Under which the reference's reply stands.
  AnsweredCase answered;
  Verdict verdict{};
  bool ran_both = true;     ///< False if a side's reply is only what the file stores.
  Cause cause;              ///< For a mismatch.
  Explanation explanation;  ///< Without a mismatch it has only the traces.
  std::vector<std::string> notes;
};

/// An artifact runs on the built-in implementations that it names. Outside code is never started for a file: such a
/// side gives its stored reply. Any other case runs on `flat`, against its recorded output or else against `graph`.
[[nodiscard]] Replay replay(const ReplayOptions& options);

/// The same for an artifact in memory, which takes the place of the options' file.
[[nodiscard]] Replay replay(const Artifact& artifact, const ReplayOptions& options);

/// The case as a regression fixture, with the reference's output and a crop of the world.
[[nodiscard]] std::string fixture_json(const Replay& replay, const std::string& id);

/// Throws unless both sides ran and differ.
[[nodiscard]] Artifact shrink(const Replay& replay, const ShrinkLimits& limits);

/// Whether `name` is one of outside code, which a file cannot start.
[[nodiscard]] bool is_outside_name(std::string_view name);

}  // namespace samestep
