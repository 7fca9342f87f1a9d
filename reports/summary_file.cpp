#include "reports/summary_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "harness/artifacts/members.hpp"
#include "harness/candidates/given_up.hpp"
#include "platform/error.hpp"
#include "reports/leads.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep::reports {
namespace {

constexpr std::array<std::string_view, 3> kEndings{"complete", "failed_fast", "interrupted"};
constexpr std::array<std::string_view, 4> kOmissions{"same_code", "reference_lacks", "candidate_lacks", "world_lacks"};

template <class Enum>
Enum read_choice(Json json, std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), json.string());
  if (found == names.end()) json.fail("unknown value " + in_quotes(json.string()) + did_you_mean(json.string(), names));
  return static_cast<Enum>(found - names.begin());
}

std::string hex_of(std::uint64_t digest) { return formatted("{:016x}", digest); }

std::uint64_t read_digest(Json json) {
  std::uint64_t digest = 0;
  const std::string_view text = json.string();
  std::from_chars(text.data(), text.data() + text.size(), digest, 16);
  if (hex_of(digest) != lower_case(text)) json.fail("expected 16 hex digits");
  return digest;
}

std::uint64_t read_count(Json json) { return static_cast<std::uint64_t>(json.integer(0, kMaxCases)); }

Counts read_counts(Json object) {
  Counts counts;
  for (const Json member : object.members()) counts.emplace(member.key(), read_count(member));
  return counts;
}

const Op& op_of_key(Json member) {
  try {
    return op_named(member.key());
  } catch (const Error& error) {
    member.fail(error.what());
  }
}

void write_identity(JsonWriter& out, const SweepIdentity& identity) {
  out.key("program").string(identity.program).key("world_digest").string(hex_of(identity.world_digest));
  out.key("landblocks").begin_array(JsonLayout::one_line);
  for (const LandblockId id : identity.landblocks) out.string(to_hex(id));
  out.end_array().key("reference").string(identity.reference).key("candidate").string(identity.candidate);
  out.key("seed").unsigned_integer(identity.seed).key("planned_cases");
  identity.planned_cases ? out.unsigned_integer(*identity.planned_cases) : out.null();
  write_comparison(out, identity.comparison);
  out.key("tried_rules").boolean(identity.tried_rules);
}

SweepIdentity read_identity(Json root) {
  SweepIdentity identity{.program = std::string(root["program"].string()),
                         .world_digest = read_digest(root["world_digest"]),
                         .reference = std::string(root["reference"].string()),
                         .candidate = std::string(root["candidate"].string()),
                         .seed = root["seed"].unsigned_integer(),
                         .comparison = read_comparison(root),
                         .tried_rules = root["tried_rules"].boolean()};
  for (const Json id : root["landblocks"].items())
    identity.landblocks.push_back(static_cast<LandblockId>(id.hex(0xFFFF)));
  if (!root["planned_cases"].is_null()) identity.planned_cases = read_count(root["planned_cases"]);
  return identity;
}

void write_ops(JsonWriter& out, const Summary& summary) {
  out.key("ops").begin_object();
  for (const OpTally& tally : summary.ops) {
    out.key(tally.op->name).begin_object(JsonLayout::one_line).key("layer").string(name_of(tally.op->layer));
    out.key("cases").unsigned_integer(tally.cases).key("mismatches").unsigned_integer(tally.mismatches);
    out.key("skipped").unsigned_integer(tally.skipped).key("digest").string(hex_of(tally.digest));
    write_counts(out.key("outcomes"), tally.outcomes);
    write_counts(out.key("skip_reasons"), tally.skip_reasons);
    write_strings(out.key("not_compared"), summary.identity.comparison.left_out(*tally.op));
    out.end_object();
  }
  out.end_object().key("omitted").begin_object(JsonLayout::one_line);
  for (const OmittedOp& each : summary.omitted) out.key(each.op->name).string(kOmissions[raw(each.why)]);
  out.end_object();
}

void read_ops(Json root, Summary& summary) {
  for (const Json op : root["ops"].members()) {
    summary.ops.push_back({&op_of_key(op), read_count(op["cases"]), read_count(op["mismatches"]),
                           read_count(op["skipped"]), read_digest(op["digest"]), read_counts(op["outcomes"]),
                           read_counts(op["skip_reasons"])});
  }
  for (const Json op : root["omitted"].members()) {
    summary.omitted.push_back({&op_of_key(op), read_choice<Omission>(op, kOmissions)});
  }
  // A tool that has passed the file on may have sorted its keys.
  const auto in_order = [](const auto& a, const auto& b) { return a.op < b.op; };
  std::sort(summary.ops.begin(), summary.ops.end(), in_order);
  std::sort(summary.omitted.begin(), summary.omitted.end(), in_order);
}

