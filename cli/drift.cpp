#include <algorithm>
#include <map>

#include "cli/mismatches.hpp"
#include "cli/output.hpp"
#include "cli/sweep.hpp"
#include "harness/drift/gauge.hpp"
#include "harness/script/script.hpp"
#include "platform/error.hpp"
#include "reports/summary_file.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep::cli {
namespace {

constexpr double kDefaultWithin = 0.001;

struct Row {
  std::string_view name;
  std::uint64_t cases = 0;
  DriftTally tally;

  [[nodiscard]] std::uint64_t identical() const { return cases - tally.cases(); }

  /// A share that is not nothing never reads as nothing, nor one that is not all as all.
  [[nodiscard]] std::string share(std::uint64_t count) const {
    if (count == 0 || count == cases) return count == 0 ? "0" : "100%";
    const double percent = 100 * static_cast<double>(count) / static_cast<double>(cases);
    if (percent < 0.01 || percent > 99.99) return percent < 0.01 ? "<0.01%" : ">99.99%";
    return formatted("{:.2f}%", percent);
  }
};

std::string as_distance(double metres) {
  return metres < 1 ? formatted("{:g} mm", metres * 1000) : formatted("{:g} m", metres);
}

void print_shares(const std::vector<Row>& rows, double within) {
  Table table("lrrrrrrrr");
  table.add({"op", "cases", "identical", "within " + as_distance(within), "farther", "other decision:", "result",
             "cell", "contact"});
  for (const Row& row : rows) {
    const DriftTally& tally = row.tally;
    table.add({std::string(row.name), with_commas(row.cases), row.share(row.identical()), row.share(tally.within),
               row.share(tally.beyond), row.share(tally.decided()), with_commas(tally.count(Decision::result)),
               with_commas(tally.count(Decision::cell)), with_commas(tally.count(Decision::contact))});
  }
  table.print();
}

void print_distances(const std::vector<Row>& rows) {
  Table table("lrrrrrrrrr");
  std::vector<std::string> heading{"apart by up to"};
  for (const double band : DriftTally::kBands) heading.push_back(band == 0 ? "0" : as_distance(band));
  heading.insert(heading.end(), {"more", "farthest"});
  table.add(heading);
  for (const Row& row : rows) {
    std::vector<std::string> cells{std::string(row.name)};
    for (const std::uint64_t count : row.tally.by_band) cells.push_back(row.share(count));
    cells.push_back(formatted("{:.3f} m", row.tally.farthest));
    table.add(cells);
  }
  table.print();
}

void write_row(JsonWriter& out, const Row& row) {
  const DriftTally& tally = row.tally;
  out.key("cases").unsigned_integer(row.cases).key("identical").unsigned_integer(row.identical());
  out.key("within").unsigned_integer(tally.within).key("farther").unsigned_integer(tally.beyond);
  out.key("different").unsigned_integer(tally.decided()).key("decisions").begin_object(JsonLayout::one_line);
  out.key("result").unsigned_integer(tally.count(Decision::result));
  out.key("cell").unsigned_integer(tally.count(Decision::cell));
  out.key("contact").unsigned_integer(tally.count(Decision::contact)).end_object();
  out.key("by_distance").begin_array(JsonLayout::one_line);
  for (const std::uint64_t count : tally.by_band) out.unsigned_integer(count);
  out.end_array().key("farthest_metres").f64(tally.farthest);
}

/// The last of `rows` is their total.
std::string drift_json(const SweepResult& result, const std::vector<Row>& rows, double within) {
  const Summary& summary = result.summary;
  JsonWriter out(JsonLayout::indented);
  out.begin_object().key("format").string("samestep-drift").key("version").integer(1);
  out.key("reference").string(summary.identity.reference).key("candidate").string(summary.identity.candidate);
  out.key("seed").unsigned_integer(summary.identity.seed).key("seconds").f64(summary.seconds);
  out.key("interrupted").boolean(summary.ending == Ending::interrupted);
  out.key("within_metres").f64(within).key("distance_bands").begin_array(JsonLayout::one_line);
  for (const double band : DriftTally::kBands) out.f64(band);
  write_row(out.end_array(), rows.back());
  out.key("skipped").unsigned_integer(summary.skipped()).key("ops").begin_object();
  for (const Row& row : std::span(rows).first(rows.size() - 1)) {
    write_row(out.key(row.name).begin_object(), row);
    out.end_object();
  }
  out.end_object().key("artifacts").begin_array();
  for (const Artifact& artifact : result.artifacts) out.string(reports::artifact_path(artifact.id));
  return out.end_array().end_object().take();
}

class DriftCommand : public Command {
 public:
  void declare(Options& options) override {
    sweep_->declare(options);
    const auto take = [this](const std::string& text) { within_ = parse_distance(text); };
    options.custom("--within", "METRES", take, "how far apart two answers may end and count as close").shown_default =
        formatted("{}", kDefaultWithin);
  }

  Exit run() override { return sweep_->run(); }

 private:
  void prepare(SweepOptions& options) {
    if (options.ops.empty()) options.ops = select_ops("all");
    std::erase_if(options.ops, [](const Op* op) { return !has_position(*op); });
    if (options.ops.empty())
      throw Error("none of these ops moves anything, so there is no drift: `sweep` compares them");
    options.pair.gauge = gauge;
    options.measured = [this](const Op& op, const Gap& gap) {
      tallies_[op.name].add(gap, within_);
      total_.add(gap, within_);
    };
  }

  Exit conclude(const SweepResult& result, const reports::ReportFolder& folder, const std::filesystem::path& out,
                bool json) {
    // No summary is written: with a tolerance in it, it must never pass for that of a sweep.
    folder.write_artifacts(result);
    const Summary& summary = result.summary;
    std::vector<Row> rows;
    rows.reserve(summary.ops.size() + 1);
    for (const OpTally& op : summary.ops) rows.push_back({op.op->name, op.cases, tallies_[op.op->name]});
    rows.push_back({"all", summary.cases(), total_});
    if (json) {
      print_line(drift_json(result, rows, within_));
    } else {
      if (rows.size() == 2) rows.pop_back();  // One op is its own total.
      print_findings(result, out, false);
      print_shares(rows, within_);
      print_line();
      print_distances(rows);
      print_line();
      print_gaps(summary);
      print_line(formatted("{}{} against {}: of {}, {} in a decision, and {} more by over {}",
                           summary.ending == Ending::complete ? "" : "stopped early; ", summary.identity.candidate,
                           summary.identity.reference, counted(summary.cases(), "case"),
                           with_commas(total_.decided()) + " differ", with_commas(total_.beyond),
                           as_distance(within_)));
    }
    if (summary.ending == Ending::interrupted) return Exit::interrupted;
    if (summary.cases() == 0) throw Error("no case was compared");
    const bool is_whole = reports::ops_given_up(summary).empty();
    return summary.new_mismatches() == 0 && total_.beyond == 0 && is_whole ? Exit::same : Exit::mismatch;
  }

  double within_ = kDefaultWithin;
  std::map<std::string_view, DriftTally> tallies_;
  DriftTally total_;
  std::unique_ptr<Command> sweep_ =
      make_sweep_variant({"samestep-drift", [this](SweepOptions& options) { prepare(options); },
                          [this](const auto&... arguments) { return conclude(arguments...); }});
};

}  // namespace

std::unique_ptr<Command> make_drift() { return std::make_unique<DriftCommand>(); }

}  // namespace samestep::cli
