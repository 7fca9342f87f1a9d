#include "harness/bench/bench.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "harness/bench/staged_moves.hpp"
#include "harness/candidates/built_in.hpp"
#include "platform/allocations.hpp"
#include "platform/clock.hpp"
#include "platform/error.hpp"
#include "world/json_writer.hpp"

namespace samestep {
namespace {

/// One implementation's record on one workload.
struct Laps {
  std::vector<double> seconds;  ///< One for each round; empty if it does not answer the op.
  std::optional<std::uint64_t> allocations;
};

struct Lane {
  const Implementation* implementation = nullptr;
  std::unique_ptr<Runner> runner;
  std::vector<Laps> laps;  ///< One for each workload.
  std::unique_ptr<Engine> stage;
  std::map<const Workload*, StagedMoves> staged;
};

void run_workload(const Lane& lane, const Workload& workload, Answers& answers) {
  for (const Values& batch : workload.batches) {
    lane.runner->run(*workload.op, batch, answers);
    const auto failure = std::ranges::find(answers.lapses, Lapse::Kind::failed, &Lapse::kind);
    if (failure == answers.lapses.end()) continue;
    throw Error(lane.implementation->name() + " cannot be timed: on a case of " + std::string(workload.op->name) +
                " it " + failure->cause);
  }
}

/// Starts the implementation and shows it every case once, so that it has loaded all that it needs.
Contender warm_up(Lane& lane, const OpenWorld& world, const std::vector<Workload>& workloads) {
  Contender contender{lane.implementation->name()};
  if (std::ranges::none_of(workloads, [&](const Workload& each) { return lane.implementation->answers(*each.op); })) {
    throw Error(contender.name + " cannot be timed: it answers none of the chosen ops");
  }
  std::optional<AllocationMeter> meter;
  if (lane.implementation->built_in() && AllocationMeter::works()) meter.emplace();
  const double start = steady_seconds();
  lane.runner = lane.implementation->start(world);
  contender.start_seconds = steady_seconds() - start;
  for (const Workload& workload : workloads) {
    Answers answers;
    if (lane.implementation->answers(*workload.op)) run_workload(lane, workload, answers);
  }
  if (meter) contender.bytes = meter->retained_bytes();
  lane.laps.resize(workloads.size());
  return contender;
}

void stage_transitions(Lane& lane, const Implementation::BuiltIn& what, const OpenWorld& world,
                       const std::vector<Workload>& workloads) {
  lane.stage = open_engine(what, world);
  for (const Workload& workload : workloads) {
    if (workload.op->name == "transition") lane.staged.try_emplace(&workload, *lane.stage, workload);
  }
}

void time_lap(Lane& lane, const Workload& workload, Answers& answers, Laps& laps) {
  std::optional<AllocationMeter> meter;
  if (lane.implementation->built_in() && AllocationMeter::works()) meter.emplace();
  const auto staged = lane.staged.find(&workload);
  const double start = steady_seconds();
  if (staged != lane.staged.end()) {
    staged->second.run();
  } else {
    run_workload(lane, workload, answers);
  }
  const double seconds = steady_seconds() - start;
  if (meter) laps.allocations = meter->allocations();
  laps.seconds.push_back(seconds);
}

std::optional<Timing> timing_of(std::span<const Laps> parts, std::uint64_t cases) {
  std::vector<double> ns(parts.front().seconds.size());
  if (ns.empty()) return std::nullopt;
  Timing timing;
  const auto count = static_cast<double>(cases);
  for (const Laps& laps : parts) {
    for (std::size_t round = 0; round < ns.size(); ++round) ns[round] += laps.seconds[round] * 1e9 / count;
    if (laps.allocations)
      timing.allocations = timing.allocations.value_or(0) + (static_cast<double>(*laps.allocations) / count);
  }
  std::ranges::sort(ns);
  timing.ns = (ns[(ns.size() - 1) / 2] + ns[ns.size() / 2]) / 2;
  timing.least_ns = ns.front();
  timing.most_ns = ns.back();
  return timing;
}

/// The row for workloads `first` to `first + count - 1` together.
BenchRow row_of(const std::vector<Lane>& lanes, const std::vector<Workload>& workloads, std::size_t first,
                std::size_t count, std::string_view mover) {
  BenchRow row{workloads[first].op, mover};
  for (const Workload& workload : std::span(workloads).subspan(first, count)) {
    for (const Values& batch : workload.batches) row.cases += batch.size();
  }
  for (const Lane& lane : lanes)
    row.timings.push_back(timing_of(std::span(lane.laps).subspan(first, count), row.cases));
  return row;
}

std::vector<BenchRow> rows_of(const std::vector<Lane>& lanes, const std::vector<Workload>& workloads) {
  std::vector<BenchRow> rows;
  for (std::size_t i = 0; i < workloads.size(); ++i) {
    const Op* op = workloads[i].op;
    if (i == 0 || workloads[i - 1].op != op) {
      rows.push_back(row_of(lanes, workloads, i, std::ranges::count(workloads, op, &Workload::op), {}));
    }
    if (!workloads[i].mover.empty()) rows.push_back(row_of(lanes, workloads, i, 1, workloads[i].mover));
  }
  return rows;
}

void write_timings(JsonWriter& out, const Benchmark& benchmark, const BenchRow& row) {
  const auto tenths = [](double value) { return std::round(value * 10) / 10; };
  out.key("cases").unsigned_integer(row.cases);
  for (std::size_t i = 0; i < row.timings.size(); ++i) {
    if (!row.timings[i]) continue;
    const Timing& timing = *row.timings[i];
    out.key(benchmark.contenders[i].name).begin_object(JsonLayout::one_line);
    out.key("ns").f64(tenths(timing.ns)).key("least_ns").f64(tenths(timing.least_ns));
    out.key("most_ns").f64(tenths(timing.most_ns));
    if (timing.allocations) out.key("allocations").f64(*timing.allocations);
    out.end_object();
  }
}

}  // namespace

Benchmark bench(const OpenWorld& world, const std::vector<std::shared_ptr<const Implementation>>& contenders,
                const std::vector<Workload>& workloads, std::uint64_t rounds,
                const std::function<bool(double)>& go_on) {
  Benchmark benchmark;
  std::vector<Lane> lanes;
  for (const auto& implementation : contenders) {
    benchmark.contenders.push_back(warm_up(lanes.emplace_back(Lane{implementation.get()}), world, workloads));
  }
  // Outside code sets each case up for itself, so beside it the built-in ones do too.
  if (std::ranges::all_of(contenders, [](const auto& each) { return each->built_in().has_value(); })) {
    for (Lane& lane : lanes) {
      if (const auto what = lane.implementation->built_in()) stage_transitions(lane, *what, world, workloads);
    }
  }

  std::vector<Answers> answers(workloads.size());
  while (benchmark.rounds < rounds) {
    for (std::size_t w = 0; w < workloads.size(); ++w) {
      // They take turns to go first, since the second finds the inputs in the cache.
      for (std::size_t turn = 0; turn < lanes.size(); ++turn) {
        Lane& lane = lanes[(turn + benchmark.rounds) % lanes.size()];
        if (lane.implementation->answers(*workloads[w].op)) time_lap(lane, workloads[w], answers[w], lane.laps[w]);
      }
    }
    if (!go_on(static_cast<double>(++benchmark.rounds) / static_cast<double>(rounds))) break;
  }
  benchmark.rows = rows_of(lanes, workloads);
  return benchmark;
}

void write_benchmark(JsonWriter& out, const Benchmark& benchmark) {
  out.begin_object().key("format").string("samestep-bench").key("version").integer(1);
  out.key("rounds").unsigned_integer(benchmark.rounds).key("implementations").begin_object();
  for (const Contender& contender : benchmark.contenders) {
    out.key(contender.name).begin_object(JsonLayout::one_line).key("start_seconds").f64(contender.start_seconds);
    if (contender.bytes) out.key("bytes").integer(*contender.bytes);
    out.end_object();
  }
  out.end_object();
  for (const bool movers : {false, true}) {
    out.key(movers ? "movers" : "ops").begin_object();
    for (const BenchRow& row : benchmark.rows) {
      if (row.mover.empty() == movers) continue;
      out.key(movers ? row.mover : row.op->name).begin_object();
      write_timings(out, benchmark, row);
      out.end_object();
    }
    out.end_object();
  }
  out.end_object();
}

}  // namespace samestep
