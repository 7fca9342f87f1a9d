#include "cli/mismatches.hpp"

#include <algorithm>

#include "cli/common.hpp"
#include "cli/output.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "reports/folder.hpp"
#include "reports/leads.hpp"
#include "reports/summary_file.hpp"
#include "world/format.hpp"
#include "world/listing.hpp"

namespace samestep::cli {
namespace {

constexpr std::size_t kGroupsInFull = 5;
constexpr std::size_t kGroupsListed = 25;
constexpr std::size_t kFieldsOfAGroup = 4;
constexpr std::size_t kLinesOfDetails = 12;
constexpr std::size_t kNamesListed = 12;

std::string some_of(const std::vector<std::string>& names) {
  return listed(names.size(), kNamesListed, [&](std::size_t i) { return names[i]; });
}

void print_differences(const MismatchView& view, const std::vector<Difference>& differences, std::size_t most,
                       std::string_view indent) {
  // Decisions come before rounding when there is no room for both.
  std::vector<Difference> shown = differences;
  if (shown.size() > most) std::stable_partition(shown.begin(), shown.end(), std::not_fn(is_rounding));
  shown.resize(std::min(shown.size(), most));
  Table table;
  for (const Difference& difference : shown) {
    std::vector<std::string> row =
        columns_of(difference, label_for(view.reference, "reference"), label_for(view.candidate, "candidate"));
    for (std::string& column : row) column = printable(column);
    table.add(std::move(row));
  }
  table.print(indent);
  if (differences.size() > most)
    print_line(formatted("{}and {}", indent, counted(differences.size() - most, "more field")));
}

void print_lapse(std::string_view role, const Lapse& lapse) {
  if (lapse.missing.size() > 1) print_line(printable(formatted("  the {} left out {}", role, some_of(lapse.missing))));
  if (!lapse.earlier.empty()) print_line("  it shows after " + counted(lapse.earlier.size(), "earlier case"));
  std::vector<std::string_view> lines;
  for (std::string_view rest = lapse.details; !rest.empty();) {
    const std::size_t end = std::min(rest.find('\n'), rest.size());
    lines.push_back(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  // The first line says what happened; of a standard error that follows it, the end matters.
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i == 0 || i + kLinesOfDetails >= lines.size()) print_line(formatted("  {} | {}", role, printable(lines[i])));
  }
}

void print_group(const Group& group, const Artifact& artifact, const std::filesystem::path& folder) {
  const std::string like_it = group.count == 1 ? "" : formatted(" ({} like it)", counted(group.count, "case"));
  print_line(formatted("mismatch in {}{}{}{}", artifact.cause.op, like_it,
                       artifact.shrunk_to.empty() ? "" : ", shrunk to ", printable(artifact.shrunk_to)));
  Explanation brief = artifact.explanation;
  brief.looks_like.resize(
      std::min<std::size_t>(brief.looks_like.size(), 1));  // The likenesses are summed up at the end.
  print_mismatch({artifact.mismatch, artifact.cause, brief, artifact.reference, artifact.candidate}, kFieldsOfAGroup);
  for (const std::string& sentence : artifact.notes) print_line("  " + printable(sentence));
  print_line("  replay: " + printable(reports::replay_command(artifact, folder / reports::artifact_path(artifact.id))));
  print_line();
}

/// In full, the leading group of each of the first few ops. Then every group on a line.
void print_groups(const SweepResult& result, const std::filesystem::path& folder, std::string_view the_rest) {
  const std::vector<Cause> causes = result.summary.causes_in_order();
  std::vector<std::string> ops_shown;
  Table table("r");
  table.add({"cases", "op", "group", "artifact"});
  for (std::size_t i = 0; i < causes.size(); ++i) {
    const Cause& cause = causes[i];
    const Group& group = result.summary.groups.at(cause);
    const std::vector<const Artifact*> artifacts = result.artifacts_of(cause);
    const bool is_new_op = std::find(ops_shown.begin(), ops_shown.end(), cause.op) == ops_shown.end();
    if (!artifacts.empty() && ops_shown.size() < kGroupsInFull && (is_new_op || causes.size() <= kGroupsInFull)) {
      print_group(group, *artifacts.front(), folder);
      ops_shown.push_back(cause.op);
    }
    const std::string artifact = artifacts.empty() ? "" : artifacts.front()->id + ".json";
    if (i < kGroupsListed) {
      table.add({with_commas(group.count), cause.op, printable(describe(cause)), group.known ? "(known)" : artifact});
    }
  }
  if (ops_shown.size() == causes.size()) return;
  table.print();
  if (causes.size() > kGroupsListed) {
    print_line(formatted("and {}{}", counted(causes.size() - kGroupsListed, "more group"), the_rest));
  }
  print_line();
}

void print_rules(const Summary& summary) {
  const auto rules = reports::commonest_first(reports::rules_behind(summary));
  if (rules.empty()) return;
  Table table("r");
  table.add({"cases", "rule behind them"});
  for (const auto& [rule, count] : rules) table.add({with_commas(count), printable(rule)});
  table.print();
  print_line();
}

void print_ops(const Summary& summary) {
  constexpr std::size_t kOutcomesWidth = 72;
  Table table("lrr");
  table.add({"op", "cases", "mismatches", "outcomes"});
  for (const OpTally& tally : summary.ops) {
    std::vector<std::string> row{std::string(tally.op->name), with_commas(tally.cases), with_commas(tally.mismatches),
                                 ""};
    for (const auto& [outcome, count] : tally.outcomes) {
      const std::string entry = formatted("{} {}", printable(outcome), with_commas(count));
      if (!row.back().empty() && row.back().size() + entry.size() > kOutcomesWidth) {
        row.back() += ",";
        table.add(std::exchange(row, {"", "", "", ""}));
      }
      row.back() += (row.back().empty() ? "" : ", ") + entry;
    }
    table.add(std::move(row));
  }
  table.print();
  print_line();
}

void print_verdict(const Summary& summary, const std::filesystem::path& folder) {
  const SweepIdentity& identity = summary.identity;
  const std::string shard =
      summary.shard.count > 1 ? formatted(", shard {}/{}", summary.shard.index, summary.shard.count) : "";
  print_line(printable(formatted("{} against {} on {}, seed {}{}", identity.candidate, identity.reference,
                                 summary.world, identity.seed, shard)));
  const auto rate = static_cast<std::uint64_t>(static_cast<double>(summary.cases()) / std::max(summary.seconds, 1e-3));
  print_line(formatted("loaded in {:.1f} s, compared in {:.1f} s ({} a second), digest {}, report in {}",
                       summary.loading_seconds, summary.seconds, with_commas(rate), summary.digest(), to_utf8(folder)));
  std::string verdict = summary.ending == Ending::interrupted   ? "interrupted: "
                        : summary.ending == Ending::failed_fast ? "stopped early: "
                                                                : "";
  verdict += formatted("{}, {}", counted(summary.cases(), "case"), counted(summary.mismatches(), "mismatch"));
  if (summary.mismatches() > 0) {
    std::uint64_t rounding = 0;
    for (const auto& [cause, group] : summary.groups) rounding += cause.nature == Nature::rounding ? group.count : 0;
    if (rounding > 0) verdict += formatted(" ({} by rounding only)", with_commas(rounding));
    verdict += formatted(" in {}", counted(summary.groups.size(), "group"));
    const std::uint64_t known = summary.mismatches() - summary.new_mismatches();
    if (known > 0)
      verdict += formatted("; {} known, {} new", with_commas(known), with_commas(summary.new_mismatches()));
  }
  if (summary.skipped() > 0) verdict += formatted("; {} skipped", with_commas(summary.skipped()));
  if (const auto ops = reports::ops_given_up(summary); !ops.empty()) verdict += "; given up: " + some_of(ops);
  print_line(verdict);
}

}  // namespace

void print_not_compared(const Comparison& comparison, const std::vector<const Op*>& ops) {
  std::vector<std::string> fields;
  const bool is_narrow = comparison.scope() != Scope::all;
  for (const Op* op : ops) {
    for (std::string field : comparison.left_out(*op)) {
      if (is_narrow && field.starts_with("path.")) field = "path but for its positions";
      if (std::find(fields.begin(), fields.end(), field) == fields.end()) fields.push_back(std::move(field));
    }
  }
  if (!fields.empty()) print_line("not compared: " + some_of(fields));
  if (is_narrow) print_line("not compared: values whose valid flag is off, and the order of cell lists");
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(shown.begin(), shown.end(), [](char c) { return (c >= 0 && c < ' ') || c == '\x7F'; }, ' ');
  return shown;
}

void print_mismatch(const MismatchView& view, std::size_t most_fields) {
  const Explanation& explanation = view.explanation;
  if (explanation.differences.empty()) print_line("  " + printable(describe(view.cause)));
  if (view.mismatch.reference.lapse) print_lapse("reference", *view.mismatch.reference.lapse);
  if (view.mismatch.candidate.lapse) print_lapse("candidate", *view.mismatch.candidate.lapse);
  if (!view.cause.rule.empty()) print_line("  rule behind it: " + printable(view.cause.rule));
  if (!explanation.course.empty()) print_line("  " + printable(explanation.course));
  if (!explanation.place.empty()) print_line("  first differs in " + printable(explanation.place));
  print_differences(view, explanation.differences, most_fields, "  ");
  for (const std::string& look : explanation.looks_like) print_line("  looks like " + printable(look));
  if (!explanation.lowest) return;
  print_line(formatted("  lowest op that differs: {}", explanation.lowest->op->name));
  print_differences(view, explanation.lowest->differences, most_fields, "    ");
  print_line("    looks like " + printable(explanation.lowest->looks_like));
}

void print_gaps(const Summary& summary) {
  std::map<Omission, std::vector<std::string>> omitted;
  for (const OmittedOp& each : summary.omitted) omitted[each.why].emplace_back(each.op->name);
  for (const auto& [why, names] : omitted) {
    const std::string which =
        why == Omission::same_code && names.size() > kNamesListed ? counted(names.size(), "op") : some_of(names);
    print_line(formatted("left out, as {}: {}", describe(why), which));
  }
  std::vector<const Op*> ops;
  std::vector<std::string> without_cases;
  for (const OpTally& tally : summary.ops) {
    ops.push_back(tally.op);
    if (tally.cases + tally.skipped == 0) without_cases.emplace_back(tally.op->name);
    for (const auto& [reason, count] : tally.skip_reasons) {
      print_line(formatted("skipped {} of {}: {}", counted(count, "case"), tally.op->name, printable(reason)));
    }
  }
  if (!without_cases.empty()) print_line("not reached: " + some_of(without_cases));
  print_not_compared(summary.identity.comparison, ops);
}

void print_findings(const SweepResult& result, const std::filesystem::path& folder, bool has_summary) {
  print_groups(result, folder, has_summary ? " in summary.json" : "");
  print_rules(result.summary);
}

Exit print_sweep(const SweepResult& result, const std::filesystem::path& folder, bool json) {
  const Summary& summary = result.summary;
  if (json) {
    print(reports::summary_json(result));
  } else {
    if (const std::string_view advice = reports::what_to_mend_first(summary); !advice.empty()) {
      print_line(formatted("{}\n", advice));
    }
    print_findings(result, folder, true);
    print_ops(summary);
    print_gaps(summary);
    print_verdict(summary, folder);
    for (const auto& [likeness, count] : reports::shared_likenesses(result.artifacts)) {
      print_line(formatted("{} of {} examples look like {}", count, result.artifacts.size(), printable(likeness)));
    }
  }
  if (summary.ending == Ending::interrupted) return Exit::interrupted;
  if (summary.cases() == 0) throw Error("no case was compared");
  return summary.new_mismatches() == 0 && reports::ops_given_up(summary).empty() ? Exit::same : Exit::mismatch;
}

}  // namespace samestep::cli
