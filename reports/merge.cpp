/// Reading reports back, and joining those of shards.

#include <algorithm>

#include "platform/error.hpp"
#include "platform/files.hpp"
#include "reports/folder.hpp"
#include "reports/summary_file.hpp"
#include "world/format.hpp"

namespace samestep::reports {
namespace {

namespace fs = std::filesystem;

struct ShardReport {
  fs::path folder;
  Summary summary;
};

ShardReport read_part(const fs::path& path) {
  std::error_code absent;
  const fs::path folder = path.filename() == "summary.json" ? path.parent_path() : path;
  if (!fs::exists(folder / "summary.json", absent)) {
    throw Error(to_utf8(path) + ": this is not the report of a finished sweep: it has no summary.json");
  }
  return {folder, read_summary(folder / "summary.json")};
}

/// The first thing that sets two sweeps apart; null if they are shards of one.
const char* difference_between(const Summary& first, const Summary& second) {
  const SweepIdentity& a = first.identity;
  const SweepIdentity& b = second.identity;
  const auto same_op = [](const OpTally& x, const OpTally& y) { return x.op == y.op; };
  const auto is_known_alike = [&](const auto& entry) {
    const auto other = second.groups.find(entry.first);
    return other == second.groups.end() || other->second.known == entry.second.known;
  };
  if (a.program != b.program) return "the version of samestep";
  if (a.world_digest != b.world_digest) return "the world";
  if (a.landblocks != b.landblocks) return "--landblocks";
  if (a.reference != b.reference) return "--reference";
  if (a.candidate != b.candidate) return "--candidate";
  if (a.seed != b.seed) return "--seed";
  if (a.planned_cases != b.planned_cases) return "--cases";
  if (a != b) return "--compare, --ignore or --explain";
  if (!std::equal(first.ops.begin(), first.ops.end(), second.ops.begin(), second.ops.end(), same_op)) return "the ops";
  if (!std::all_of(first.groups.begin(), first.groups.end(), is_known_alike)) return "--known";
  return first.shard.count != second.shard.count ? "the number of shards" : nullptr;
}

void check_belongs(const ShardReport& part, const Summary& whole, const fs::path& first_folder) {
  const std::string name = to_utf8(part.folder);
  if (const char* what = difference_between(part.summary, whole)) {
    throw Error(
        formatted("{} and {} come from different sweeps: they differ in {}", to_utf8(first_folder), name, what));
  }
  if (part.summary.ending == Ending::interrupted) {
    throw Error(name + ": this shard was interrupted, so some of its cases are missing: run it again");
  }
}

void check_complete(const std::vector<ShardReport>& parts) {
  constexpr std::size_t kMostNamed = 8;
  const std::uint32_t count = parts.front().summary.shard.count;
  std::vector<const ShardReport*> by_index(count);
  for (const ShardReport& part : parts) {
    const ShardReport*& slot = by_index[part.summary.shard.index - 1];
    if (slot != nullptr) {
      throw Error(formatted("{} and {} overlap: both are shard {}/{}", to_utf8(slot->folder), to_utf8(part.folder),
                            part.summary.shard.index, count));
    }
    slot = &part;
  }
  std::string named;
  std::size_t missing = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (by_index[i] != nullptr || ++missing > kMostNamed) continue;
    named += formatted("{}{}/{}", named.empty() ? "" : ", ", i + 1, count);
  }
  if (missing == 1) throw Error(formatted("shard {} is missing", named));
  if (missing > 1)
    throw Error(formatted("{} shards are missing: {}{}", missing, named, missing > kMostNamed ? ", ..." : ""));
}

void add_to(Summary& whole, const Summary& shard) {
  whole.ending = std::max(whole.ending, shard.ending);
  whole.loading_seconds += shard.loading_seconds;
  whole.seconds += shard.seconds;
  whole.explaining_seconds += shard.explaining_seconds;
  for (std::size_t i = 0; i < whole.ops.size(); ++i) whole.ops[i].add(shard.ops[i]);
  for (const auto& [cause, group] : shard.groups) whole.add(cause, group);
}

/// The file's name comes from the example, whose op is a known one, and never from text in a file.
Artifact read_example(const std::vector<ShardReport>& parts, const Example& example) {
  const auto has_it = [&](const ShardReport& part) {
    const auto group = part.summary.groups.find(example.cause);
    if (group == part.summary.groups.end()) return false;
    const std::vector<std::uint64_t>& numbers = group->second.first_cases;
    return std::find(numbers.begin(), numbers.end(), example.number) != numbers.end();
  };
  const fs::path file = std::find_if(parts.begin(), parts.end(), has_it)->folder / artifact_path(example.id());
  Artifact artifact = read_artifact_file(file);
  if (artifact.id != example.id() || artifact.cause != example.cause) {
    throw Error(to_utf8(file) + ": this is not the mismatch that the summary beside it lists");
  }
  return artifact;
}

SweepResult with_artifacts(Summary summary, const std::vector<ShardReport>& parts) {
  SweepResult result{std::move(summary)};
  for (const Example& example : result.summary.examples()) result.artifacts.push_back(read_example(parts, example));
  return result;
}

}  // namespace

SweepResult read_report(const fs::path& folder) {
  const ShardReport part = read_part(folder);
  return with_artifacts(part.summary, {part});
}

SweepResult merge_reports(const std::vector<fs::path>& folders) {
  if (folders.empty()) throw Error("there are no reports to merge");
  std::vector<ShardReport> parts;
  parts.reserve(folders.size());
  for (const fs::path& folder : folders) parts.push_back(read_part(folder));
  std::stable_sort(parts.begin(), parts.end(), [](const ShardReport& a, const ShardReport& b) {
    return a.summary.shard.index < b.summary.shard.index;
  });

  Summary whole = parts.front().summary;
  for (const ShardReport& part : parts) {
    check_belongs(part, whole, parts.front().folder);
    if (&part != &parts.front()) add_to(whole, part.summary);
  }
  check_complete(parts);
  whole.shard = {};
  return with_artifacts(std::move(whole), parts);
}

}  // namespace samestep::reports
