#include "harness/cases/record.hpp"

#include "cli/common.hpp"
#include "cli/output.hpp"
#include "harness/sweep/plan.hpp"
#include "platform/clock.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/overwrite.hpp"

namespace samestep::cli {
namespace {

class Record : public Command {
 public:
  void declare(Options& options) override {
    options.number("--cases", "N", options_.cases, "how many, over all ops", 1, kMaxCases);
    options.number("--seed", "S", options_.seed, "which cases");
    options.text("-o,--out,--output", "FILE", path_, "where to write them, instead of standard output");
    options.flag("--whole-state", whole_state_, "write every field, also those at their default or unchanged");
    common_.declare_world(options);
    common_.declare_landblocks(options);
    common_.declare_reference(options);
    common_.declare_ops(options);
    options.flag("--json", common_.json, "with -o, print one JSON object instead of text");
  }

  Exit run() override {
    const double start = steady_seconds();
    const std::atomic<bool>& interrupted = catch_interruptions();
    options_.ops = common_.chosen_ops();
    options_.landblocks = common_.landblocks;
    const OpenWorld world = common_.open_world();
    std::optional<AtomicFile> file;
    if (!path_.empty() && path_ != "-") {
      world::refuse_to_overwrite(world.source().info(), path_from_utf8(path_));
      file.emplace(path_from_utf8(path_));
    }

    Progress progress;
    CaseCodec codec(world);
    JsonWriter out;
    std::uint64_t written = 0;
    const std::uint64_t skipped = record_cases(*common_.open_reference(), world, options_, [&](const Case& each) {
      codec.write(out, each, whole_state_ ? Fields::all : Fields::changed);
      const std::string line = out.take() + "\n";
      file ? file->write(line) : print(line);
      ++written;
      if (file || !is_terminal(stdout))
        progress.update(static_cast<double>(written) / static_cast<double>(options_.cases), "recording");
      return !interrupted;
    });
    progress.clear();
    if (interrupted) {
      if (file) note("interrupted: " + path_ + " is as it was");
      return Exit::interrupted;
    }
    if (skipped != 0) note("the reference skipped " + counted(skipped, "case"));
    if (written == 0) throw Error("no case was recorded");
    if (file) {
      file->commit();
      out.begin_object().key("format").string("samestep-record").key("version").integer(1);
      out.key("path").string(path_).key("cases").unsigned_integer(written);
      out.key("skipped").unsigned_integer(skipped).key("seconds").f64(steady_seconds() - start).end_object();
      print_line(common_.json ? out.text() : formatted("wrote {} to {}", counted(written, "case"), path_));
    }
    return Exit::same;
  }

 private:
  Common common_;
  RecordOptions options_;
  std::string path_;
  bool whole_state_ = false;
};

}  // namespace

std::unique_ptr<Command> make_record() { return std::make_unique<Record>(); }

}  // namespace samestep::cli
