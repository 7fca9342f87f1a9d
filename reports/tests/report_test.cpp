#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "harness/tests/doubles.hpp"
#include "platform/files.hpp"
#include "reports/folder.hpp"
#include "reports/junit.hpp"
#include "reports/summary_file.hpp"
#include "testing/support.hpp"

namespace samestep::reports {
namespace {

namespace fs = std::filesystem;
using testing::fails_with;
using testing::ScratchFolder;
using testing::sweep_of;
using testing::town;

/// All that a result stores, but for the times.
std::map<std::string, std::string> content_of(SweepResult result) {
  result.summary.seconds = result.summary.loading_seconds = result.summary.explaining_seconds = 0;
  std::map<std::string, std::string> files{{"summary", summary_json(result)}};
  for (const Artifact& artifact : result.artifacts) files[artifact.id] = to_json(artifact);
  return files;
}

SweepOptions small_sweep(const char* candidate = "fault:swap-children") {
  return sweep_of(built_in(candidate), "hits_solid", 600);
}

fs::path written(const fs::path& folder, const SweepOptions& options, const OpenWorld& world = town()) {
  ReportFolder(folder).write(sweep(world, options));
  return folder;
}

TEST_CASE("threads and shards change nothing, and a report accepts all of its own groups") {
  SweepOptions options = sweep_of(built_in("fault:swap-children"), "trees,transitions", 9000);
  options.shrink.input_steps = options.shrink.world_steps = 20;
  const SweepResult whole = sweep(town(), options);
  REQUIRE(whole.summary.groups.size() > 20);

  options.threads = 3;
  CHECK(content_of(sweep(town(), options)) == content_of(whole));

  const ScratchFolder folder;
  std::vector<fs::path> shards;
  for (const std::uint32_t index : {3, 1, 2}) {
    options.shard = {index, 3};
    shards.push_back(written(folder / std::to_string(index), options));
  }
  CHECK(content_of(merge_reports(shards)) == content_of(whole));

  options.known = read_known_causes(shards.back());
  CHECK(verdict_of(sweep(town(), options).summary) == "known");
}

TEST_CASE("a report reads back as it was written") {
  SweepOptions options = small_sweep();
  options.seed = ~std::uint64_t{0};
  options.pair.comparison = {Scope::contact, {"cell_array"}};
  options.landblocks = {town().source().landblock_ids().front()};
  options.ops = select_ops("dot,hits_solid,transition");
  const SweepResult result = sweep(town(), options);
  const ScratchFolder folder;
  ReportFolder(folder / "new" / "deep").write(result);
  CHECK(content_of(read_report(folder / "new" / "deep")) == content_of(result));
}

TEST_CASE("merging refuses shards that overlap, are missing, were interrupted or come from different sweeps") {
  const ScratchFolder folder;
  SweepOptions options = small_sweep("flat");
  options.shard = {1, 2};
  const fs::path first = written(folder / "first", options);
  const auto refuses = [&](std::string_view words, const std::vector<fs::path>& shards) {
    return fails_with(words, [&] { static_cast<void>(merge_reports(shards)); });
  };
  CHECK(refuses("shard 2/2 is missing", {first}));
  CHECK(refuses("overlap", {first, first}));
  CHECK(refuses("it has no summary.json", {first, folder / "nowhere"}));

  options.shard = {2, 2};
  CHECK(merge_reports({first, written(folder / "second", options)}).summary.cases() == 600);
  CHECK(refuses("differ in the world", {first, written(folder / "second", options, open_world("random:1"))}));
  const std::vector<std::pair<const char*, std::function<void(SweepOptions&)>>> changes{
      {"--seed", [](SweepOptions& other) { other.seed = 2; }},
      {"--cases", [](SweepOptions& other) { other.cases = 601; }},
      {"--candidate", [](SweepOptions& other) { other.pair.candidate = built_in("flat@original"); }},
      {"--compare", [](SweepOptions& other) { other.pair.comparison = {Scope::position, {}}; }},
      {"the ops", [](SweepOptions& other) { other.ops = select_ops("hits_walkable"); }},
      {"the number of shards", [](SweepOptions& other) { other.shard = {2, 3}; }},
      {"was interrupted", [](SweepOptions& other) { other.stop = [] { return true; }; }}};
  for (const auto& [words, change] : changes) {
    SweepOptions other = options;
    change(other);
    CHECK(refuses(words, {first, written(folder / "second", other)}));
  }
}

TEST_CASE("a new report removes the earlier one, and nothing of the user's") {
  const ScratchFolder folder;
  written(folder.path(), small_sweep());
  const fs::path stale = folder.path() / artifact_path(read_report(folder.path()).artifacts.at(0).id);
  const fs::path copy = folder.write("mismatches/kept-for-later.json", read_text_file(stale));
  const fs::path notes = folder.write("notes.txt", "mine");
  CHECK(ReportFolder(folder.path()).would_clear(folder / "mismatches"));
  CHECK_FALSE(ReportFolder(folder.path()).would_clear(copy));

  written(folder.path(), small_sweep("flat"));
  CHECK_FALSE(fs::exists(stale));
  CHECK(verdict_of(read_report(folder.path()).summary) == "same");
  ReportFolder(folder.path()).clear();
  std::vector<fs::path> left;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path())) {
    if (!entry.is_directory()) left.push_back(entry.path());
  }
  std::sort(left.begin(), left.end());
  CHECK(left == std::vector{copy, notes});
}

