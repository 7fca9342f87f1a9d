#include "harness/soak/soak.hpp"

#include "cli/common.hpp"
#include "cli/output.hpp"
#include "harness/candidates/built_in.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "reports/folder.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep::cli {
namespace {

void print_route(const std::vector<Stop>& route) {
  Table table;
  table.add({"stop", "cell", "origin"});
  for (const Stop& stop : route) {
    const Vec at = stop.position.origin;
    table.add({std::string(stop.kind) + (stop.door ? " with door" : ""), to_hex(stop.position.cell),
               formatted("{:.2f} {:.2f} {:.2f}", at.x, at.y, at.z)});
  }
  table.print();
}

void print_allocations(const SoakResult& result) {
  Table table("lrrr");
  table.add({"mover", "steady resolves", "allocations: " + result.reference, result.candidate});
  for (std::size_t i = 0; i < result.steady.size(); ++i) {
    const auto& [resolves, allocations] = result.steady[i];
    table.add({std::string(name_of(static_cast<MoverClass>(i))), with_commas(resolves), with_commas(allocations[0]),
               with_commas(allocations[1])});
  }
  table.print();
}

std::string all_counted(std::initializer_list<std::pair<std::uint64_t, std::string_view>> counts) {
  std::string text;
  for (const auto& [count, noun] : counts) text += (text.empty() ? "" : ", ") + counted(count, noun);
  return text;
}

void print_counts(const SoakResult& result) {
  const PlayEvents& play = result.play;
  const StreamingEvents& streaming = result.streaming;
  Table table;
  table.add({"play", all_counted({{play.teleports, "teleport"},
                                  {play.thresholds, "threshold"},
                                  {play.seams, "seam"},
                                  {play.jumps, "jump"},
                                  {play.projectile_hits, "projectile hit"},
                                  {play.camera_hits, "camera hit"}})});
  table.add({"doors", formatted("{} blocked, {} let through", counted(play.door_blocks, "move"),
                                with_commas(play.door_passes))});
  table.add({"streaming", all_counted({{streaming.loads, "load"},
                                       {streaming.demotions, "demotion"},
                                       {streaming.rehydrations, "rehydration"},
                                       {streaming.removals, "removal"},
                                       {streaming.cancellations, "cancellation"},
                                       {streaming.resets, "reset"}})});
  table.add(
      {"retained", formatted("{}, in {} of the {} made", counted(result.retained_bytes, "byte"),
                             with_commas(result.retained_landblocks), counted(result.landblocks_made, "landblock"))});
  if (result.leaked_bytes) table.add({"leaked", formatted("{} bytes of the heap", *result.leaked_bytes)});
  table.add({"shadow", all_counted({{result.shadow.samples, "sample"},
                                    {result.shadow.mismatches, "mismatch"},
                                    {result.shadow.faults, "fault"}})});
  table.print();
}

void print_soak(const SoakResult& result, const std::vector<std::string>& findings) {
  print_route(result.route);
  print_line();
  print_allocations(result);
  print_line();
  print_counts(result);
  print_line();
  for (const std::string& finding : findings) print_line(finding);
  std::string verdict = result.interrupted ? "interrupted" : "";
  for (const std::string& failure : result.failures()) verdict += (verdict.empty() ? "failed: " : "; ") + failure;
  print_line(formatted("{} against {}, {} in {:.1f} s: {}", result.candidate, result.reference,
                       counted(result.laps, "lap"), result.seconds, verdict.empty() ? "passed" : verdict));
}

class Soak : public Command {
 public:
  void declare(Options& options) override {
    common_.declare_world(options);
    common_.declare_package(options);
    options.text("--candidate", "I", candidate_, "flat or fault:NAME, under the original rules unless @RULES follows");
    options.number("--laps", "N", options_.laps, "how often to go round the nine stops", 1);
    options.number("--seed", "S", options_.seed, "varies the play and the streaming, but not the route");
    options.text("--out", "DIR", out_, "where the artifacts of the first mismatches go");
    common_.declare_json(options);
  }

  Exit run() override {
    const auto candidate =
        *built_in(candidate_.find('@') == std::string::npos ? candidate_ + "@original" : candidate_)->built_in();
    if (candidate.storage == "graph") throw Error("soak holds flat against graph, so graph cannot be the candidate");
    Progress progress;
    std::vector<ShadowArtifact> artifacts;  // Written afterwards, since shadow mode swallows a sink's errors.
    options_.sink = [&](const ShadowArtifact& artifact) { artifacts.push_back(artifact); };
    options_.stop = &catch_interruptions();
    options_.progress = [&](std::uint64_t laps) {
      progress.update(static_cast<double>(laps) / static_cast<double>(options_.laps), counted(laps, "lap"));
    };
    const OpenWorld world = common_.open_world();
    reports::clear_shadow_folder(path_from_utf8(out_));
    const SoakResult result = soak(candidate, world, options_);
    progress.clear();

    const std::vector<std::string> findings = save(artifacts);
    if (common_.json) {
      JsonWriter out(JsonLayout::indented);
      write_soak(out, result);
      print_line(out.text());
    } else {
      print_soak(result, findings);
    }
    if (result.interrupted) return Exit::interrupted;
    return result.failures().empty() ? Exit::same : Exit::mismatch;
  }

 private:
  /// Gives a line for each.
  [[nodiscard]] std::vector<std::string> save(const std::vector<ShadowArtifact>& artifacts) const {
    std::vector<std::string> lines;
    for (const ShadowArtifact& artifact : artifacts) {
      const std::filesystem::path file = path_from_utf8(out_) / (artifact.id + ".json");
      write_file_atomically(file, artifact.json);
      lines.push_back(formatted("{}: {}", to_utf8(file), artifact.summary));
    }
    return lines;
  }

  Common common_;
  std::string candidate_ = "flat";
  std::string out_ = "samestep-soak";
  SoakOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_soak() { return std::make_unique<Soak>(); }

}  // namespace samestep::cli
