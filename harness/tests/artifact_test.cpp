#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "harness/artifacts/crop.hpp"
#include "harness/artifacts/replay.hpp"
#include "harness/cases/verify.hpp"
#include "harness/generate/generator.hpp"
#include "harness/ops/bodies.hpp"
#include "harness/ops/trees.hpp"
#include "harness/shrink/edits.hpp"
#include "harness/shrink/reduce.hpp"
#include "harness/tests/doubles.hpp"
#include "testing/support.hpp"

namespace samestep {
namespace {

using testing::Altered;
using testing::fails_with;
using testing::ScratchFolder;
using testing::sweep_of;
using testing::town;

bool says(const std::vector<std::string>& sentences, std::string_view words) {
  return std::any_of(sentences.begin(), sentences.end(),
                     [&](const std::string& each) { return each.find(words) != std::string::npos; });
}

std::string replaced(std::string text, std::string_view old, std::string_view by) {
  REQUIRE(text.find(old) != std::string::npos);
  return text.replace(text.find(old), old.size(), by);
}

std::vector<Artifact> artifacts_of(SweepOptions options) {
  options.fail_fast = true;
  std::vector<Artifact> artifacts = sweep(town(), options).artifacts;
  REQUIRE_FALSE(artifacts.empty());
  return artifacts;
}

const Artifact& a_tie() {
  static const Artifact artifact =
      artifacts_of(sweep_of(built_in("fault:reverse-leaf-order"), "static_overlap", 100)).front();
  return artifact;
}

Cause cause_of_impacts(const ImpactOut& a, const ImpactOut& b) {
  const Op& op = op_named("time_of_impact");
  return apparent_cause({}, {&op, Value(*op.input), {Value(*op.output, &a)}, {Value(*op.output, &b)}});
}

TEST_CASE("each fault is caught, shrunk and named, and its artifact replays from the file alone") {
  const std::vector<std::pair<std::string, std::string>> faults{{"reverse-leaf-order", "polygons backwards"},
                                                                {"decimal-round-trip", "decimal digits"},
                                                                {"renormalize-planes", "length of their normal"},
                                                                {"swap-children", "children of each node"},
                                                                {"negative-child-first", "planes are turned round"},
                                                                {"drop-solid-marks", "no leaf is solid"},
                                                                {"door-ajar", "posed ajar"}};
  const ScratchFolder folder;
  for (const auto& fault : faults) {
    CAPTURE(fault.first);
    for (const Artifact& artifact : artifacts_of(sweep_of(built_in("fault:" + fault.first), "all", 100'000))) {
      CHECK(artifact.reproduces);
      CHECK(count_polygons(*artifact.world.source().whole()) <= 3);
      CHECK(says(artifact.explanation.looks_like, fault.second));
      const auto file = folder.write("artifact.json", to_json(artifact));
      CHECK(to_json(read_artifact_file(file)) == to_json(artifact));
      const Replay again = replay({file});
      CHECK(again.ran_both);
      CHECK(again.cause == artifact.cause);
      CHECK(same_reply(again.answered.candidate, artifact.mismatch.candidate));
      CHECK(replay({.file = file, .candidate = built_in("flat")}).verdict == Verdict::same);
    }
  }
}

TEST_CASE("a fault in the order of loading is caught, and survives the crop") {
  world::World world = *town().source().whole();
  for (CellRecord& room : world.cells) std::reverse(room.visible.begin(), room.visible.end());
  SweepOptions options = sweep_of(built_in("fault:sorted-visible-cells"), "cell_contents", 100'000);
  options.fail_fast = true;
  const SweepResult result = sweep(open_in_memory(world), options);
  CHECK(result.summary.worlds_differ());
  const ScratchFolder folder;
  const Replay again = replay({folder.write("artifact.json", to_json(result.artifacts.at(0)))});
  CHECK(says(again.explanation.looks_like, "visible cells are sorted"));
}

TEST_CASE("the order of visible cells shows on the town too") {
  for (const Artifact& artifact : artifacts_of(sweep_of(built_in("fault:sorted-visible-cells"), "all", 100'000))) {
    CHECK(artifact.reproduces);
    CHECK(says(artifact.explanation.looks_like, "visible cells are sorted"));
  }
}

TEST_CASE("a tie is told by the tree's order") {
  CHECK(says(a_tie().explanation.looks_like, "the order within a leaf decides"));
}

TEST_CASE("rounding is told from another decision") {
  CHECK(cause_of_impacts({.time = 0.5F}, {.time = 0.50000006F}).nature == Nature::rounding);
  CHECK(cause_of_impacts({.time = 0.0F}, {.time = -0.0F}).nature == Nature::rounding);
  CHECK(cause_of_impacts({.time = 0.5F}, {.time = 0.5002F}).nature == Nature::decision);
  CHECK(cause_of_impacts({.time = 0.5F}, {.time = std::nanf("")}).nature == Nature::decision);
  CHECK(cause_of_impacts({.normal = {1e-9F}}, {.normal = {}}).field == "normal");
  CHECK(cause_of_impacts({.normal = {1e-9F}, .time = 1}, {}).field == "time");
}

TEST_CASE("a signed zero is called one") {
  const auto candidate = std::make_shared<Altered>([](const Op& op, const void* /*in*/, void* out) {
    if (op.name == "static_overlap" && static_cast<OverlapOut*>(out)->normal.x == 0)
      static_cast<OverlapOut*>(out)->normal.x = -0.0F;
    return std::optional<Lapse>();
  });
  CHECK(says(artifacts_of(sweep_of(candidate, "static_overlap", 50))[0].explanation.looks_like, "a signed zero"));
}

TEST_CASE("traces part in the first differing call, or in the caller of different calls") {
  const auto line = [](int depth, const char* name, const char* result) { return TraceLine{depth, name, "-", result}; };
  const Trace trace{line(2, "a", "ok"), line(2, "b", "ok"), line(1, "c", "ok"), line(0, "d", "ok")};
  CHECK(Traces{trace, trace}.parting_call() == nullptr);
  CHECK(Traces{trace, {trace[0], line(2, "b", "slid")}}.parting_call()->name == "b");
  CHECK(Traces{trace, {trace[0], line(2, "x", "ok")}}.parting_call()->name == "c");
  CHECK(Traces{{}, trace}.parting_call()->name == "a");
}

TEST_CASE("a trajectory shrinks to the tick in which the bodies part") {
  const std::vector<Artifact> artifacts = artifacts_of(sweep_of(built_in("fault:swap-children"), "trajectory", 1000));
  std::size_t with_one_tick = 0;
  for (const Artifact& artifact : artifacts) {
    with_one_tick += static_cast<const TrajectoryIn*>(artifact.mismatch.input.get())->ticks.size() == 1 ? 1 : 0;
    CHECK(artifact.explanation.course.starts_with("the bodies part in ticks["));
    CHECK_FALSE(artifact.explanation.place.empty());
  }
  CHECK(with_one_tick * 2 > artifacts.size());
}

TEST_CASE("shrinking takes steps out of moves, and makes none long") {
  const auto length_of = [](const Artifact& artifact) {
    const auto& in = *static_cast<const TransitionIn*>(artifact.mismatch.input.get());
    return distance(in.begin_pos, in.end_pos);
  };
  SweepOptions options = sweep_of(built_in("fault:swap-children"), "transition", 1000);
  const std::vector<Artifact> shrunk = artifacts_of(options);
  options.shrink.seconds = 0;
  const std::vector<Artifact> found = artifacts_of(options);
  std::size_t steps_shrunk = 0;
  std::size_t steps_found = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    CHECK(length_of(shrunk.at(i)) < length_of(found[i]) + 2);
    steps_shrunk += shrunk[i].explanation.traces.reference.size();
    steps_found += found[i].explanation.traces.reference.size();
  }
  CHECK(steps_shrunk < steps_found);
}

TEST_CASE("without traces, the ladder leads from a move to the tree query at fault") {
  const auto candidate = std::make_shared<Altered>(nullptr, "fault:reverse-leaf-order");
  candidate->lacked_op = "find_collisions";
  const Artifact artifact = artifacts_of(sweep_of(candidate, "transition", 2000)).front();
  CHECK(artifact.explanation.place.empty());
  REQUIRE(artifact.explanation.lowest);
  CHECK(artifact.explanation.lowest->op->layer == Layer::trees);
}

TEST_CASE("a side that takes one world has only its input shrunk, and the artifact says so") {
  const auto candidate = std::make_shared<Altered>(nullptr, "fault:swap-children");
  candidate->loads_any_world = false;
  int starts = 0;
  candidate->on_start = [&] { ++starts; };
  const Artifact artifact = artifacts_of(sweep_of(candidate, "hits_solid", 20)).front();
  CHECK(starts == 1);
  CHECK(says(artifact.notes, "only the input was shrunk"));
  CHECK(count_polygons(*artifact.world.source().whole()) > 3);
}

TEST_CASE("a crop gives every op the same answers as the whole world, and is smaller") {
  const Pair pair{built_in("graph"), built_in("flat")};
  for (const OpenWorld& world : {town(), open_world("random:3")}) {
    Trial trial(pair, world);
    Generator generator(world, {});
    for (const Op& op : all_ops()) {
      if (op.reads == Reads::nothing || !generator.can_make(op)) continue;
      CAPTURE(std::string(op.name));
      Values inputs(*op.input);
      generator.make_block(op, 5, 0, 3, inputs);
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        const AnsweredCase answered = trial.run(op, Value(*op.input, inputs[i]));
        const Crop crop = crop_for(pair, world, answered);
        CHECK(crop.reproduces);
        CHECK(same_reply(Trial(pair, crop.world).run(op, answered.input).reference, answered.reference));
        if (op.layer == Layer::trees)
          CHECK(crop.world.source().whole()->cells.size() < world.source().whole()->cells.size());
      }
    }
  }
}

TEST_CASE("removing runs leaves exactly the items that are needed") {
  for (const std::vector<int>& needed : {std::vector<int>{}, {0}, {99}, {3, 4, 61}}) {
    std::vector<int> items(100);
    for (int i = 0; i < 100; ++i) items[static_cast<std::size_t>(i)] = i;
    int tries = 0;
    remove_runs(items.size(), [&](std::size_t first, std::size_t count) {
      ++tries;
      std::vector<int> fewer = items;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(first),
                  fewer.begin() + static_cast<std::ptrdiff_t>(first + count));
      if (!std::includes(fewer.begin(), fewer.end(), needed.begin(), needed.end())) return false;
      items = fewer;
      return true;
    });
    CHECK(items == needed);
    CHECK(tries < 40);
  }
}

TEST_CASE("an input shrinks to round numbers nearby, without a zero size") {
  const Op& op = op_named("hits_solid");
  const HitsSolidIn start{{}, {{1.2345F, -7.77F, 0.31F}, 0.4321F}, true};
  Value input(*op.input, &start);
  const auto& in = *static_cast<const HitsSolidIn*>(input.get());
  CHECK(reduce_input(input, [&] { return in.sphere.center.x > 1.21F; }));
  const HitsSolidIn expected{{}, {{1.23F, -8, 0}, 0.4F}, false};
  CHECK(same_bits(*op.input, &in, &expected));
}

TEST_CASE("a step that shrinks keeps its start") {
  FindCollisionsIn start;
  start.path.num_sphere = 1;
  start.path.local_space_sphere[kFoot] = {{5.1F, 0, 0}, 1};
  start.path.local_space_curr_center[kFoot] = {5.9F, 0, 0};
  start.path.global_curr_center[kFoot] = {70, 0, 0};
  Value input(*op_named("find_collisions").input, &start);
  const Path& path = static_cast<const FindCollisionsIn*>(input.get())->path;
  CHECK(reduce_input(input, [&] { return path.local_space_sphere[kFoot].radius > 0; }));
  CHECK(path.local_space_curr_center[kFoot].x == 6);
  CHECK(path.global_curr_center[kFoot].x == 0);  // No sphere goes with it.
}

TEST_CASE("shrinking an unshrunk artifact gives what the sweep gives") {
  SweepOptions options = sweep_of(built_in("fault:reverse-leaf-order"), "static_overlap", 100);
  options.shrink.seconds = 0;
  const Artifact large = artifacts_of(options).front();
  CHECK(large.shrunk_to.empty());
  const ScratchFolder folder;
  const Replay again = replay({folder.write("large.json", to_json(large))});
  CHECK(to_json(shrink(again, {.seconds = 3600})) == to_json(a_tie()));
  CHECK(says(shrink(again, {.stop = [] { return true; }}).notes, "cut short"));
}

TEST_CASE("between rule sets, each group names its rule") {
  SweepOptions options =
      sweep_of(built_in("flat@ace+edge_slide_moves+fresh_cell_list+run_rate_800"), "transition", 2000);
  options.make_artifacts = false;
  std::set<std::string> rules;
  for (const auto& [cause, group] : sweep(town(), options).summary.groups) rules.insert(cause.rule);
  rules.erase("several together");
  CHECK(rules == std::set<std::string>{"edge_slide_moves", "fresh_cell_list"});
}

TEST_CASE("with an outside candidate, trying the rules finds the one that it follows") {
  SweepOptions options = sweep_of(std::make_shared<Altered>(nullptr, "flat@ace+fresh_cell_list"), "transition", 300);
  options.make_artifacts = false;
  CHECK(sweep(town(), options).summary.groups.begin()->first.rule.empty());
  options.pair.try_rules = true;
  const Summary summary = sweep(town(), options).summary;
  REQUIRE_FALSE(summary.groups.empty());
  for (const auto& [cause, group] : summary.groups) {
    if (cause.nature == Nature::decision) CHECK(cause.rule.find("fresh_cell_list") != std::string::npos);
  }
}

TEST_CASE("a file never starts outside code: its stored answer is shown") {
  const ScratchFolder folder;
  for (const char* name : {"pipe:touch started", "plugin:./port.so"}) {
    const auto file = folder.write("a.json", replaced(to_json(a_tie()), "fault:reverse-leaf-order", name));
    const Replay stored = replay({file});
    CHECK(stored.verdict == Verdict::mismatch);
    CHECK_FALSE(stored.ran_both);
    CHECK(says(stored.notes, "stored answer"));
    CHECK(stored.explanation.looks_like == a_tie().explanation.looks_like);
    CHECK(fails_with("name it with --candidate", [&] { static_cast<void>(shrink(stored, {})); }));
  }
}

TEST_CASE("an artifact and the fixture saved from it are recorded cases") {
  const ScratchFolder folder;
  const auto file = folder.write("artifact.json", to_json(a_tie()));
  const auto fixture = folder.write("tie.json", fixture_json(replay({file}), "tie"));
  CHECK(verify(*built_in("flat"), town(), {.paths = {folder.path()}}).mismatches == 0);
  const auto fault = built_in("fault:reverse-leaf-order");
  CHECK(verify(*fault, town(), {.paths = {folder.path()}}).mismatches == 2);
  CHECK(replay({fixture}).verdict == Verdict::same);
  CHECK(replay({.file = fixture, .candidate = fault}).verdict == Verdict::mismatch);
  CHECK(read_known_causes(folder.path()) == std::vector{a_tie().cause});
}

TEST_CASE("a case is picked by its id, and held against its recorded output") {
  const ScratchFolder folder;
  const auto file = folder.write(
      "cases.jsonl", R"({"id": "right", "op": "dot", "in": {"a": [1, 2, 3], "b": [1, 1, 1]}, "out": {"result": 6}}
                        {"id": "wrong", "op": "dot", "in": {"a": [1, 2, 3], "b": [1, 1, 1]}, "out": {"result": 7}})");
  CHECK(replay({file, "right"}).verdict == Verdict::same);
  CHECK(replay({file, "wrong"}).explanation.differences.at(0).a == "7.0");
  CHECK(fails_with("pick one with --id", [&] { static_cast<void>(replay({file})); }));
  CHECK(fails_with("did you mean \"wrong\"", [&] { static_cast<void>(replay({file, "wrng"})); }));
}

TEST_CASE("an artifact of game geometry says so") {
  world::World world = *town().source().whole();
  world.provenance.game_geometry = true;
  const SweepResult result = sweep(open_in_memory(world), sweep_of(built_in("fault:swap-children"), "hits_solid", 20));
  CHECK(says(result.artifacts.at(0).notes, "may not redistribute"));
  CHECK(result.artifacts[0].world.source().info().provenance.game_geometry);
  CHECK(a_tie().notes.empty());
}

TEST_CASE("a damaged artifact is refused with its place") {
  const ScratchFolder folder;
  const std::string good = to_json(a_tie());
  const auto refuses = [&](std::string_view words, const std::string& text) {
    return fails_with(words, [&] { static_cast<void>(replay({folder.write("bad.json", text)})); });
  };
  CHECK(refuses("has version 2", replaced(good, "\"version\": 1", "\"version\": 2")));
  CHECK(refuses(R"("candidate_ou"; did you mean "candidate_out")", replaced(good, "candidate_out", "candidate_ou")));
  CHECK(refuses(R"("wrold"; did you mean "world")", replaced(good, R"("world":)", R"("wrold":)")));
  CHECK(refuses("group.nature", replaced(good, "\"decision\"", "\"grave\"")));
  CHECK(refuses("unknown fault", replaced(good, "fault:reverse-leaf-order", "fault:none")));
  CHECK(refuses("bad.json", good.substr(0, good.size() / 2)));
  CHECK(refuses("holds no case", ""));
}

}  // namespace
}  // namespace samestep
