/// The pieces of JSON that artifacts share with summaries and with `replay --json`.
#pragma once

#include <map>

#include "harness/explain/explanation.hpp"
#include "world/json.hpp"
#include "world/json_writer.hpp"

namespace samestep {

/// As members of an object that is open.
void write_cause(JsonWriter& out, const Cause& cause);
[[nodiscard]] Cause read_cause(Json object);

/// Likewise, as `compare` and `ignore`.
void write_comparison(JsonWriter& out, const Comparison& comparison);
[[nodiscard]] Comparison read_comparison(Json object);

/// The two halves of an explanation, likewise: what people read first, and then the lowest case and the traces.
void write_findings(JsonWriter& out, const Explanation& explanation);
void write_evidence(JsonWriter& out, const Explanation& explanation);
[[nodiscard]] Explanation read_explanation(Json root);

[[nodiscard]] Value read_input(Json json, const Op& op);

/// Empty if the object has no such member.
[[nodiscard]] std::string text_in(Json object, std::string_view key);

void write_strings(JsonWriter& out, const std::vector<std::string>& strings);
[[nodiscard]] std::vector<std::string> read_strings(Json array);

/// An object on one line.
void write_counts(JsonWriter& out, const std::map<std::string, std::uint64_t>& counts);

}  // namespace samestep
