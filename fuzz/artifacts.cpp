/// An input is an artifact, which is replayed, written again and drawn; or the summary of a sweep.

#include "fuzz/hamlet.hpp"
#include "fuzz/mutators.hpp"
#include "fuzz/target.hpp"
#include "harness/artifacts/replay.hpp"
#include "harness/candidates/built_in.hpp"
#include "reports/junit.hpp"
#include "reports/page/mismatch.hpp"
#include "reports/page/page.hpp"
#include "reports/summary_file.hpp"

namespace samestep::fuzz {
namespace {

void run_artifacts(std::string_view input) {
  const std::filesystem::path file = scratch_file("artifact.json", input);
  if (input.find(reports::kSummaryFormat) != std::string_view::npos) {
    const SweepResult result{reports::read_summary(file)};
    static_cast<void>(reports::summary_json(result));
    static_cast<void>(reports::junit_xml(result, scratch_folder()));
    static_cast<void>(reports::page_html(result, scratch_folder()));
    return;
  }
  const Artifact artifact = read_artifact_file(file);
  static_cast<void>(to_json(artifact));
  static_cast<void>(reports::mismatch_html(artifact, "samestep replay"));
  static_cast<void>(replay(artifact, {}));
}

Seeds artifact_seeds() {
  Seeds seeds;
  for (const char* candidate : {"flat@original", "fault:reverse-leaf-order"}) {
    SweepOptions options{.pair = {built_in("graph"), built_in(candidate)}, .cases = 4000, .threads = 1};
    options.shrink = {.input_steps = 30, .world_steps = 10, .seconds = 1000};
    SweepResult result = sweep(hamlet(), options);
    seeds.push_back(reports::summary_json(result));
    for (Artifact& artifact : result.artifacts) {
      if (seeds.size() % 3 == 0) artifact.candidate = seeds.size() % 2 == 0 ? "pipe:./port" : "plugin:./port.so";
      seeds.push_back(to_json(artifact));
    }
  }
  return seeds;
}

}  // namespace

const Target kArtifacts{"artifacts", run_artifacts, artifact_seeds, mutate_text};

}  // namespace samestep::fuzz
