/// Pipes and plug-ins. They are tested here because they need the program.

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "cli/tests/bad_candidates/misdeeds.h"
#include "harness/candidates/built_in.hpp"
#include "harness/candidates/open.hpp"
#include "harness/cases/verify.hpp"
#include "harness/ops/arithmetic.hpp"
#include "harness/sweep/sweep.hpp"
#include "platform/files.hpp"
#include "testing/support.hpp"
#include "world/export.hpp"

namespace samestep {
namespace {

const std::string kBadPipe = "pipe:\"" PATH_OF_BAD_PIPE "\"";
const std::string kBadPlugin = "plugin:" PATH_OF_BAD_PLUGIN;
const std::string kServe = "pipe:\"" PATH_OF_SAMESTEP "\" serve";
const std::string kFlatPlugin = "plugin:" PATH_OF_FLAT_PLUGIN;

std::shared_ptr<const Implementation> open(const std::string& name, double timeout = 60) {
  return open_implementation(name, {timeout, path_from_utf8(PATH_OF_SAMESTEP)});
}

/// Runs 300 cases of `negate`, with misdeeds at some indices, and checks that those without a lapse are right.
std::vector<Lapse> lapses_of(const std::string& name, const std::map<std::size_t, Misdeed>& misdeeds,
                             double timeout = 60) {
  const Op& op = op_named("negate");
  Values inputs(*op.input, 300);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Misdeed misdeed = misdeeds.contains(i) ? misdeeds.at(i) : kBehave;
    static_cast<VecIn*>(inputs[i])->a = {static_cast<float>(i), static_cast<float>(misdeed), 2};
  }
  Answers answers;
  open(name, timeout)->start(open_world({}))->run(op, inputs, answers);
  std::size_t right = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto is_its = [&](const Lapse& lapse) { return lapse.index == i; };
    if (std::any_of(answers.lapses.begin(), answers.lapses.end(), is_its)) continue;
    right += static_cast<const Result<Vec>*>(answers.outputs[i])->result.x == -static_cast<float>(i) ? 1 : 0;
  }
  CHECK(right + answers.lapses.size() == inputs.size());
  return answers.lapses;
}

/// In the middle of a batch and at its end.
void check_pinned(const std::string& name, Misdeed misdeed, const std::string& cause, const std::string& words,
                  Lapse::Kind kind = Lapse::Kind::failed) {
  INFO(name, ": ", cause);
  const std::vector<Lapse> lapses = lapses_of(name, {{70, misdeed}, {299, misdeed}});
  REQUIRE(lapses.size() == 2);
  CHECK(lapses[0].index == 70);
  CHECK(lapses[1].index == 299);
  for (const Lapse& lapse : lapses) {
    INFO(lapse.details);
    CHECK(lapse.kind == kind);
    CHECK(lapse.cause == cause);
    CHECK(lapse.details.find(words) != std::string::npos);
    CHECK(lapse.earlier.empty());
  }
}

void check_needs_the_poison(const std::vector<Lapse>& lapses, std::size_t index, const std::string& cause) {
  REQUIRE(lapses.size() == 1);
  CHECK(lapses[0].index == index);
  CHECK(lapses[0].cause == cause);
  REQUIRE(lapses[0].earlier.size() == 1);
  CHECK(static_cast<const VecIn*>(lapses[0].earlier[0].get())->a.y == static_cast<float>(kPoison));
}

TEST_CASE("each misdeed of a pipe or a plug-in is pinned to its case, and the rest are answered") {
  for (const std::string& name : {kBadPipe, kBadPlugin}) {
    check_pinned(name, kCrash, "crashed", "last words");
    check_pinned(name, kExit, "exited", "exit status 3");
    check_pinned(name, kPrint, "wrote stray output", "debug: got here");
    check_pinned(name, kFlood, "flooded standard error", "1 MiB");
    check_pinned(name, kThrow, "threw", "its reason");
    check_pinned(name, kBadValue, "gave a bad reply", "expected");
    check_pinned(name, kSkip, "its reason", "", Lapse::Kind::skipped);
    check_pinned(name, kRefuse, "refused", "its reason", Lapse::Kind::refused);
  }
  check_pinned(kBadPipe, kWrongId, "gave the wrong id", "expected the id");
  check_pinned(kBadPipe, kHalfLine, "wrote half a line", "res");
  check_pinned(kBadPipe, kHalfLineAndExit, "wrote half a line", "no newline");
  check_pinned(kBadPipe, kPrintAfter, "wrote stray output", "debug: done");
  check_pinned(kBadPipe, kOmitField, "missing fields", "", Lapse::Kind::incomplete);
}

TEST_CASE("a hang is pinned to its case") {
  for (const std::string& name : {kBadPipe, kBadPlugin}) {
    const std::vector<Lapse> lapses = lapses_of(name, {{3, kHang}}, 0.75);
    REQUIRE(lapses.size() == 1);
    CHECK(lapses[0].index == 3);
    CHECK(lapses[0].cause == "timed out");
  }
}

