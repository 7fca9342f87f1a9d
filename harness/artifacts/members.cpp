#include "harness/artifacts/members.hpp"

#include "harness/cases/case.hpp"
#include "harness/schema/json.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

/// For a list whose entries take far more memory than their text.
std::vector<Json> bounded_items(Json array) {
  std::vector<Json> items = array.items();
  if (items.size() > kMaxListEntries) array.fail(formatted("a list has at most {} entries", kMaxListEntries));
  return items;
}

void write_differences(JsonWriter& out, const std::vector<Difference>& differences) {
  out.key("differences").begin_array();
  for (const Difference& difference : differences) write_difference(out, difference, "reference", "candidate");
  out.end_array();
}

std::vector<Difference> read_differences(Json object) {
  std::vector<Difference> differences;
  for (const Json json : bounded_items(object["differences"])) {
    differences.push_back({std::string(json["field"].string()), text_in(json, "reference"), text_in(json, "candidate"),
                           text_in(json, "reference_bits"), text_in(json, "candidate_bits")});
    if (const auto ulps = json.find("ulps")) differences.back().ulps = ulps->unsigned_integer();
  }
  return differences;
}

void write_trace(JsonWriter& out, const Trace& trace) {
  out.begin_array();
  for (const TraceLine& line : trace) out.string(to_text(line));
  out.end_array();
}

Trace read_trace(Json lines) {
  Trace trace;
  for (const Json text : bounded_items(lines)) {
    std::optional<TraceLine> line = parse_trace_line(text.string());
    if (!line) text.fail("expected \"depth name subject result cell x y z\"");
    trace.push_back(std::move(*line));
  }
  return trace;
}

}  // namespace

void write_cause(JsonWriter& out, const Cause& cause) {
  out.key("op").string(cause.op).key("nature").string(name_of(cause.nature));
  out.key("step").string(cause.step).key("field").string(cause.field).key("rule").string(cause.rule);
}

Cause read_cause(Json object) {
  const std::optional<Nature> nature = nature_named(object["nature"].string());
  if (!nature) object["nature"].fail("expected failure, missing, decision or rounding");
  return {std::string(op_of(object).name), *nature, text_in(object, "step"), text_in(object, "field"),
          text_in(object, "rule")};
}

void write_comparison(JsonWriter& out, const Comparison& comparison) {
  out.key("compare").string(name_of(comparison.scope()));
  write_strings(out.key("ignore"), comparison.ignored());
}

Comparison read_comparison(Json object) {
  const std::string_view scope = object["compare"].string();
  std::vector<std::string> ignored = read_strings(object["ignore"]);
  try {
    return {scope_named(scope), std::move(ignored)};
  } catch (const Error& error) {
    object.fail(error.what());
  }
}

void write_findings(JsonWriter& out, const Explanation& explanation) {
  out.key("place").string(explanation.place).key("course").string(explanation.course);
  write_strings(out.key("looks_like"), explanation.looks_like);
  write_differences(out, explanation.differences);
}

void write_evidence(JsonWriter& out, const Explanation& explanation) {
  if (const std::optional<LowerCase>& lowest = explanation.lowest) {
    out.key("lowest_case").begin_object().key("op").string(lowest->op->name);
    write_value(out.key("in"), *lowest->op->input, lowest->input.get());
    write_differences(out, lowest->differences);
    out.key("looks_like").string(lowest->looks_like).end_object();
  }
  out.key("traces").begin_object().key("lines_before").unsigned_integer(explanation.lines_before);
  write_trace(out.key("reference"), explanation.traces.reference);
  write_trace(out.key("candidate"), explanation.traces.candidate);
  out.end_object();
}

Explanation read_explanation(Json root) {
  const Json traces = root["traces"];
  Explanation explanation{.differences = read_differences(root),
                          .place = text_in(root, "place"),
                          .looks_like = read_strings(root["looks_like"]),
                          .course = text_in(root, "course"),
                          .traces = {read_trace(traces["reference"]), read_trace(traces["candidate"])},
                          .lines_before = static_cast<std::size_t>(traces["lines_before"].unsigned_integer())};
  if (const std::optional<Json> lowest = root.find("lowest_case")) {
    const Op& op = op_of(*lowest);
    explanation.lowest = {&op, read_input((*lowest)["in"], op), read_differences(*lowest),
                          text_in(*lowest, "looks_like")};
  }
  return explanation;
}

Value read_input(Json json, const Op& op) {
  Value input(*op.input);
  read_value(json, *op.input, input.get());
  return input;
}

std::string text_in(Json object, std::string_view key) {
  const std::optional<Json> text = object.find(key);
  return text ? std::string(text->string()) : std::string();
}

std::vector<std::string> read_strings(Json array) {
  std::vector<std::string> strings;
  for (const Json item : bounded_items(array)) strings.emplace_back(item.string());
  return strings;
}

void write_strings(JsonWriter& out, const std::vector<std::string>& strings) {
  out.begin_array();
  for (const std::string& text : strings) out.string(text);
  out.end_array();
}

void write_counts(JsonWriter& out, const std::map<std::string, std::uint64_t>& counts) {
  out.begin_object(JsonLayout::one_line);
  for (const auto& [name, count] : counts) out.key(name).unsigned_integer(count);
  out.end_object();
}

}  // namespace samestep