void write_groups(JsonWriter& out, const SweepResult& result) {
  out.key("groups").begin_array();
  for (const Cause& cause : result.summary.causes_in_order()) {
    const Group& group = result.summary.groups.at(cause);
    write_cause(out.begin_object(JsonLayout::one_line), cause);
    out.key("description").string(describe(cause));
    out.key("count").unsigned_integer(group.count).key("known").boolean(group.known).key("first_cases").begin_array();
    for (const std::uint64_t number : group.first_cases) out.unsigned_integer(number);
    out.end_array().key("artifacts").begin_array();
    for (const Artifact* artifact : result.artifacts_of(cause)) out.string(artifact_path(artifact->id));
    out.end_array().end_object();
  }
  out.end_array();
}

void read_groups(Json root, Summary& summary) {
  std::uint64_t grouped = 0;
  for (const Json json : root["groups"].items()) {
    Group group{read_count(json["count"]), json["known"].boolean()};
    for (const Json number : json["first_cases"].items()) group.first_cases.push_back(read_count(number));
    if (group.first_cases.empty()) json["first_cases"].fail("a group has at least one case");
    grouped += group.count;
    if (grouped > summary.mismatches()) json.fail("the groups have more mismatches than the ops");
    summary.add(read_cause(json), group);
  }
}

}  // namespace

std::vector<std::string> ops_given_up(const Summary& summary) {
  std::vector<std::string> names;
  for (const OpTally& tally : summary.ops) {
    if (tally.skip_reasons.contains(std::string(kGivenUp))) names.emplace_back(tally.op->name);
  }
  return names;
}

std::string_view verdict_of(const Summary& summary) {
  if (summary.new_mismatches() > 0) return "mismatch";
  if (summary.ending == Ending::interrupted) return "interrupted";
  if (summary.cases() == 0) return "nothing";
  if (!ops_given_up(summary).empty()) return "given_up";
  return summary.mismatches() > 0 ? "known" : "same";
}

std::string artifact_path(const std::string& id) { return "mismatches/" + id + ".json"; }

std::string summary_json(const SweepResult& result) {
  const Summary& summary = result.summary;
  JsonWriter out(JsonLayout::indented);
  out.begin_object().key("format").string(kSummaryFormat).key("version").integer(kSummaryVersion);
  out.key("verdict").string(verdict_of(summary)).key("ending").string(kEndings[raw(summary.ending)]);
  out.key("cases").unsigned_integer(summary.cases()).key("mismatches").unsigned_integer(summary.mismatches());
  out.key("new_mismatches")
      .unsigned_integer(summary.new_mismatches())
      .key("skipped")
      .unsigned_integer(summary.skipped());
  write_strings(out.key("given_up"), ops_given_up(summary));
  out.key("worlds_differ").boolean(summary.worlds_differ()).key("digest").string(summary.digest());
  out.key("seconds").f64(summary.seconds).key("loading_seconds").f64(summary.loading_seconds);
  out.key("explaining_seconds").f64(summary.explaining_seconds);
  out.key("shard").string(formatted("{}/{}", summary.shard.index, summary.shard.count));
  write_strings(out.key("world").string(summary.world).key("world_notes"), summary.world_notes);
  write_identity(out, summary.identity);
  write_ops(out, summary);
  write_groups(out, result);
  return out.end_object().take() + "\n";
}

Summary read_summary(const std::filesystem::path& file) {
  const JsonDocument document = JsonDocument::read(file);
  const Json root = document.root();
  if (!root.find("format") || root["format"].string() != kSummaryFormat)
    root.fail("this is not the summary of a sweep");
  if (const std::uint64_t version = root["version"].unsigned_integer(); version != kSummaryVersion) {
    root.fail(formatted("the summary has version {}, but this samestep reads version {}", version, kSummaryVersion));
  }
  Summary summary{.identity = read_identity(root),
                  .world = std::string(root["world"].string()),
                  .world_notes = read_strings(root["world_notes"]),
                  .ending = read_choice<Ending>(root["ending"], kEndings),
                  .loading_seconds = root["loading_seconds"].f64(),
                  .seconds = root["seconds"].f64(),
                  .explaining_seconds = root["explaining_seconds"].f64()};
  const std::string_view shard = root["shard"].string();
  try {
    summary.shard = parse_shard(shard);
  } catch (const Error& error) {
    root["shard"].fail(error.what());
  }
  read_ops(root, summary);
  read_groups(root, summary);
  if (read_count(root["cases"]) != summary.cases() || read_count(root["mismatches"]) != summary.mismatches()) {
    root.fail("its totals are not the sums of its ops");
  }
  return summary;
}

}  // namespace samestep::reports
