#include "harness/cases/verify.hpp"

#include "cli/common.hpp"
#include "cli/comparison_options.hpp"
#include "cli/mismatches.hpp"
#include "cli/output.hpp"
#include "harness/cases/recorded_traces.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep::cli {
namespace {

void print_mismatch(const RecordedMismatch& mismatch) {
  constexpr std::size_t kMostFields = 12;
  print_line(formatted("mismatch in {}: {} ({})", mismatch.op, mismatch.id.empty() ? "a case" : printable(mismatch.id),
                       mismatch.place));
  if (!mismatch.problem.empty()) print_line("  " + mismatch.problem);
  Table table;
  for (std::size_t i = 0; i < std::min(mismatch.differences.size(), kMostFields); ++i) {
    const Difference& difference = mismatch.differences[i];
    if (mismatch.op == kTraceOp) {
      table.add({difference.path, "recorded", difference.a});
      table.add({"", "candidate", difference.b});
    } else {
      table.add(columns_of(difference, "recorded", "candidate"));
    }
  }
  table.print("  ");
  if (mismatch.differences.size() > kMostFields) {
    print_line("  and " + counted(mismatch.differences.size() - kMostFields, "more field"));
  }
  print_line();
}

void print_verification(const Verification& verification, const std::string& candidate, const Comparison& comparison) {
  for (const RecordedMismatch& mismatch : verification.first_mismatches) print_mismatch(mismatch);
  constexpr std::size_t kOutcomesWidth = 64;
  Table table("lrr");
  table.add({"op", "cases", "mismatches", "outcomes"});
  std::vector<const Op*> ops;
  for (const VerifiedOp& op : verification.ops) {
    if (op.name != kTraceOp) ops.push_back(&op_named(op.name));
    std::string outcomes;
    for (const auto& [name, count] : op.outcomes) {
      if (outcomes.size() + name.size() > kOutcomesWidth) {
        outcomes += ", ...";
        break;
      }
      outcomes += formatted("{}{} {}", outcomes.empty() ? "" : ", ", name, count);
    }
    table.add({op.name, with_commas(op.cases), with_commas(op.mismatches), outcomes});
  }
  if (!verification.ops.empty()) table.print();
  print_line();
  print_not_compared(comparison, ops);
  if (verification.left_out != 0)
    print_line(counted(verification.left_out, "case") + " left out by --ops or --skip-tag");
  for (const auto& [reason, count] : verification.skipped) {
    print_line(formatted("{} skipped by the candidate: {}", counted(count, "case"), reason));
  }
  print_line(formatted("{}{}: {}, {} in {:.1f} s, digest {:016x}", verification.interrupted ? "interrupted; " : "",
                       candidate, counted(verification.cases, "recorded case"),
                       counted(verification.mismatches, "mismatch"), verification.seconds, verification.digest));
}

class Verify : public Command {
 public:
  void declare(Options& options) override {
    options.texts("FILE", {}, files_, "a file of cases, one on each line; a single case; or a folder of such files")
        .required();
    common_.declare_world(options);
    common_.declare_candidate(options);
    common_.declare_ops(options);
    const auto take_tags = [this](const std::string& text) {
      for (std::string& tag : split_list(text)) options_.skip_tags.push_back(std::move(tag));
    };
    options.custom("--skip-tag", "TAG", take_tags, "leave out the cases with this tag").repeats = true;
    comparison_.declare(options);
    options.number("--show", "N", shown_, "how many mismatches to explain");
    common_.declare_json(options);
  }

  Exit run() override {
    Progress progress;
    for (const std::string& file : files_) options_.paths.push_back(path_from_utf8(file));
    options_.ops = common_.ops;
    options_.comparison = comparison_.chosen().value_or(Comparison{});
    options_.most_mismatches_kept = shown_;
    options_.stop = &catch_interruptions();
    options_.progress = [&](double fraction, std::uint64_t cases) {
      progress.update(fraction, counted(cases, "case"));
    };
    const OpenWorld world = common_.open_world();
    const auto candidate = common_.open_candidate();
    const Verification verification = verify(*candidate, world, options_);
    progress.clear();

    for (const std::string& sentence : verification.notes) note(sentence);
    if (common_.json) {
      JsonWriter out(JsonLayout::indented);
      write_verification(out, verification);
      print_line(out.text());
    } else {
      print_verification(verification, candidate->name(), options_.comparison);
    }
    if (verification.interrupted) return Exit::interrupted;
    if (verification.cases == 0) throw Error("no case was compared");
    return verification.mismatches == 0 ? Exit::same : Exit::mismatch;
  }

 private:
  Common common_;
  ComparisonOptions comparison_;
  std::vector<std::string> files_;
  std::uint64_t shown_ = 5;
  VerifyOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_verify() { return std::make_unique<Verify>(); }

}  // namespace samestep::cli
