#include "harness/sweep/sweep.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cfenv>

#include "harness/generate/generator.hpp"
#include "harness/ops/cells.hpp"
#include "harness/ops/moves.hpp"
#include "harness/ops/trees.hpp"
#include "harness/tests/doubles.hpp"
#include "platform/error.hpp"
#include "testing/support.hpp"

namespace samestep {
namespace {

using testing::Altered;
using testing::fails_with;
using testing::sweep_of;
using testing::town;

using BlockId = std::tuple<const Op*, std::uint64_t, std::size_t>;

std::vector<BlockId> blocks_of(Plan plan) {
  std::vector<BlockId> blocks;
  while (const std::optional<Block> block = plan.next()) blocks.emplace_back(block->op, block->number, block->count);
  return blocks;
}

std::uint64_t cases_in(const std::vector<BlockId>& blocks) {
  std::uint64_t cases = 0;
  for (const BlockId& block : blocks) cases += std::get<2>(block);
  return cases;
}

/// A candidate that gives this lapse whenever `hits_solid` is true.
std::shared_ptr<Altered> lapsing(const Lapse& lapse) {
  return std::make_shared<Altered>([lapse](const Op& /*op*/, const void* /*in*/, void* out) {
    return static_cast<Result<bool>*>(out)->result ? std::optional(lapse) : std::nullopt;
  });
}

std::shared_ptr<Altered> altering_moves(const std::function<void(MoveOut&)>& change) {
  return std::make_shared<Altered>([change](const Op& op, const void* /*in*/, void* out) {
    if (op.name == "transition") change(*static_cast<MoveOut*>(out));
    return std::optional<Lapse>();
  });
}

std::uint64_t mismatches_under(const std::shared_ptr<Altered>& candidate, const Comparison& comparison) {
  SweepOptions options = sweep_of(candidate, "transition", 300);
  options.pair.comparison = comparison;
  options.make_artifacts = false;
  return sweep(town(), options).summary.mismatches();
}

TEST_CASE("a plan has exactly the cases asked for, starves no op, and its shards split it") {
  const std::vector<const Op*> ops = select_ops("trees,cells,transitions,trajectories");
  for (const std::uint64_t cases : {1, 7, 100, 4097, 100'003}) {
    CAPTURE(cases);
    std::vector<BlockId> whole = blocks_of(Plan(ops, cases));
    CHECK(cases_in(whole) == cases);
    for (std::size_t i = 0; cases >= ops.size() && i < ops.size(); ++i) CHECK(std::get<0>(whole[i]) == ops[i]);

    std::vector<BlockId> joined;
    for (std::uint32_t index = 1; index <= 5; ++index) {
      const Plan plan(ops, cases, {index, 5});
      const std::vector<BlockId> part = blocks_of(plan);
      CHECK(plan.cases() == cases_in(part));
      joined.insert(joined.end(), part.begin(), part.end());
    }
    std::sort(whole.begin(), whole.end());
    std::sort(joined.begin(), joined.end());
    CHECK(joined == whole);
  }
  CHECK(Plan(ops, kMaxCases).cases() == kMaxCases);
}

TEST_CASE("a plan without an end keeps its ops in proportion") {
  const std::vector<const Op*> ops = select_ops("hits_solid,trajectory");
  Plan plan(ops, std::nullopt);
  std::map<const Op*, double> cases;
  for (int i = 0; i < 2000; ++i) {
    const Block block = *plan.next();
    cases[block.op] += static_cast<double>(block.count) / static_cast<double>(share_of(*block.op).weight);
  }
  CHECK(cases[ops[0]] == doctest::Approx(cases[ops[1]]).epsilon(0.02));
}

TEST_CASE("a shard is K/N from 1") {
  CHECK(parse_shard("2/4").index == 2);
  for (const char* text : {"0/4", "5/4", "2", "2/", "/4", "-1/4", "2/4/6", "1/0", "1/99999999999", ""}) {
    CHECK(fails_with("is no shard", [&] { static_cast<void>(parse_shard(text)); }));
  }
}

TEST_CASE("graph and flat agree, and only ops with different code are counted") {
  const Summary summary = sweep(town(), sweep_of(built_in("flat"), "all", 5000)).summary;
  CHECK(summary.cases() == 5000);
  CHECK(summary.mismatches() == 0);
  CHECK(summary.ops.size() + summary.omitted.size() == all_ops().size());
  for (const OpTally& tally : summary.ops) {
    CHECK(tally.op->reads == Reads::storage);
    CHECK(tally.cases > 0);
  }
  CHECK(
      fails_with("nothing to compare", [] { static_cast<void>(sweep(town(), sweep_of(built_in("flat"), "dot", 9))); }));
  CHECK(fails_with("same code", [] { static_cast<void>(sweep(town(), sweep_of(built_in("graph"), "all", 9))); }));
}

TEST_CASE("the digest follows the seed and the candidate's outputs") {
  const auto digest = [](const char* candidate, std::uint64_t seed) {
    SweepOptions options = sweep_of(built_in(candidate), "static_overlap", 600);
    options.seed = seed;
    options.make_artifacts = false;
    return sweep(town(), options).summary.digest();
  };
  CHECK(digest("flat", 1) == digest("flat", 1));
  CHECK(digest("flat", 1) != digest("flat", 2));
  CHECK(digest("flat", 1) != digest("fault:reverse-leaf-order", 1));
}

TEST_CASE("fail-fast ends at the same block on any number of threads, and passes known groups") {
  SweepOptions options = sweep_of(built_in("fault:reverse-leaf-order"), "hits_solid,find_solid_polygon", 20'000);
  options.fail_fast = true;
  options.make_artifacts = false;
  const Summary one = sweep(town(), options).summary;
  options.threads = 4;
  const Summary four = sweep(town(), options).summary;
  CHECK(one.ending == Ending::failed_fast);
  CHECK(one.cases() < 20'000);
  CHECK(one.cases() == four.cases());
  CHECK(one.digest() == four.digest());

  options.cases = 3000;
  options.fail_fast = false;
  options.known = sweep(town(), options).summary.causes_in_order();
  options.fail_fast = options.make_artifacts = true;
  const SweepResult accepted = sweep(town(), options);
  CHECK(accepted.summary.cases() == 3000);
  CHECK(accepted.summary.mismatches() > 0);
  CHECK(accepted.summary.new_mismatches() == 0);
  CHECK(accepted.artifacts.empty());
}

TEST_CASE("a stop keeps the results so far, with their artifacts") {
  SweepOptions options = sweep_of(built_in("fault:swap-children"), "hits_solid", kMaxCases);
  bool has_mismatch = false;
  options.progress = [&](const SweepProgress& progress) { has_mismatch = progress.mismatches > 0; };
  options.stop = [&] { return has_mismatch; };
  const SweepResult result = sweep(town(), options);
  CHECK(result.summary.ending == Ending::interrupted);
  CHECK(result.summary.mismatches() > 0);
  CHECK(result.artifacts.size() >= Group::kExamples);
}

TEST_CASE("the shortest timed sweep reaches every op") {
  SweepOptions options = sweep_of(built_in("flat"), "trees", 0);
  options.seconds = 1e-9;
  for (const OpTally& tally : sweep(town(), options).summary.ops) CHECK(tally.cases > 0);
}

TEST_CASE("skips are counted apart, and ops that a side lacks are named") {
  const auto candidate = lapsing({.kind = Lapse::Kind::skipped, .cause = "no solids yet"});
  candidate->lacked_op = "find_touching";
  const Summary summary = sweep(town(), sweep_of(candidate, "hits_solid,find_touching", 500)).summary;
  CHECK(summary.mismatches() == 0);
  CHECK(summary.cases() + summary.skipped() == 500);
  CHECK(summary.ops[0].skip_reasons.at("no solids yet") == summary.skipped());
  CHECK(summary.ops[0].outcomes == std::map<std::string, std::uint64_t>{{"false", summary.cases()}});
  CHECK(summary.omitted == std::vector<OmittedOp>{{&op_named("find_touching"), Omission::candidate_lacks}});
}

TEST_CASE("failures, missing fields and lone refusals are findings with an artifact") {
  using enum Lapse::Kind;
  const std::vector<std::pair<Lapse, std::string>> lapses{
      {{.kind = failed, .cause = "crashed", .details = "the tail"}, "the candidate crashed"},
      {{.kind = incomplete, .details = "the tail", .missing = {"result"}}, "the candidate gave no result"},
      {{.kind = refused, .details = "the tail"}, "the candidate alone refused"}};
  for (const auto& [lapse, description] : lapses) {
    const SweepResult result = sweep(town(), sweep_of(lapsing(lapse), "hits_solid", 100));
    CHECK(result.summary.mismatches() == result.summary.ops[0].outcomes.at("true"));
    REQUIRE(result.summary.groups.size() == 1);
    CHECK(describe(result.artifacts.at(0).cause) == description);
    CHECK(result.artifacts[0].mismatch.candidate.lapse->details == "the tail");
  }
}

TEST_CASE("two refusals agree, and two crashes do not") {
  for (const Lapse::Kind kind : {Lapse::Kind::refused, Lapse::Kind::failed}) {
    SweepOptions options = sweep_of(lapsing({.kind = kind}), "hits_solid", 100);
    options.pair.reference = lapsing({.kind = kind});
    CHECK((sweep(town(), options).summary.mismatches() == 0) == (kind == Lapse::Kind::refused));
  }
}

TEST_CASE("a difference in the loaded world is run first and reported first") {
  std::vector<std::string_view> order;
  SweepOptions options = sweep_of(std::make_shared<Altered>([&](const Op& op, const void* /*in*/, void* out) {
                                    order.push_back(op.name);
                                    if (op.name == "hits_solid") static_cast<Result<bool>*>(out)->result = false;
                                    if (op.name == "cell_contents") static_cast<CellContentsOut*>(out)->statics.clear();
                                    return std::optional<Lapse>();
                                  }),
                                  "hits_solid,cell_contents", 200);
  const SweepResult result = sweep(town(), options);
  CHECK(order.front() == "cell_contents");
  CHECK(result.summary.worlds_differ());
  const Cause first = result.summary.causes_in_order().front();
  CHECK(first.op == "cell_contents");
  CHECK_FALSE(result.artifacts_of(first).at(0)->world.source().whole()->landblocks.at(0).resolved);
}

TEST_CASE("a candidate with a new cause for every case gives a bounded report") {
  int crashes = 0;
  const auto candidate = std::make_shared<Altered>([&](const Op& /*op*/, const void* /*in*/, void* /*out*/) {
    return Lapse{.kind = Lapse::Kind::failed, .cause = std::to_string(++crashes)};
  });
  const SweepResult result = sweep(town(), sweep_of(candidate, "dot", 5000));
  CHECK(result.summary.new_mismatches() == 5000);
  CHECK(result.summary.groups.size() == Summary::kMaxGroups);
  CHECK(result.artifacts.size() == Summary::kMaxGroups);
  CHECK_FALSE(result.artifacts.at(0).reproduces);
}

TEST_CASE("a finding outlives a candidate that will not start again") {
  const auto candidate = std::make_shared<Altered>(nullptr, "fault:swap-children");
  candidate->on_start = [starts = 0]() mutable {
    if (++starts > 1) throw Error("out of processes");
  };
  const SweepResult result = sweep(town(), sweep_of(candidate, "hits_solid", 100));
  CHECK_FALSE(result.artifacts.at(0).reproduces);
  CHECK_FALSE(result.artifacts[0].explanation.differences.empty());
}

TEST_CASE("a side that changes the rounding mode ends the sweep") {
  const auto candidate = std::make_shared<Altered>([](const Op& /*op*/, const void* /*in*/, void* /*out*/) {
    std::fesetround(FE_UPWARD);
    return std::optional<Lapse>();
  });
  CHECK(fails_with("round", [&] { static_cast<void>(sweep(town(), sweep_of(candidate, "dot", 10))); }));
}

TEST_CASE("a narrower comparison passes what it leaves out, and nothing else") {
  const Comparison all;
  const Comparison contact(Scope::contact, {});
  const Comparison position(Scope::position, {});

  const auto untidy = altering_moves([](MoveOut& out) {
    std::reverse(out.cell_array.begin(), out.cell_array.end());
    if (!out.contact.sliding_normal_valid) out.contact.sliding_normal = {1, 2, 3};
  });
  CHECK(mismatches_under(untidy, all) > 0);
  CHECK(mismatches_under(untidy, contact) == 0);
  CHECK(mismatches_under(untidy, {Scope::all, {"cell_array"}}) > 0);
  CHECK(mismatches_under(untidy, {Scope::all, {"cell_array", "Contact.Sliding_Normal"}}) == 0);

  const auto wrong_normal = altering_moves([](MoveOut& out) { out.contact.collision_normal.x += 1; });
  CHECK(mismatches_under(wrong_normal, contact) > 0);
  CHECK(mismatches_under(wrong_normal, position) == 0);

  const auto an_ulp_off =
      altering_moves([](MoveOut& out) { out.cur_pos->origin.z = std::nextafter(out.cur_pos->origin.z, 1e30F); });
  CHECK(mismatches_under(an_ulp_off, position) > 250);
}

TEST_CASE("a comparison names what it leaves out, and refuses a field that no op has") {
  const Op& op = op_named("transition");
  const Comparison position(Scope::position, {});
  CHECK(position.left_out(op) == std::vector<std::string>{"cell_array", "mover_state", "stop_velocity", "contact"});
  CHECK(position.compares(op, "cur_pos.origin"));
  CHECK_FALSE(position.compares(op, "contact.contact_plane"));
  CHECK_FALSE(position.compares(op_named("trajectory"), "ticks[3].velocity"));
  CHECK(position.left_out(op_named("find_cell_list")).empty());
  CHECK(fails_with("did you mean \"cell_array\"", [] { Comparison(Scope::all, {"cell_aray"}); }));
  CHECK(fails_with("did you mean \"position\"", [] { static_cast<void>(scope_named("positon")); }));
}

}  // namespace
}  // namespace samestep
