#include "reports/junit.hpp"

#include "reports/folder.hpp"
#include "reports/summary_file.hpp"
#include "reports/text.hpp"
#include "world/format.hpp"

namespace samestep::reports {
namespace {

class Suite {
 public:
  Suite(const SweepResult& result, const std::filesystem::path& folder)
      : result_(result), summary_(result.summary), folder_(folder), causes_(summary_.causes_in_order()) {}

  std::string xml() {
    for (const OpTally& tally : summary_.ops) add_op(tally);
    for (const auto& [op, why] : summary_.omitted) {
      if (why != Omission::same_code) add_skipped(*op, describe(why));
    }
    const std::string trouble = trouble_of_run();
    const int errors = trouble.empty() ? 0 : 1;
    if (errors != 0) add("sweep", "run", formatted(R"(<error message="{}"/>)", trouble));
    const std::string counts =
        formatted(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", tests_, failures_, errors, summary_.seconds);
    const std::string name = formatted("{} against {}", summary_.identity.candidate, summary_.identity.reference);
    return formatted(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"samestep\" {0}>\n"
        "  <testsuite name=\"{1}\" {0} skipped=\"{2}\">\n{3}  </testsuite>\n</testsuites>\n",
        counts, escaped(name), skipped_, cases_);
  }

 private:
  /// Why the run fails whatever its mismatches are. Empty if it does not.
  [[nodiscard]] std::string trouble_of_run() const {
    if (summary_.ending == Ending::interrupted) return "interrupted";
    if (summary_.cases() == 0) return "nothing was compared";
    std::string trouble;
    for (const std::string& op : ops_given_up(summary_)) trouble += (trouble.empty() ? "given up: " : ", ") + op;
    return trouble;
  }

  void add(std::string_view kind, std::string_view name, const std::string& content) {
    ++tests_;
    cases_ += formatted("    <testcase classname=\"samestep.{}\" name=\"{}\">{}</testcase>\n", kind, name, content);
  }

  void add_skipped(const Op& op, std::string_view why) {
    ++skipped_;
    add(name_of(op.layer), op.name, formatted(R"(<skipped message="{}"/>)", why));
  }

  void add_op(const OpTally& tally) {
    const Op& op = *tally.op;
    if (tally.cases == 0) return add_skipped(op, "no case was compared");
    std::uint64_t fresh = tally.mismatches;
    std::string groups;
    for (const Cause& cause : causes_) {
      if (cause.op != op.name) continue;
      const Group& group = summary_.groups.at(cause);
      if (group.known) fresh -= group.count;
      groups += formatted("{} x {}{}\n", group.count, describe(cause), group.known ? " (known)" : "");
      for (const Artifact* artifact : result_.artifacts_of(cause)) {
        groups += formatted("  {}\n", replay_command(*artifact, folder_ / artifact_path(artifact->id)));
      }
    }
    if (fresh == 0) {
      return add(name_of(op.layer), op.name,
                 formatted("<system-out>{} cases\n{}</system-out>", tally.cases, escaped(groups)));
    }
    ++failures_;
    add(name_of(op.layer), op.name,
        formatted(R"(<failure type="mismatch" message="{} of {} cases differ">{}</failure>)", tally.mismatches,
                  tally.cases, escaped(groups)));
  }

  const SweepResult& result_;
  const Summary& summary_;
  const std::filesystem::path& folder_;
  std::vector<Cause> causes_;
  std::string cases_;
  int tests_ = 0;
  int failures_ = 0;
  int skipped_ = 0;
};

}  // namespace

std::string junit_xml(const SweepResult& result, const std::filesystem::path& folder) {
  return Suite(result, folder).xml();
}

}  // namespace samestep::reports
