#include "cli/sweep.hpp"

#include "cli/common.hpp"
#include "cli/comparison_options.hpp"
#include "cli/mismatches.hpp"
#include "cli/output.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "reports/folder.hpp"
#include "world/format.hpp"

namespace samestep::cli {
namespace {

std::string status_of(const SweepProgress& progress) {
  if (progress.phase == SweepProgress::Phase::loading) return "loading";
  const std::string mismatches = counted(progress.mismatches, "mismatch");
  if (progress.phase == SweepProgress::Phase::explaining) return "shrinking examples of " + mismatches;
  return formatted("{}, {}", counted(progress.cases, "case"), mismatches);
}

class SweepCommand : public Command {
 public:
  explicit SweepCommand(SweepVariant variant) : variant_(std::move(variant)), out_(variant_.default_out) {}

  void declare(Options& options) override {
    options.number("--cases", "N", cases_, "how many, over all ops and shards", 1, kMaxCases).shown_default =
        "1,000,000";
    options.seconds("--for", options_.seconds, "compare for this long instead");
    options.number("--seed", "S", options_.seed, "another seed gives other cases");
    options.number("--threads", "T", threads_, "how many to use", 1, SweepOptions::kMaxThreads).shown_default =
        "all cores";
    const auto take_shard = [this](const std::string& text) { options_.shard = parse_shard(text); };
    options.custom("--shard", "K/N", take_shard, "run only part K of N, counting from 1; `merge` joins them");
    options.flag("--fail-fast", options_.fail_fast, "stop at the first block of cases with a new mismatch");
    options.text("--out", "DIR", out_, "where the report goes");
    common_.declare_world(options);
    common_.declare_package(options);
    common_.declare_landblocks(options);
    common_.declare_reference(options);
    common_.declare_candidate(options);
    common_.declare_ops(options);
    comparison_.declare(options);
    options.texts("--known", "DIR", known_, "artifacts whose groups are accepted for now");
    options.flag("--explain", explain_, "name the rules that remove each mismatch to within a millimetre");
    options.flag("--no-shrink", no_shrink_, "write artifacts as the cases were found");
    common_.declare_json(options);
  }

  Exit run() override {
    if (cases_ != 0 && options_.seconds > 0) throw Error("give --cases or --for, not both");
    if (cases_ != 0) options_.cases = cases_;
    if (no_shrink_) options_.shrink.seconds = 0;
    options_.threads = static_cast<std::size_t>(threads_);
    options_.ops = common_.chosen_ops();
    options_.landblocks = common_.landblocks;
    options_.pair = {common_.open_reference(), common_.open_candidate(), comparison_.chosen().value_or(Comparison()),
                     explain_};
    if (variant_.prepare) variant_.prepare(options_);
    const OpenWorld world = common_.open_world();
    const std::filesystem::path out = path_from_utf8(out_);
    const reports::ReportFolder folder(out);
    read_known(folder);

    const SweepResult result = run_with_progress(world, folder);
    const Exit status = variant_.conclude(result, folder, out, common_.json);
    return was_interrupted() ? Exit::interrupted : status;
  }

 private:
  void read_known(const reports::ReportFolder& folder) {
    for (const std::string& name : known_) {
      if (folder.would_clear(path_from_utf8(name))) {
        throw Error(name +
                    ": the next report would replace these artifacts: copy them elsewhere, or choose another --out");
      }
      const std::vector<Cause> causes = read_known_causes(path_from_utf8(name));
      if (causes.empty()) note(name + " holds no artifact, so it accepts no group");
      options_.known.insert(options_.known.end(), causes.begin(), causes.end());
    }
  }

  SweepResult run_with_progress(const OpenWorld& world, const reports::ReportFolder& folder) {
    Progress bar;
    bool has_begun = false;
    options_.stop = [&stop = catch_interruptions()] { return stop.load(); };
    options_.progress = [&](const SweepProgress& progress) {
      const bool is_loading = progress.phase == SweepProgress::Phase::loading;
      // Not sooner, so that a mistyped command does not cost the earlier report.
      if (!is_loading && !std::exchange(has_begun, true)) folder.clear();
      bar.update(is_loading ? -1 : progress.fraction, status_of(progress));
    };
    return sweep(world, options_);
  }

  SweepVariant variant_;
  Common common_;
  ComparisonOptions comparison_;
  SweepOptions options_;
  std::uint64_t cases_ = 0;
  std::uint64_t threads_ = 0;
  std::string out_;
  std::vector<std::string> known_;
  bool explain_ = false;
  bool no_shrink_ = false;
};

}  // namespace

std::unique_ptr<Command> make_sweep_variant(SweepVariant variant) {
  return std::make_unique<SweepCommand>(std::move(variant));
}

std::unique_ptr<Command> make_sweep() {
  const auto conclude = [](const SweepResult& result, const reports::ReportFolder& folder,
                           const std::filesystem::path& out, bool json) {
    folder.write(result);
    return print_sweep(result, out, json);
  };
  return make_sweep_variant({.default_out = "samestep-report", .conclude = conclude});
}

}  // namespace samestep::cli
