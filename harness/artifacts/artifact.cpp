#include "harness/artifacts/artifact.hpp"

#include "harness/artifacts/crop.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/shrink/edits.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

/// "1 tick, 2 polygons".
std::string size_of(const AnsweredCase& mismatch, const world::World* shrunk_world) {
  std::string size;
  const auto add = [&](std::size_t count, std::string_view noun) {
    size += formatted("{}{} {}{}", size.empty() ? "" : ", ", count, noun, count == 1 ? "" : "s");
  };
  for (const auto& [list, noun] : {std::pair{"ticks", "tick"}, std::pair{"objects", "object"}}) {
    const Field* field = mismatch.op->input->field(list);
    const bool is_list = field != nullptr && field->type->is_container();
    if (const std::size_t count = is_list ? field->type->count(field->in(mismatch.input.get())) : 0) add(count, noun);
  }
  if (shrunk_world != nullptr && mismatch.op->reads == Reads::storage) add(count_polygons(*shrunk_world), "polygon");
  return size;
}

class ArtifactMaker {
 public:
  ArtifactMaker(Trial& trial, Artifact& artifact, const ShrinkLimits& limits)
      : trial_(trial), pair_(trial.pair()), artifact_(artifact), limits_(limits) {}

  void make() {
    const AnsweredCase& found = artifact_.mismatch;
    // A leak needs its earlier cases as they are, and was shown by running them again already.
    const bool stands_alone =
        found.earlier().empty() && trial_.has_cause(trial_.run(*found.op, found.input), artifact_.cause);
    const bool has_geometry = found.op->reads != Reads::nothing;
    if (stands_alone && has_geometry && pair_.takes_any_world()) {
      crop();
      if (artifact_.reproduces) return shrink_in_crop();
    }
    if (stands_alone) shrink_input_only();
    crop();
    artifact_.explanation = explain(trial_, artifact_.mismatch);

    if (!stands_alone && found.earlier().empty()) {
      artifact_.reproduces = false;
      note("Run again on its own, the case did not give this mismatch: a side depends on earlier cases, or on chance.");
    } else if (!artifact_.reproduces && trial_.world().package()) {
      note("Without the package the outputs are not the same: it may be stale. Replay it with --world and --package.");
    } else if (!artifact_.reproduces) {
      note("No crop of the world gave the same outputs. Replay it with --world.");
    } else if (has_geometry && !pair_.takes_any_world()) {
      note(
          "One side cannot load another world, so only the input was shrunk, and that side was not tried on the "
          "embedded geometry. Replay it with --world.");
    }
  }

  /// For when the sides cannot be asked again. The crop is only tried on the built-in graph.
  void make_untried(const std::string& why) {
    const auto graph = built_in("graph")->under(pair_.reference_rules());
    const Pair stand_in{graph, graph};
    const AnsweredCase& found = artifact_.mismatch;
    const AnsweredCase own = Trial(stand_in, trial_.world()).run(*found.op, found.input);
    artifact_.world = crop_for(stand_in, trial_.world(), own).world;
    artifact_.reproduces = false;
    if (found.has_outputs()) artifact_.explanation = {.differences = parting_of(pair_.comparison, found).differences};
    note("The case was not run again, so it is neither shrunk nor tried on the embedded geometry: " + why);
  }

 private:
  void note(std::string sentence) { artifact_.notes.push_back(std::move(sentence)); }

  void crop() {
    Crop cut = crop_for(pair_, trial_.world(), artifact_.mismatch);
    artifact_.world = std::move(cut.world);
    artifact_.reproduces = cut.reproduces;
  }

  void take(Shrunk shrunk, const world::World* shrunk_world) {
    const std::string course = course_of(pair_.comparison, artifact_.mismatch);
    artifact_.mismatch = std::move(shrunk.mismatch);
    if (course != course_of(pair_.comparison, artifact_.mismatch)) note("In the case as it was found, " + course + ".");
    if (shrunk.cut_short) {
      note("Shrinking was cut short. `samestep shrink` takes it further.");
    } else {
      artifact_.shrunk_to = size_of(artifact_.mismatch, shrunk_world);
    }
  }

  void shrink_input_only() {
    if (limits_.seconds > 0) take(shrink_input(trial_, artifact_.mismatch, artifact_.cause, limits_), nullptr);
  }

  void shrink_in_crop() {
    if (limits_.seconds > 0) {
      Shrunk shrunk = shrink(pair_, artifact_.world, artifact_.mismatch, artifact_.cause, limits_);
      artifact_.world = shrunk.world;
      take(std::move(shrunk), artifact_.world.source().whole());
    }
    Trial in_crop(pair_, artifact_.world);
    artifact_.explanation = explain(in_crop, artifact_.mismatch);
  }

  Trial& trial_;
  const Pair& pair_;
  Artifact& artifact_;
  const ShrinkLimits& limits_;
};

}  // namespace

Artifact make_artifact(Trial& trial, const AnsweredCase& mismatch, const Cause& cause, std::string id,
                       const ShrinkLimits& limits) {
  const Pair& pair = trial.pair();
  Artifact artifact{.id = std::move(id),
                    .reference = pair.reference->name(),
                    .candidate = pair.candidate->name(),
                    .rules = pair.reference_rules(),
                    .comparison = pair.comparison,
                    .mismatch = mismatch,
                    .world = trial.world(),
                    .cause = cause};
  ArtifactMaker maker(trial, artifact, limits);
  const bool is_quick = pair.reference->built_in() && pair.candidate->built_in();
  if (!is_quick && limits.stop && limits.stop()) {
    maker.make_untried("the run was stopped, or out of time.");
  } else {
    try {
      maker.make();
    } catch (const Error& error) {
      maker.make_untried(error.what());  // A side that will not start again must not cost the finding.
    }
  }
  if (artifact.world.source().info().provenance.game_geometry) artifact.notes.emplace_back(kGameGeometryNote);
  return artifact;
}

}  // namespace samestep
