#include "reports/page/mismatch.hpp"

#include <algorithm>
#include <limits>

#include "reports/page/drawing.hpp"
#include "reports/text.hpp"
#include "world/format.hpp"

namespace samestep::reports {
namespace {

constexpr std::size_t kMaxFields = 12;
constexpr std::size_t kCallsBefore = 6;
constexpr std::size_t kCallsAfter = 5;
constexpr int kMaxIndent = 12;
constexpr std::size_t kMaxDetails = 6000;
constexpr std::size_t kMaxCommand = 20'000;

/// A column's title for each side, in its colour.
Html side_titles(const Artifact& artifact, std::string_view columns) {
  return element("th.ref", label_for(artifact.reference, "reference"), {{"colspan", columns}}) +
         element("th.cand", label_for(artifact.candidate, "candidate"), {{"colspan", columns}});
}

Html distance_of(const Difference& difference) {
  if (!difference.ulps) return {};
  if (*difference.ulps == 0) return "sign of zero";
  const std::optional<double> gap = gap_of(difference);
  return *difference.ulps <= kRoundingUlps || !gap ? with_commas(*difference.ulps) + " ulp" : formatted("{:.3g}", *gap);
}

Html field_table(const Artifact& artifact, std::vector<Difference> differences) {
  if (differences.empty()) return {};
  const std::size_t count = differences.size();
  // Decisions come before rounding when there is no room for both.
  if (count > kMaxFields) std::stable_partition(differences.begin(), differences.end(), std::not_fn(is_rounding));
  differences.resize(std::min(count, kMaxFields));
  Html rows = element("tr", element("th", "field") + side_titles(artifact, "2") + element("th", "apart"));
  for (const Difference& each : differences) {
    rows +=
        element("tr", element("td", each.path) + element("td", each.a) + element("td.faint", each.a_bits) +
                          element("td", each.b) + element("td.faint", each.b_bits) + element("td", distance_of(each)));
  }
  const Html table = element("div.wide", element("table.fields code", rows));
  return count <= kMaxFields ? table : table + element("p.faint", "and " + counted(count - kMaxFields, "more field"));
}

Html input_list(const Value& input) {
  const Value blank(input.type());
  Html facts;
  for (const Field& field : input.type().fields) {
    const void* value = field.in(input.get());
    if (field.sparse && same_bits(*field.type, value, field.in(blank.get()))) continue;
    facts += fact(field.name, Html(readable(*field.type, value), kMaxDetails));
  }
  return element("dl.code", facts);
}

Html lapse_html(std::string_view role, const std::optional<Lapse>& lapse) {
  if (!lapse) return {};
  Html said = lapse->cause;
  std::string missing;
  for (const std::string& field : lapse->missing) missing += (missing.empty() ? "" : ", ") + field;
  if (!missing.empty()) said = "left out " + missing;
  if (!lapse->earlier.empty()) said += ", after " + counted(lapse->earlier.size(), "earlier case");
  if (!lapse->details.empty()) said += element("pre.details", Html(lapse->details, kMaxDetails));
  return fact(formatted("the {}", role), said);
}

Html findings(const Artifact& artifact) {
  const Explanation& explanation = artifact.explanation;
  // The rest are likenesses to known faults, which can be chance in one case. The top of the page sums them up.
  const Html look = explanation.looks_like.empty() ? Html() : explanation.looks_like.front();
  const std::optional<LowerCase>& lowest = explanation.lowest;
  return element("dl.findings",
                 lapse_html("reference", artifact.mismatch.reference.lapse) +
                     lapse_html("candidate", artifact.mismatch.candidate.lapse) +
                     fact("rule behind it", artifact.cause.rule) + fact("looks like", look) +
                     fact("course", explanation.course) + fact("first differs in", explanation.place) +
                     fact("lowest op that differs",
                          lowest ? element("code", lowest->op->name) + ": " + lowest->looks_like : Html()) +
                     fact("shrunk to", artifact.shrunk_to));
}

/// A call, with what sets it apart from `other` marked, if there is one.
Html call_cell(const TraceLine* line, const TraceLine* other, int least_depth) {
  if (line == nullptr) return element("td", other != nullptr ? element("mark", "no further call") : Html());
  const auto piece = [&](std::string_view tag, const auto& text_of) {
    const std::string text = text_of(*line);
    if (text.empty()) return Html();
    return element(other != nullptr && text != text_of(*other) ? "mark" : tag, text) + " ";
  };
  Html call = piece("span", [](const TraceLine& each) { return each.name; });
  call += piece("span.faint", [](const TraceLine& each) { return each.subject == "-" ? "" : each.subject; });
  call += piece("span", [](const TraceLine& each) { return "\xE2\x86\x92 " + each.result; });
  call += piece("i", [](const TraceLine& each) { return each.detail; });
  // The position says nothing new while the two agree on it.
  const auto place = [](const TraceLine& each) {
    return formatted("at {} ({}, {}, {})", to_hex(each.cell), each.origin.x, each.origin.y, each.origin.z);
  };
  if (other != nullptr && place(*line) != place(*other)) call += element("div", piece("span", place));
  const int indent = std::clamp(line->depth, least_depth, least_depth + kMaxIndent) - least_depth;
  return element("td", call,
                 {{"style", formatted("--depth:{}", indent)}, {"title", place(*line).substr(0, Html::kMaxText)}});
}

Html trace_table(const Artifact& artifact) {
  const auto& [reference, candidate] = artifact.explanation.traces;
  const std::size_t longest = std::max(reference.size(), candidate.size());
  if (longest == 0) return {};
  const std::optional<std::size_t> parting = artifact.explanation.traces.parting();
  if (!parting) {
    return element("p.faint", formatted("The two traces agree in {}: the difference is in what they do not list.",
                                        longest == 1 ? "their one call" : "all " + counted(longest, "call")));
  }
  const std::size_t first = std::max(*parting, kCallsBefore) - kCallsBefore;
  const std::size_t end = std::min(*parting + kCallsAfter + 1, longest);
  const auto line = [](const Trace& trace, std::size_t i) { return i < trace.size() ? &trace[i] : nullptr; };
  int least_depth = std::numeric_limits<int>::max() - kMaxIndent;
  for (std::size_t i = first; i < end; ++i) {
    for (const TraceLine* each : {line(reference, i), line(candidate, i)}) {
      if (each != nullptr) least_depth = std::min(least_depth, each->depth);
    }
  }
  Html rows = element("tr", element("th.number", "call") + side_titles(artifact, "1"));
  for (std::size_t i = first; i < end; ++i) {
    const TraceLine* a = line(reference, i);
    const TraceLine* b = line(candidate, i);
    const Html number = element("td.number faint", with_commas(artifact.explanation.lines_before + i + 1));
    if (i == *parting) {
      rows += element("tr.parting", number + call_cell(a, b, least_depth) + call_cell(b, a, least_depth));
    } else {
      rows += element("tr", number + call_cell(a, nullptr, least_depth) + call_cell(b, nullptr, least_depth));
    }
  }
  return element("h4", "Traces" + element("span.faint", " list a call when it returns, so inner calls come first")) +
         element("table.traces code", rows);
}

Html legend_of(const Picture& picture, const Artifact& artifact) {
  Html keys = element("span", "In " + picture.space + ".");
  const auto add = [&](bool is_shown, std::string_view look, const std::string& meaning) {
    if (is_shown) keys += " " + element(formatted("span.key {}", look), meaning);
  };
  const auto any_face = [&](bool by_reference, bool by_candidate) {
    return std::any_of(picture.faces.begin(), picture.faces.end(), [&](const Picture::Face& face) {
      return face.named_by_reference == by_reference && face.named_by_candidate == by_candidate;
    });
  };
  const std::string reference = label_for(artifact.reference, "reference");
  const std::string candidate = label_for(artifact.candidate, "candidate");
  add(!picture.spheres.empty(), "given", "the input's spheres");
  add(!picture.asked.empty(), "asked", "the move asked for");
  add(!picture.reference.path.empty(), "ref", reference + "'s path and end");
  add(!picture.candidate.path.empty(), "cand", candidate + "'s path and end");
  add(std::any_of(picture.faces.begin(), picture.faces.end(), [](const auto& face) { return face.is_land; }), "land",
      "the land");
  add(picture.reference.parting || picture.candidate.parting, "mark", "where they part");
  add(any_face(true, false), "face ref", reference + "'s polygon");
  add(any_face(false, true), "face cand", candidate + "'s polygon");
  add(any_face(true, true), "face both", "a polygon that both name");
  if (picture.faces_left_out > 0)
    keys += " " + element("span", counted(picture.faces_left_out, "further polygon") + " not drawn.");
  return element("p.legend", keys);
}

Html picture_html(const Artifact& artifact) {
  const auto picture = picture_of(artifact.mismatch, artifact.world, artifact.explanation.traces, artifact.rules);
  if (!picture) return {};
  return element("div.views", Html::trusted(figures_of(*picture))) + legend_of(*picture, artifact);
}

Html notes_of(const Artifact& artifact) {
  Html notes;
  for (const std::string& sentence : artifact.notes) notes += element("p.note", sentence);
  return notes;
}

}  // namespace

Html mismatch_html(const Artifact& artifact, const std::string& replay) {
  Html html = findings(artifact) + field_table(artifact, artifact.explanation.differences);
  const Html picture = picture_html(artifact);
  const Html input = element("summary", "Input") + input_list(artifact.mismatch.input);
  html += picture + trace_table(artifact);
  html += picture.empty() ? element("details", input, {{"open", ""}}) : element("details", input);
  if (const std::optional<LowerCase>& lowest = artifact.explanation.lowest) {
    html += element("details", element("summary", "The inner case of " + element("code", lowest->op->name)) +
                                   field_table(artifact, lowest->differences) + input_list(lowest->input));
  }
  return html + element("pre.command", Html(replay, kMaxCommand)) + notes_of(artifact);
}

}  // namespace samestep::reports