TEST_CASE("logging is no flood, however much it adds up to") {
  std::map<std::size_t, Misdeed> all;
  for (std::size_t i = 0; i < 100; ++i) all[i] = kChatter;
  for (const std::string& name : {kBadPipe, kBadPlugin}) CHECK(lapses_of(name, all).empty());
}

TEST_CASE("a leak comes with the one earlier case that shows it") {
  for (const std::string& name : {kBadPipe, kBadPlugin}) {
    INFO(name);
    check_needs_the_poison(lapses_of(name, {{43, kLeak}, {200, kPoison}}), 43, "leaks state");
    check_needs_the_poison(lapses_of(name, {{20, kPoison}, {90, kCrashIfPoisoned}}), 90, "crashed");
  }
}

TEST_CASE("an op that crashes on every case is given up") {
  std::map<std::size_t, Misdeed> all;
  for (std::size_t i = 0; i < 300; ++i) all[i] = kCrash;
  const std::vector<Lapse> lapses = lapses_of(kBadPipe, all);
  REQUIRE(lapses.size() == 300);
  CHECK(lapses[24].cause == "crashed");
  CHECK(lapses[25].kind == Lapse::Kind::skipped);
}

TEST_CASE("a plug-in's impossible outputs and exceptions are findings") {
  const auto runner = open(kBadPlugin)->start(open_world({}));
  const auto lapse_for = [&](std::string_view name) {
    Answers answers;
    runner->run(op_named(name), Values(*op_named(name).input, 1), answers);
    return answers.lapses.at(0).cause + ": " + answers.lapses.at(0).details;
  };
  CHECK(lapse_for("cell_contents") == "gave a bad reply: a list has the count 2, but no items");
  CHECK(lapse_for("plane_side") == "gave a bad reply: 200 is no plane_side");
  CHECK(lapse_for("dot").starts_with("threw: it asked `allocate` for"));
}

TEST_CASE("trouble before the first case names its phase") {
  const auto load_under = [](std::string_view rules) {
    static_cast<void>(open(kBadPlugin)->under(parse_rules(rules))->start(open_world({})));
  };
  CHECK(testing::fails_with("crashed while loading the world", [&] { load_under("original"); }));
  CHECK(testing::fails_with("failed while loading the world: not those rules", [&] { load_under("openac"); }));
  CHECK(testing::fails_with("exited while starting: exit status 4", [] { open("pipe:exit 4"); }));
  CHECK(testing::fails_with("rebuild it", [] { open("plugin:" PATH_OF_STALE_PLUGIN); }));
  CHECK(testing::fails_with("cannot load", [] { open("plugin:absent.so"); }));
  CHECK(testing::fails_with(R"(did you mean "plugin")", [] { open("plugn:a.so"); }));
  CHECK(testing::fails_with("names nothing to run", [] { open("pipe:"); }));
}

TEST_CASE("the recorded cases pass through a pipe and a plug-in, with their traces and rules") {
  const VerifyOptions options{.paths = {testing::project_file("fixtures/vectors")}};
  const Verification direct = verify(*built_in("flat"), open_world({}), options);
  for (const std::string& name : {kServe, kFlatPlugin}) {
    const Verification result = verify(*open(name), open_world({}), options);
    CHECK(result.cases == direct.cases);
    CHECK(result.mismatches == 0);
    CHECK(result.digest == direct.digest);
  }
}

TEST_CASE("a pipe may be the reference and a plug-in the candidate, on data files") {
  const testing::ScratchFolder folder;
  static_cast<void>(world::export_world(open_world({}).source(), folder / "données du jeu"));
  const SweepResult result =
      sweep(open_world(to_utf8(folder / "données du jeu")), {.pair = {open(kServe), open(kFlatPlugin)}, .cases = 3000});
  CHECK(result.summary.cases() == 3000);
  CHECK(result.summary.mismatches() == 0);
}

TEST_CASE("a rare leak is not taken for a wrong answer") {
  const SweepResult result =
      sweep(open_world({}), {.pair = {built_in("graph"), open(kBadPipe + " leaky")}, .cases = 1000});
  const Lapse& lapse = result.artifacts.at(0).mismatch.candidate.lapse.value();
  CHECK(lapse.cause == "leaks state");
  CHECK(lapse.earlier.size() == 1);
}

TEST_CASE("a sweep goes on after crashes, and makes an artifact of one") {
  const SweepResult result =
      sweep(open_world({}), {.pair = {built_in("graph"), open(kBadPipe + " often")}, .cases = 1000});
  CHECK(result.summary.cases() == 1000);
  CHECK(result.summary.mismatches() > 1);
  const Lapse& lapse = result.artifacts.at(0).mismatch.candidate.lapse.value();
  CHECK(lapse.cause == "crashed");
  CHECK(lapse.details.find("last words") != std::string::npos);
}

}  // namespace
}  // namespace samestep
