/// Artifacts as JSON.

#include <algorithm>
#include <array>

#include "harness/artifacts/artifact.hpp"
#include "harness/artifacts/members.hpp"
#include "harness/cases/case.hpp"
#include "harness/cases/case_files.hpp"
#include "harness/shrink/edits.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"
#include "world/world_file.hpp"

namespace samestep {
namespace {

constexpr std::array<std::string_view, 4> kLapseKinds{"refused", "skipped", "failed", "incomplete"};

/// Those beyond a case's own.
constexpr std::array<std::string_view, 20> kKeys{
    "format",      "version",    "reference", "candidate",     "compare",         "ignore",         "group",
    "notes",       "reproduces", "shrunk_to", "place",         "looks_like",      "course",         "differences",
    "lowest_case", "traces",     "world",     "candidate_out", "reference_lapse", "candidate_lapse"};

void write_lapse(JsonWriter& out, const Lapse& lapse) {
  out.begin_object().key("kind").string(kLapseKinds[static_cast<std::size_t>(lapse.kind)]);
  out.key("cause").string(lapse.cause).key("details").string(lapse.details);
  write_strings(out.key("missing"), lapse.missing);
  out.key("earlier").begin_array();
  for (const Value& input : lapse.earlier) write_value(out, input.type(), input.get());
  out.end_array().end_object();
}

Lapse read_lapse(Json json, const Op& op) {
  const auto kind = std::find(kLapseKinds.begin(), kLapseKinds.end(), json["kind"].string());
  if (kind == kLapseKinds.end()) json["kind"].fail("expected refused, skipped, failed or incomplete");
  return {.kind = static_cast<Lapse::Kind>(kind - kLapseKinds.begin()),
          .cause = std::string(json["cause"].string()),
          .details = std::string(json["details"].string()),
          .missing = read_strings(json["missing"]),
          .earlier = read_values(json["earlier"], *op.input)};
}

/// With the reference's reply as what is recorded.
Case recorded_case(const AnsweredCase& answered, Rules rules, const std::string& id) {
  Case recorded(*answered.op, answered.input.get());
  recorded.id = id;
  if (rules != Rules{}) recorded.rules = rules;
  if (answered.reference.has_output()) recorded.output = answered.reference.output;
  if (answered.reference.lapsed(Lapse::Kind::refused)) recorded.refused = answered.reference.lapse->details;
  return recorded;
}

/// Ends the file.
std::string with_world(JsonWriter& out, const Op& op, const OpenWorld& world) {
  if (op.reads != Reads::nothing) world::write_world(out.key("world"), *world.source().whole());
  return out.end_object().take() + "\n";
}

void check_version(Json root) {
  if (!is_artifact(root)) root.fail(formatted("this is no artifact: its \"format\" is not \"{}\"", kArtifactFormat));
  const std::uint64_t version = root["version"].unsigned_integer();
  if (version == kArtifactVersion) return;
  root.fail(formatted("the artifact has version {}, but this samestep reads version {}", version, kArtifactVersion));
}

}  // namespace

std::string to_json(const Artifact& artifact) {
  const AnsweredCase& mismatch = artifact.mismatch;
  JsonWriter out(JsonLayout::indented);
  out.begin_object().key("format").string(kArtifactFormat).key("version").integer(kArtifactVersion);
  out.key("reference").string(artifact.reference).key("candidate").string(artifact.candidate);
  write_comparison(out, artifact.comparison);
  write_cause(out.key("group").begin_object(JsonLayout::one_line), artifact.cause);
  write_strings(out.end_object().key("notes"), artifact.notes);
  out.key("reproduces").boolean(artifact.reproduces).key("shrunk_to").string(artifact.shrunk_to);
  write_findings(out, artifact.explanation);

  CaseCodec codec(artifact.world);
  codec.write_members(out, recorded_case(mismatch, artifact.rules, artifact.id));
  if (mismatch.candidate.has_output()) {
    codec.write_output(out.key("candidate_out"), *mismatch.op, mismatch.input.get(), mismatch.candidate.output.get(),
                       artifact.rules);
  }
  if (mismatch.reference.lapse) write_lapse(out.key("reference_lapse"), *mismatch.reference.lapse);
  if (mismatch.candidate.lapse) write_lapse(out.key("candidate_lapse"), *mismatch.candidate.lapse);
  write_evidence(out, artifact.explanation);
  return with_world(out, *mismatch.op, artifact.world);
}

std::string fixture_json(const AnsweredCase& answered, const OpenWorld& world, Rules rules, const std::string& id) {
  if (answered.reference.lapse && !answered.reference.lapsed(Lapse::Kind::refused)) {
    throw Error("the reference gave no whole output, so there is nothing for a fixture to record");
  }
  JsonWriter out(JsonLayout::indented);
  CaseCodec(world).write_members(out.begin_object(), recorded_case(answered, rules, id));
  return with_world(out, *answered.op, world);
}

bool is_artifact(Json root) {
  const std::optional<Json> format = root.kind() == JsonKind::object ? root.find("format") : std::nullopt;
  return format && format->kind() == JsonKind::string && format->string() == kArtifactFormat;
}

Artifact read_artifact(Json root, const std::string& place) {
  check_version(root);
  check_case_keys(root, kKeys);
  const Op& op = op_of(root);
  const OpenWorld world =
      open_in_memory(op.reads == Reads::nothing ? world::World{} : world::read_world(root["world"]), place);
  CaseCodec codec(world);
  const Case recorded = codec.read(root, kKeys);
  const Rules rules = recorded.rules.value_or(Rules{});

  AnsweredCase mismatch{&op, recorded.input, {Value(*op.output)}, {Value(*op.output)}};
  if (const auto lapse = root.find("reference_lapse")) mismatch.reference.lapse = read_lapse(*lapse, op);
  if (const auto lapse = root.find("candidate_lapse")) mismatch.candidate.lapse = read_lapse(*lapse, op);
  for (const auto& [key, reply] :
       {std::pair{"out", &mismatch.reference}, std::pair{"candidate_out", &mismatch.candidate}}) {
    if (!reply->has_output()) continue;
    const auto missing = codec.read_output(root[key], op, recorded.input.get(), reply->output.get(), rules);
    if (!missing.empty()) root[key].fail(formatted("{} is missing", in_quotes(missing.front())));
  }
  return {.id = recorded.id,
          .reference = std::string(root["reference"].string()),
          .candidate = std::string(root["candidate"].string()),
          .rules = rules,
          .comparison = read_comparison(root),
          .mismatch = std::move(mismatch),
          .world = world,
          .cause = read_cause(root["group"]),
          .explanation = read_explanation(root),
          .shrunk_to = text_in(root, "shrunk_to"),
          .reproduces = root["reproduces"].boolean(),
          .notes = read_strings(root["notes"])};
}

Artifact read_artifact_file(const std::filesystem::path& file) {
  return read_artifact(JsonDocument::read(file).root(), to_utf8(file));
}

std::vector<Cause> read_known_causes(const std::filesystem::path& path) {
  std::vector<Cause> causes;
  std::error_code failure;
  const std::filesystem::recursive_directory_iterator entries(path, failure);
  const auto is_json = [](const auto& entry) { return lower_case(to_utf8(entry.path().extension())) == ".json"; };
  // A folder in which nothing is accepted any more is fine.
  if (!failure && std::none_of(begin(entries), end(entries), is_json)) return causes;
  for (const CaseFile& file : find_case_files({path})) {
    visit_cases(file, [&](const CaseText& text) {
      if (!file.was_named && !is_artifact(text.json)) return false;
      check_version(text.json);
      causes.push_back(read_cause(text.json["group"]));
      return true;
    });
  }
  return causes;
}

}  // namespace samestep
