#include <doctest/doctest.h>

#include "harness/bench/staged_moves.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/tests/town.hpp"
#include "platform/allocations.hpp"
#include "testing/support.hpp"

namespace samestep {
namespace {

std::vector<Workload> some_transitions() {
  return generated_workloads(testing::town(), select_ops("transition"), {}, 1, 600);
}

TEST_CASE("a staged move has the output of its case, however often it is run") {
  const Op& op = op_named("transition");
  const auto words_of = [&](const MoveOut& out) {
    Words words;
    op.encode(&out, words);
    return words;
  };
  const auto plain = open_engine({"graph"}, testing::town());
  const auto stage = open_engine({"flat"}, testing::town());
  int objects_hit = 0;
  for (const Workload& workload : some_transitions()) {
    const Values& batch = workload.batches.front();
    for (std::size_t i = 1; i < batch.size(); ++i) {
      Workload pair{&op};
      pair.batches.emplace_back(*op.input).push_back(batch[i - 1]);
      pair.batches.back().push_back(batch[i]);
      MoveOut expected;
      run_transition(*plain, *static_cast<const TransitionIn*>(batch[i]), expected);
      REQUIRE(words_of(StagedMoves(*stage, pair).run()) == words_of(expected));
      objects_hit += expected.contact.num_collide_object;
    }
  }
  CHECK(objects_hit > 0);
}

TEST_CASE("recorded cases of another world are known for that") {
  const auto strangers_in = [](const OpenWorld& world) {
    const auto file = testing::project_file("fixtures/vectors/transitions.jsonl");
    return recorded_workloads(world, select_ops("transition"), {file}).front().strangers;
  };
  CHECK(strangers_in(testing::town()) == 0);
  CHECK(strangers_in(open_world("random:1")) > 0);
}

TEST_CASE("a benchmark has a row for the op and for each mover, with a timing from each side") {
  const auto go_on = [](double /*done*/) { return true; };
  const Benchmark benchmark =
      bench(testing::town(), {built_in("graph"), built_in("flat")}, some_transitions(), 2, go_on);
  CHECK(benchmark.rounds == 2);
  REQUIRE(benchmark.rows.size() == 5);
  std::uint64_t cases = 0;
  for (const BenchRow& row : std::span(benchmark.rows).subspan(1)) cases += row.cases;
  CHECK(cases == 600);
  CHECK(benchmark.rows[0].cases == 600);
  if (!AllocationMeter::works()) return;
  const auto allocations = [&](std::size_t side) {
    return benchmark.rows[0].timings[side].value_or(Timing{}).allocations;
  };
  CHECK(allocations(0) >= 1.0);
  CHECK(allocations(1) == 0.0);
}

}  // namespace
}  // namespace samestep
