/// `replay` and `shrink`, which both start by running one stored case again.

#include "harness/artifacts/replay.hpp"

#include <algorithm>

#include "cli/capture.hpp"
#include "cli/common.hpp"
#include "cli/comparison_options.hpp"
#include "cli/mismatches.hpp"
#include "cli/output.hpp"
#include "harness/artifacts/members.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "reports/folder.hpp"
#include "world/dumps/capture.hpp"
#include "world/format.hpp"
#include "world/overwrite.hpp"

namespace samestep::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kStepsBefore = 6;
constexpr std::size_t kStepsAfter = 2;

class StoredCaseOptions {
 public:
  void declare(Options& options) {
    options.text("FILE", {}, file_, "an artifact, a fixture, a file of cases or, to replay, an OpenAC capture")
        .required();
    options.text("--id", "ID", id_, "which case, if the file has several; in a capture, which tick");
    options.text("--world", "W", common_.world, "run it here instead of in the file's own world or the town");
    common_.declare_package(options);
    common_.reference.clear();
    common_.candidate.clear();
    common_.declare_reference(options);
    common_.declare_candidate(options);
    comparison_.declare(options);
    options.flag("--explain", explain_, "name the rules that remove the mismatch to within a millimetre");
    common_.declare_json(options);
  }

  [[nodiscard]] fs::path file() const { return path_from_utf8(file_); }
  [[nodiscard]] bool json() const { return common_.json; }

  [[nodiscard]] Exit run_capture(bool trace) const { return replay_capture(file(), common_, id_, trace); }

  [[nodiscard]] Replay run() const {
    if (world::is_capture_file(file()))
      throw Error(file_ + ": a capture has no bits to shrink or save: just replay it");
    ReplayOptions options{.file = file(), .id = id_, .comparison = comparison_.chosen(), .try_rules = explain_};
    if (!common_.world.empty() || !common_.package.empty()) options.world = common_.open_world();
    if (!common_.reference.empty()) options.reference = common_.open_reference();
    if (!common_.candidate.empty()) options.candidate = common_.open_candidate();
    return replay(options);
  }

 private:
  Common common_;
  ComparisonOptions comparison_;
  std::string file_;
  std::string id_;
  bool explain_ = false;
};

void write_new_file(const fs::path& file, std::string_view text) {
  std::error_code shows_in_writing;
  if (file.has_parent_path()) fs::create_directories(file.parent_path(), shows_in_writing);
  write_file_atomically(file, text);
}

void add_step(Table& table, const std::string& side, const TraceLine& line) {
  constexpr int kDeepest = 20;
  const std::string call = std::string(static_cast<std::size_t>(std::min(line.depth, kDeepest)), ' ') + line.name;
  const Vec at = line.origin;
  table.add({side, printable(line.subject == "-" ? call : call + " " + line.subject), printable(line.result),
             formatted("{} {} {} {}", to_hex(line.cell), shortest_decimal(at.x), shortest_decimal(at.y),
                       shortest_decimal(at.z)),
             printable(line.detail)});
}

/// The common steps, then each side's own. Unless `in_full`, only those around the parting.
void print_steps(const Replay& replay, bool in_full) {
  const Traces& traces = replay.explanation.traces;
  if (!traces.parting() && !in_full) return;
  if (traces.reference.empty() && traces.candidate.empty()) {
    return print_line("\nno steps to show: the op makes no traced calls, or a side gives no traces");
  }
  const std::size_t parting = traces.parting().value_or(traces.reference.size());
  const std::size_t first = in_full ? 0 : std::max(parting, kStepsBefore) - kStepsBefore;
  const std::size_t passed_over = replay.explanation.lines_before + first;
  print_line(formatted("\nsteps, each listed as it returns{}",
                       passed_over == 0 ? ":" : formatted(", after {} in common:", with_commas(passed_over))));
  Table table;
  for (std::size_t i = first; i < parting; ++i) add_step(table, "both", traces.reference[i]);
  const auto add_own = [&](const Trace& trace, const std::string& label) {
    const std::size_t end = in_full ? trace.size() : std::min(trace.size(), parting + kStepsAfter);
    for (std::size_t i = parting; i < end; ++i) add_step(table, printable(label), trace[i]);
  };
  add_own(traces.reference, label_for(replay.pair.reference->name(), "reference"));
  add_own(traces.candidate, label_for(replay.pair.candidate->name(), "candidate"));
  table.print("  ");
}

void print_replay(const Replay& replay, bool in_full) {
  const AnsweredCase& answered = replay.answered;
  const std::string reference = replay.pair.reference->name();
  const std::string candidate = replay.pair.candidate->name();
  const std::string what = printable(formatted("{}{}{}: {} against {}", answered.op->name,
                                               replay.id.empty() ? "" : ", case ", replay.id, candidate, reference));
  if (replay.verdict == Verdict::mismatch) {
    print_line("mismatch in " + what);
    print_mismatch({answered, replay.cause, replay.explanation, reference, candidate}, Explanation::kMaxDifferences);
  } else {
    print_line((replay.verdict == Verdict::same ? "the same in " : "skipped in ") + what);
    if (const auto& lapse = answered.reference.lapse) {
      print_line("  " + printable(lapse->details.empty() ? lapse->cause : "refused: " + lapse->details));
    } else if (answered.op->outcome != nullptr) {
      const std::string_view outcome = answered.op->outcome(answered.input.get(), answered.reference.output.get());
      if (!outcome.empty()) print_line(formatted("  outcome: {}", outcome));
    }
  }
  print_not_compared(replay.pair.comparison, {answered.op});
  print_steps(replay, in_full);
}

