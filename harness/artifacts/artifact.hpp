/// An artifact is one self-contained file for a mismatch. It is a recorded case, whose `out` is the reference's, with
/// further members; docs/mismatches.md lists them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/explain/explanation.hpp"
#include "harness/shrink/shrink.hpp"

namespace samestep {

class Json;

inline constexpr std::string_view kArtifactFormat = "samestep-artifact";
inline constexpr int kArtifactVersion = 1;

struct Artifact {
  std::string id;         ///< "transition-412": in a sweep, the op and the number of the case.
  std::string reference;  ///< The implementations' names. Text only: reading an artifact opens nothing.
  std::string candidate;
  Rules rules;  ///< Those of the reference, under which `out` is recorded.
  Comparison comparison;
  AnsweredCase mismatch;
  OpenWorld world;  ///< The geometry that the case touches, whole in memory.
  Cause cause;
  Explanation explanation;
  std::string shrunk_to;           ///< "1 tick, 2 polygons". Empty if it was not shrunk.
  bool reproduces = true;          ///< Whether both replies came again in `world` before it was written.
  std::vector<std::string> notes;  ///< What a reader must know, a sentence each.
};

/// The note on an artifact or a fixture whose world may be the game's.
inline constexpr std::string_view kGameGeometryNote =
    "This file embeds geometry that may be the game's own, which you may not redistribute.";

/// Crops the world, shrinks within `limits` and explains. `trial` is in the world where the mismatch was found.
/// Unless time runs out, the result depends only on the case, that world and the pair.
[[nodiscard]] Artifact make_artifact(Trial& trial, const AnsweredCase& mismatch, const Cause& cause, std::string id,
                                     const ShrinkLimits& limits);

/// The whole file.
[[nodiscard]] std::string to_json(const Artifact& artifact);

/// A regression fixture: only the case, the reference's output and the world, under the given id.
[[nodiscard]] std::string fixture_json(const AnsweredCase& answered, const OpenWorld& world, Rules rules,
                                       const std::string& id);

[[nodiscard]] bool is_artifact(Json root);

/// `place` names the file in errors about its world.
[[nodiscard]] Artifact read_artifact(Json root, const std::string& place);
[[nodiscard]] Artifact read_artifact_file(const std::filesystem::path& file);

/// The causes of the artifacts in a folder and below it, or of one artifact. Other JSON files are passed over.
[[nodiscard]] std::vector<Cause> read_known_causes(const std::filesystem::path& path);

}  // namespace samestep
