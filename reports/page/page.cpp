#include "reports/page/page.hpp"

#include <algorithm>
#include <set>

#include "reports/folder.hpp"
#include "reports/leads.hpp"
#include "reports/page/mismatch.hpp"
#include "reports/summary_file.hpp"
#include "reports/text.hpp"
#include "world/format.hpp"

namespace samestep::reports {
namespace {

constexpr std::string_view kStyle[] = {
#include "style.inc"
};

constexpr std::size_t kGroupsInView = 10;
constexpr std::size_t kMaxGroups = 200;
constexpr std::size_t kMaxExamples = 40;
constexpr std::size_t kMismatchesOpen = 3;
constexpr std::size_t kMaxCounts = 40;

constexpr std::string_view kBuiltTreesNote =
    "This world's trees were built by samestep and are not the game's, so ties may fall otherwise.";

void append(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

Html headline_of(const Summary& summary) {
  const std::string_view verdict = verdict_of(summary);
  const std::string cases = counted(summary.cases(), "case");
  if (verdict == "nothing") return "Nothing was compared";
  if (verdict == "same") return "The same step in " + cases;
  if (verdict == "known") return "Nothing new in " + cases;
  if (verdict == "given_up") return counted(ops_given_up(summary).size(), "op") + " given up after " + cases;
  if (verdict == "interrupted") return "Interrupted after " + cases;
  const bool some_are_known = summary.new_mismatches() != summary.mismatches();
  return counted(summary.new_mismatches(), some_are_known ? "new mismatch" : "mismatch") + " in " + cases;
}

/// "1,200 by another decision, 30 by rounding only".
std::string natures_of(const Summary& summary) {
  constexpr std::array<std::string_view, 4> kWords{"by a failure", "by a missing field", "by another decision",
                                                   "by rounding only"};
  std::array<std::uint64_t, kWords.size()> counts{};
  for (const auto& [cause, group] : summary.groups) counts[raw(cause.nature)] += group.count;
  std::string text;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) append(text, formatted("{} {}", with_commas(counts[i]), kWords[i]));
  }
  const std::uint64_t known = summary.mismatches() - summary.new_mismatches();
  return known == 0 ? text : formatted("{}; {} known", text, with_commas(known));
}

Html counts_html(const Counts& counts, std::string_view prefix = {}) {
  auto sorted = commonest_first(counts);
  sorted.resize(std::min(sorted.size(), kMaxCounts));
  Html html;
  for (const auto& [name, count] : sorted) {
    html += element("span.count", Html(prefix) + name + " " + element("span.faint", with_commas(count))) + " ";
  }
  return counts.size() > kMaxCounts ? html + formatted("and {} more", counts.size() - kMaxCounts) : html;
}

Html leads_of(const SweepResult& result) {
  Html looks;
  for (const auto& [look, count] : shared_likenesses(result.artifacts)) {
    const std::string share = formatted(" ({} of the {} examples)", count, result.artifacts.size());
    looks += element("div", element("b", look) + element("span.faint", share));
  }
  return fact("mismatches", natures_of(result.summary)) +
         fact("rules behind them", counts_html(rules_behind(result.summary))) + fact("they look like", looks);
}

Html run_facts(const Summary& summary) {
  const SweepIdentity& identity = summary.identity;
  std::string world = summary.world;
  for (const LandblockId id : identity.landblocks) append(world, to_hex(id));
  std::string run = formatted("seed {}", identity.seed);
  if (summary.shard.count > 1) append(run, formatted("shard {}/{}", summary.shard.index, summary.shard.count));
  append(run, formatted("{:.1f} s, digest {}", summary.seconds, summary.digest()));
  if (summary.skipped() > 0) append(run, counted(summary.skipped(), "case") + " skipped");
  if (summary.ending != Ending::complete) {
    append(run, summary.ending == Ending::interrupted ? "interrupted" : "stopped at the first mismatch");
  }
  const Comparison& comparison = identity.comparison;
  std::string narrowed = comparison.scope() == Scope::all ? "" : formatted("only {}", name_of(comparison.scope()));
  for (const std::string& field : comparison.ignored()) append(narrowed, "not " + field);
  return fact("reference", element("code.ref", identity.reference)) +
         fact("candidate", element("code.cand", identity.candidate)) + fact("world", world) + fact("run", run) +
         fact("compared", narrowed);
}

Html notes_of(const SweepResult& result) {
  Html notes;
  if (const std::string advice{what_to_mend_first(result.summary)}; !advice.empty()) {
    notes += element("p.note alarm", advice);
  }
  for (const std::string& sentence : result.summary.world_notes) notes += element("p.note", sentence);
  const auto has = [&](bool world::Provenance::* flag) {
    return std::any_of(result.artifacts.begin(), result.artifacts.end(),
                       [&](const Artifact& each) { return each.world.source().info().provenance.*flag; });
  };
  // Dumps say so in their own notes, but a world that was exported from them has none.
  if (has(&world::Provenance::built_trees) && result.summary.world_notes.empty())
    notes += element("p.note", kBuiltTreesNote);
  if (has(&world::Provenance::game_geometry)) {
    notes += element(
        "p.note",
        "This page and its artifacts hold geometry that may be the game's own, which you may not redistribute.");
  }
  return notes;
}

/// With a dot in the colour of its nature.
Html description_of(const Cause& cause) {
  return element(formatted("span.nature {}", name_of(cause.nature)), describe(cause));
}

using Examples = std::set<const Artifact*>;

/// The artifacts that the page has room for: one for each op, then one for each group, then further ones.
Examples examples_of(const SweepResult& result, const std::vector<Cause>& causes) {
  std::array<std::vector<const Artifact*>, 3> by_need;
  std::set<std::string> ops;
  for (const Cause& cause : causes) {
    const std::vector<const Artifact*> artifacts = result.artifacts_of(cause);
    if (artifacts.empty()) continue;
    by_need[ops.insert(cause.op).second ? 0 : 1].push_back(artifacts.front());
    by_need[2].insert(by_need[2].end(), artifacts.begin() + 1, artifacts.end());
  }
  Examples examples;
  for (const std::vector<const Artifact*>& artifacts : by_need) {
    for (const Artifact* artifact : artifacts) {
      if (examples.size() < kMaxExamples) examples.insert(artifact);
    }
  }
  return examples;
}

Html group_row(const SweepResult& result, const Cause& cause, const Examples& shown) {
  const Group& group = result.summary.groups.at(cause);
  Html examples = group.known ? "known" : "";
  for (const Artifact* artifact : result.artifacts_of(cause)) {
    const std::string_view number = std::string_view(artifact->id).substr(artifact->id.rfind('-') + 1);
    examples += shown.contains(artifact)
                    ? element("a", number, {{"href", "#" + artifact->id}})
                    : element("a.faint", Html(number) + ".json", {{"href", artifact_path(artifact->id)}});
    examples += " ";
  }
  return element(group.known ? "tr.faint" : "tr", element("td.number", with_commas(group.count)) +
                                                      element("td", element("code", cause.op)) +
                                                      element("td", description_of(cause)) + element("td", examples));
}

Html groups_html(const SweepResult& result, const std::vector<Cause>& causes, const Examples& shown) {
  if (causes.empty()) return {};
  const auto table = [&](std::size_t from, std::size_t to) {
    Html rows = heading_row({"#cases", "op", "what differs", "examples"});
    for (std::size_t i = from; i < std::min(to, causes.size()); ++i) rows += group_row(result, causes[i], shown);
    return element("div.wide", element("table.groups", rows));
  };
  Html html =
      element("h2", counted(causes.size(), "group") + element("span.faint", " in the order in which to mend them"));
  html += table(0, kGroupsInView);
  if (causes.size() > kGroupsInView) {
    Html rest =
        element("summary", counted(causes.size() - kGroupsInView, "more group")) + table(kGroupsInView, kMaxGroups);
    if (causes.size() > kMaxGroups) rest += element("p.faint", "The rest are in summary.json.");
    html += element("details", rest);
  }
  return element("section", html, {{"id", "groups"}});
}

/// A link to it opens the `<details>` around it.
Html example_html(const Artifact& artifact, const std::filesystem::path& folder) {
  const std::string path = artifact_path(artifact.id);
  const Html link = element("p.faint", "Artifact: " + element("a", path, {{"href", path}}));
  return element("div.example", mismatch_html(artifact, replay_command(artifact, folder / path)) + link,
                 {{"id", artifact.id}});
}

/// A box for each group that has an example. The leading group of each of the first few ops starts open.
Html mismatches_html(const SweepResult& result, const std::vector<Cause>& causes, const Examples& shown,
                     const std::filesystem::path& folder) {
  if (shown.empty()) return {};
  const std::string share =
      shown.size() == result.artifacts.size()
          ? ""
          : formatted(" {} of the {} in mismatches/", shown.size(), counted(result.artifacts.size(), "artifact"));
  Html html = element("h2", "Mismatches" + element("span.faint", share));
  std::set<std::string> ops_open;
  for (const Cause& cause : causes) {
    std::vector<const Artifact*> artifacts = result.artifacts_of(cause);
    std::erase_if(artifacts, [&](const Artifact* each) { return !shown.contains(each); });
    if (artifacts.empty()) continue;
    const Html count = element("span.faint", counted(result.summary.groups.at(cause).count, "case"));
    Html content = element("summary", element("b", cause.op) + " " + description_of(cause) + " " + count);
    for (const Artifact* artifact : artifacts) {
      const Html example = example_html(*artifact, folder);
      content += artifact == artifacts.front()
                     ? example
                     : element("details", element("summary", "Another example: " + artifact->id) + example);
    }
    const bool is_open = ops_open.size() < kMismatchesOpen && ops_open.insert(cause.op).second;
    html += is_open ? element("details.mismatch", content, {{"open", ""}}) : element("details.mismatch", content);
  }
  return element("section", html, {{"id", "mismatches"}});
}

Html op_row(const OpTally& tally, const Comparison& comparison) {
  Html outcomes = counts_html(tally.outcomes) + counts_html(tally.skip_reasons, "skipped: ");
  std::string left_out;
  for (const std::string& field : comparison.left_out(*tally.op)) append(left_out, field);
  if (!left_out.empty()) outcomes += element("div.faint", "not compared: " + left_out);
  if (tally.cases + tally.skipped == 0) outcomes = element("span.faint", "not reached");
  return element(
      "tr", element("td.faint", name_of(tally.op->layer)) + element("td", element("code", tally.op->name)) +
                element("td.number", with_commas(tally.cases)) +
                element(tally.mismatches > 0 ? "td.number bad" : "td.number faint", with_commas(tally.mismatches)) +
                element("td", outcomes));
}

Html ops_html(const Summary& summary) {
  Html rows = heading_row({"layer", "op", "#cases", "#mismatches", "the reference's outcomes"});
  for (const OpTally& tally : summary.ops) rows += op_row(tally, summary.identity.comparison);
  Html html = element("h2", "Ops") + element("div.wide", element("table.ops", rows));
  std::map<Omission, std::vector<std::string_view>> omitted;
  for (const auto& [op, why] : summary.omitted) omitted[why].push_back(op->name);
  for (const auto& [why, ops] : omitted) {
    Html names;
    for (const std::string_view name : ops) names += Html(names.empty() ? "" : ", ") + name;
    const std::string title = formatted("{} left out, as {}", counted(ops.size(), "op"), describe(why));
    html += element("details", element("summary", title) + element("p.code", names));
  }
  return element("section", html, {{"id", "ops"}});
}

}  // namespace

std::string page_html(const SweepResult& result, const std::filesystem::path& folder) {
  const Summary& summary = result.summary;
  const std::vector<Cause> causes = summary.causes_in_order();
  const Examples shown = examples_of(result, causes);
  const Html headline = headline_of(summary);
  const Html header = element(formatted("header.{}", verdict_of(summary)),
                              element("p.faint", "samestep " + summary.identity.program) + element("h1", headline) +
                                  element("dl", run_facts(summary) + leads_of(result)));
  const Html body = header + notes_of(result) + groups_html(result, causes, shown) +
                    mismatches_html(result, causes, shown, folder) + ops_html(summary);
  std::string style;
  for (const std::string_view piece : kStyle) style += piece;
  return formatted(
      "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n{}\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{} - samestep</title>\n<style>\n{}</style>\n</head>\n<body>\n{}\n</body>\n</html>\n",
      kPageMark, headline.markup(), style, body.markup());
}

}  // namespace samestep::reports