void print_json(const Replay& replay) {
  const bool differs = replay.verdict == Verdict::mismatch;
  JsonWriter out(JsonLayout::indented);
  out.begin_object().key("format").string("samestep-replay").key("version").integer(1);
  out.key("id").string(replay.id).key("op").string(replay.answered.op->name);
  out.key("reference").string(replay.pair.reference->name()).key("candidate").string(replay.pair.candidate->name());
  out.key("cases").integer(replay.verdict == Verdict::skipped ? 0 : 1).key("mismatches").integer(differs ? 1 : 0);
  out.key("ran_both").boolean(replay.ran_both);
  if (differs) {
    write_cause(out.key("group").begin_object(JsonLayout::one_line), replay.cause);
    out.end_object();
  }
  write_strings(out.key("notes"), replay.notes);
  write_findings(out, replay.explanation);
  write_evidence(out, replay.explanation);
  print_line(out.end_object().text());
}

class ReplayCommand : public Command {
 public:
  void declare(Options& options) override {
    stored_.declare(options);
    options.flag("--trace", trace_, "show every step, not only those around the parting");
    options.text("--save", "FILE", save_, "write the case and the reference's output as a regression fixture");
  }

  Exit run() override {
    if (save_.empty() && world::is_capture_file(stored_.file())) return stored_.run_capture(trace_);
    const Replay result = stored_.run();
    if (!save_.empty()) save(result);
    for (const std::string& sentence : result.notes) note(printable(sentence));
    stored_.json() ? print_json(result) : print_replay(result, trace_);
    if (result.verdict == Verdict::skipped) {
      const Reply& skipper = result.answered.candidate.lapsed(Lapse::Kind::skipped) ? result.answered.candidate
                                                                                    : result.answered.reference;
      throw Error("nothing was compared, as the case was skipped: " + printable(skipper.lapse->cause));
    }
    return result.verdict == Verdict::same ? Exit::same : Exit::mismatch;
  }

 private:
  void save(const Replay& result) const {
    const fs::path file = path_from_utf8(save_);
    std::error_code absent;
    if (fs::equivalent(file, stored_.file(), absent)) throw Error(save_ + ": a fixture needs a file of its own");
    world::refuse_to_overwrite(result.world.source().info(), file);
    write_new_file(file, fixture_json(result, to_utf8(file.stem())));
    note(formatted("Saved {}, which `samestep verify` runs.", save_));
    const bool is_noted = std::find(result.notes.begin(), result.notes.end(), kGameGeometryNote) != result.notes.end();
    if (result.world.source().info().provenance.game_geometry && !is_noted) note(kGameGeometryNote);
  }

  StoredCaseOptions stored_;
  std::string save_;
  bool trace_ = false;
};

class ShrinkCommand : public Command {
 public:
  void declare(Options& options) override {
    stored_.declare(options);
    options.text("-o,--out,--output", "FILE", output_, "where the artifact goes").shown_default = "NAME.shrunk.json";
    options.seconds("--for", limits_.seconds, "how long to go on at most");
  }

  Exit run() override {
    const fs::path file = output_.empty() ? stored_.file().replace_extension(".shrunk.json") : path_from_utf8(output_);
    const Replay before = stored_.run();
    if (file != stored_.file()) world::refuse_to_overwrite(before.world.source().info(), file);
    if (before.verdict == Verdict::same) {
      note("The two sides agree on this case, so there is nothing to shrink.");
      stored_.json() ? print_json(before) : print_replay(before, false);
      return Exit::same;
    }
    limits_.stop = [&stop = catch_interruptions()] { return stop.load(); };
    const Artifact artifact = shrink(before, limits_);
    const std::string text = to_json(artifact);
    write_new_file(file, text);
    for (const std::string& sentence : artifact.notes) note(sentence);
    if (stored_.json()) {
      print(text);
    } else {
      print_line(formatted("mismatch in {}{}{}", artifact.cause.op, artifact.shrunk_to.empty() ? "" : ", shrunk to ",
                           artifact.shrunk_to));
      print_mismatch({artifact.mismatch, artifact.cause, artifact.explanation, artifact.reference, artifact.candidate},
                     Explanation::kMaxDifferences);
      print_line("  replay: " + reports::replay_command(artifact, file));
    }
    return was_interrupted() ? Exit::interrupted : Exit::mismatch;
  }

 private:
  StoredCaseOptions stored_;
  std::string output_;
  ShrinkLimits limits_{.input_steps = 30'000, .world_steps = 10'000, .seconds = 60};
};

}  // namespace

std::unique_ptr<Command> make_replay() { return std::make_unique<ReplayCommand>(); }
std::unique_ptr<Command> make_shrink() { return std::make_unique<ShrinkCommand>(); }

}  // namespace samestep::cli