TEST_CASE("a folder that cannot take a report is refused before the run") {
  for (const char* name : {"summary.json", "junit.xml", "mismatches/transition-7.json", "mismatches"}) {
    const ScratchFolder folder;
    fs::create_directories((folder / name).parent_path());
    const fs::path mine = folder.write(name, "mine");
    CHECK(fails_with(to_utf8(mine.filename()), [&] { ReportFolder{folder.path()}; }));
    CHECK(read_text_file(mine) == "mine");
  }
}

TEST_CASE("a damaged summary is refused with its place") {
  const ScratchFolder folder;
  const std::string good = summary_json(sweep(town(), small_sweep()));
  const auto refuses = [&](std::string_view words, std::string_view old, std::string_view by) {
    const fs::path file = folder.write("summary.json", std::string(good).replace(good.find(old), old.size(), by));
    return fails_with(words, [&] { static_cast<void>(read_summary(file)); });
  };
  CHECK(refuses("has version 7", "\"version\": 1", "\"version\": 7"));
  CHECK(refuses("not the sums", "\"cases\": 600", "\"cases\": 601"));
  CHECK(refuses("is no shard", "1/1", "3/2"));
  CHECK(refuses("ops.../hits_solid", "\"hits_solid\"", "\"../hits_solid\""));
}

TEST_CASE("in JUnit a new group fails its op, and a candidate's text stays text") {
  const auto candidate = std::make_shared<testing::Altered>([](const Op& op, const void* /*in*/, void* /*out*/) {
    return op.name == "dot" ? std::optional(Lapse{.kind = Lapse::Kind::failed, .cause = "<b>&\x01\xFF"}) : std::nullopt;
  });
  SweepOptions options = sweep_of(candidate, "dot,cross", 10);
  const SweepResult result = sweep(town(), options);
  const std::string xml = junit_xml(result, "my report");
  CHECK(xml.find(R"(tests="2" failures="1" errors="0")") != std::string::npos);
  CHECK(xml.find("&#60;b&#62;&#38;\xEF\xBF\xBD\xEF\xBF\xBD") != std::string::npos);
  CHECK(xml.find(R"(replay 'my report/mismatches/dot-0.json' --candidate 'pipe:./altered '\''port'\''')") !=
        std::string::npos);

  options.known = result.summary.causes_in_order();
  CHECK(junit_xml(sweep(town(), options), "").find(R"(failures="0" errors="0")") != std::string::npos);
  options.stop = [] { return true; };
  CHECK(junit_xml(sweep(town(), options), "").find(R"(errors="1")") != std::string::npos);
}

}  // namespace
}  // namespace samestep::reports
