/// Timing implementations side by side, on the same cases and interleaved, so that their ratio survives a noisy
/// machine.
#pragma once

#include <filesystem>
#include <functional>

#include "harness/candidates/implementation.hpp"

namespace samestep {

class JsonWriter;

/// Cases of one op that are timed together. Transitions are split by the kind of mover.
struct Workload {
  const Op* op = nullptr;
  std::string_view mover;  ///< "player", "remote", "projectile" or "camera"; empty for other ops.
  std::vector<Values> batches;
  std::uint64_t strangers = 0;  ///< Recorded cases whose outputs `flat` does not give in this world.
};

/// The recorded cases of `files` whose op is among `ops`. Those that need a world or rules of their own are left out.
[[nodiscard]] std::vector<Workload> recorded_workloads(const OpenWorld& world, const std::vector<const Op*>& ops,
                                                       const std::vector<std::filesystem::path>& files);

/// The cases that a sweep of `ops` would make.
[[nodiscard]] std::vector<Workload> generated_workloads(const OpenWorld& world, const std::vector<const Op*>& ops,
                                                        const std::vector<LandblockId>& landblocks, std::uint64_t seed,
                                                        std::uint64_t cases);

struct Timing {
  double ns = 0;  ///< For each case: the median over the rounds, as the next two are the extremes.
  double least_ns = 0;
  double most_ns = 0;
  std::optional<double> allocations;  ///< For each case, in the last round. None if they cannot be counted.
};

struct BenchRow {
  const Op* op = nullptr;
  std::string_view mover;  ///< Empty for the row of the whole op, which comes before those of its movers.
  std::uint64_t cases = 0;
  std::vector<std::optional<Timing>> timings;  ///< One for each contender; none if it does not answer the op.
};

struct Contender {
  std::string name;
  double start_seconds = 0;           ///< Starting it and loading the world, which no timing includes.
  std::optional<std::int64_t> bytes;  ///< Held by its form of the world, as far as the cases touch that.
};

struct Benchmark {
  std::uint64_t rounds = 0;
  std::vector<Contender> contenders;
  std::vector<BenchRow> rows;
};

/// Runs every workload once untimed and then `rounds` times, on the calling thread. After each round it calls
/// `go_on` with the fraction done. `world` should have no form loaded yet, or that form's bytes are not counted.
[[nodiscard]] Benchmark bench(const OpenWorld& world,
                              const std::vector<std::shared_ptr<const Implementation>>& contenders,
                              const std::vector<Workload>& workloads, std::uint64_t rounds,
                              const std::function<bool(double)>& go_on);

void write_benchmark(JsonWriter& out, const Benchmark& benchmark);

}  // namespace samestep
