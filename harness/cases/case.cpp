#include "harness/cases/case.hpp"

#include <algorithm>
#include <array>

#include "core/scene/engine.hpp"
#include "harness/candidates/built_in.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

constexpr std::array<std::string_view, 7> kCaseKeys{"id", "op", "rules", "tags", "in", "out", "refused"};

/// Gives the errors of `action` the place of `json`.
template <class Action>
decltype(auto) at_place_of(Json json, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    json.fail(error.what());
  }
}

}  // namespace

void check_case_keys(Json json, std::span<const std::string_view> other_keys) {
  for (const Json member : json.members()) {
    if (std::ranges::count(kCaseKeys, member.key()) + std::ranges::count(other_keys, member.key()) > 0) continue;
    std::vector<std::string_view> keys(kCaseKeys.begin(), kCaseKeys.end());
    keys.insert(keys.end(), other_keys.begin(), other_keys.end());
    json.fail(formatted("unknown key {}{}", in_quotes(member.key()), did_you_mean(member.key(), keys)));
  }
}

bool has_tag(std::string_view tags, std::string_view tag) {
  for (std::size_t start = 0; start < tags.size();) {
    const std::size_t end = std::min(tags.find(' ', start), tags.size());
    if (tags.substr(start, end - start) == tag) return true;
    start = end + 1;
  }
  return false;
}

const Op& op_of(Json json) {
  const Json name = json["op"];
  const std::string_view text = name.string();
  return *at_place_of(name, [&] { return &op_named(text); });
}

std::string id_of(Json json) {
  const std::optional<Json> id = json.find("id");
  if (!id) return {};
  return id->kind() == JsonKind::number ? std::to_string(id->unsigned_integer()) : std::string(id->string());
}

CaseCodec::CaseCodec(OpenWorld world) : world_(std::move(world)) {}
CaseCodec::CaseCodec(CaseCodec&&) noexcept = default;
CaseCodec& CaseCodec::operator=(CaseCodec&&) noexcept = default;
CaseCodec::~CaseCodec() = default;

Case CaseCodec::read(Json json, std::span<const std::string_view> other_keys) {
  check_case_keys(json, other_keys);
  Case result(op_of(json));
  result.id = id_of(json);
  if (const auto tags = json.find("tags")) result.tags = tags->string();
  if (const auto rules = json.find("rules")) {
    const std::string_view text = rules->string();
    result.rules = at_place_of(*rules, [&] { return parse_rules(text); });
  }
  if (const auto refused = json.find("refused")) result.refused = refused->string();
  read_value(json["in"], *result.op->input, result.input.get());
  if (const auto out = json.find("out")) {
    if (result.refused) json.fail(R"(a case has "out" or "refused", not both)");
    void* output = result.output.emplace(*result.op->output).get();
    const auto missing = read_output(*out, *result.op, result.input.get(), output, result.rules.value_or(Rules{}));
    if (!missing.empty()) out->fail(formatted("{} is missing", in_quotes(missing.front())));
  }
  return result;
}

void CaseCodec::write(JsonWriter& out, const Case& the_case, Fields fields) {
  out.begin_object();
  write_members(out, the_case, fields);
  out.end_object();
}

void CaseCodec::write_members(JsonWriter& out, const Case& the_case, Fields fields) {
  const Op& op = *the_case.op;
  if (!the_case.id.empty()) out.key("id").string(the_case.id);
  out.key("op").string(op.name);
  if (the_case.rules) out.key("rules").string(to_text(*the_case.rules));
  if (!the_case.tags.empty()) out.key("tags").string(the_case.tags);
  write_value(out.key("in"), *op.input, the_case.input.get(), nullptr, fields);
  if (the_case.output) {
    write_output(out.key("out"), op, the_case.input.get(), the_case.output->get(), the_case.rules.value_or(Rules{}),
                 fields);
  } else if (the_case.refused) {
    out.key("refused").string(*the_case.refused);
  }
}

std::vector<std::string> CaseCodec::read_output(Json json, const Op& op, const void* input, void* output, Rules rules) {
  fill_baseline(op, input, output, rules);
  return read_value(json, *op.output, output);
}

void CaseCodec::write_output(JsonWriter& out, const Op& op, const void* input, const void* output, Rules rules,
                             Fields fields) {
  Value baseline(*op.output);
  fill_baseline(op, input, baseline.get(), rules);
  write_value(out, *op.output, output, baseline.get(), fields);
}

void CaseCodec::fill_baseline(const Op& op, const void* input, void* output, Rules rules) {
  reset_value(*op.output, output);
  if (op.baseline == nullptr) return;
  constexpr std::size_t kMostEngines = 64;  // A file can name other rules on every line.
  if (engines_.size() > kMostEngines) engines_.clear();
  auto engine = std::find_if(engines_.begin(), engines_.end(),
                             [&](const auto& known) { return known->rules().bits == rules.bits; });
  if (engine == engines_.end()) {
    const auto atlas = world_.is_package_alone() ? world_.flat(rules) : world_.graph(rules);
    engine = engines_.insert(engine, std::make_unique<Engine>(atlas, rules));
  }
  bound_memory((*engine)->scene());
  try {
    op.baseline(**engine, input, output);
  } catch (const Refusal&) {
    // The input has no state before the call, and running it will say why. Writer and reader both assume defaults.
    reset_value(*op.output, output);
  }
}

}  // namespace samestep
