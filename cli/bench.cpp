#include "harness/bench/bench.hpp"

#include "cli/common.hpp"
#include "cli/output.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep::cli {
namespace {

constexpr std::uint64_t kDefaultCases = 100'000;
constexpr std::uint64_t kDefaultSeed = 1;

std::vector<std::string> cells_of(const BenchRow& row) {
  std::vector<std::string> cells{row.mover.empty() ? std::string(row.op->name) : "  " + std::string(row.mover),
                                 with_commas(row.cases)};
  for (const std::optional<Timing>& timing : row.timings) {
    cells.push_back(timing ? with_commas(static_cast<std::uint64_t>(timing->ns)) : "-");
    cells.push_back(timing ? formatted("{:.0f}%", 100 * (timing->most_ns - timing->least_ns) / timing->ns) : "");
    cells.push_back(timing && timing->allocations ? formatted("{:.2f}", *timing->allocations) : "-");
  }
  if (row.timings.size() == 2 && row.timings[0] && row.timings[1]) {
    cells.push_back(formatted("{:.2f}", row.timings[0]->ns / row.timings[1]->ns));
  }
  return cells;
}

void print_benchmark(const Benchmark& benchmark) {
  std::vector<std::string> heading{"op", "cases"};
  for (const Contender& contender : benchmark.contenders) {
    heading.insert(heading.end(), {contender.name + " ns", "spread", "allocations"});
  }
  if (benchmark.contenders.size() == 2) heading.emplace_back("speed-up");
  Table table("l" + std::string(heading.size() - 1, 'r'));
  table.add(heading);
  for (const BenchRow& row : benchmark.rows) table.add(cells_of(row));
  table.print();

  print_line("\nTimes are for one case: the median of " + counted(benchmark.rounds, "round") +
             ". Spread is (slowest - fastest) / median.");
  for (const Contender& contender : benchmark.contenders) {
    print_line(formatted("{} starts in {:.0f} ms{}", contender.name, contender.start_seconds * 1000,
                         contender.bytes ? " and holds " + counted(*contender.bytes, "byte") : ""));
  }
}

void warn_of_strangers(const std::vector<Workload>& workloads) {
  std::uint64_t strangers = 0;
  for (const Workload& workload : workloads) strangers += workload.strangers;
  if (strangers == 0) return;
  note("flat does not give the recorded outputs of " + counted(strangers, "case") +
       ". If they were recorded in another world, give it as --world.");
}

class Bench : public Command {
 public:
  void declare(Options& options) override {
    constexpr std::uint64_t kMostCases = 5'000'000;  // They are all held in memory.
    options.texts("FILE", {}, files_, "recorded cases to time, instead of generated ones");
    common_.declare_world(options);
    common_.declare_reference(options);
    common_.declare_candidate(options);
    common_.declare_ops(options);
    common_.declare_landblocks(options);
    options.number("--cases", "N", cases_, "how many cases to generate", 1, kMostCases);
    options.number("--seed", "S", seed_, "which cases to generate");
    options.number("--repeat", "N", repeat_, "time the candidate alone, for N rounds", 1, 1'000'000);
    common_.declare_json(options);
  }

  Exit run() override {
    constexpr std::uint64_t kRounds = 9;
    std::vector contenders{common_.open_candidate()};
    auto reference = common_.open_reference();
    if (repeat_ == 0 && reference->name() != contenders.front()->name()) {
      contenders.insert(contenders.begin(), std::move(reference));
    }
    const std::vector<Workload> workloads = make_workloads();
    if (workloads.empty()) {
      throw Error(
          "there is no case of the chosen ops to time; traces, and cases with a world or rules of their own, are left "
          "out");
    }
    warn_of_strangers(workloads);

    Progress progress;
    const auto& interrupted = catch_interruptions();
    const Benchmark benchmark =
        bench(common_.open_world(), contenders, workloads, repeat_ == 0 ? kRounds : repeat_, [&](double done) {
          progress.update(done, "timing");
          return !interrupted;
        });
    progress.clear();
    if (common_.json) {
      JsonWriter out(JsonLayout::indented);
      write_benchmark(out, benchmark);
      print_line(out.text());
    } else {
      print_benchmark(benchmark);
    }
    return interrupted ? Exit::interrupted : Exit::same;
  }

 private:
  /// In a world of their own, so that the one that is timed starts with nothing loaded.
  [[nodiscard]] std::vector<Workload> make_workloads() const {
    const OpenWorld world = open_world(common_.world);
    std::vector<const Op*> ops = common_.chosen_ops();
    if (ops.empty()) {
      ops = select_ops("all");
      if (files_.empty()) std::erase_if(ops, [](const Op* op) { return op->reads != Reads::storage; });
    }
    if (files_.empty()) return generated_workloads(world, ops, common_.landblocks, seed_, cases_);
    if (cases_ != kDefaultCases || seed_ != kDefaultSeed || !common_.landblocks.empty()) {
      note("--cases, --seed and --landblocks choose generated cases, and do not narrow those of a file");
    }
    std::vector<std::filesystem::path> paths;
    paths.reserve(files_.size());
    for (const std::string& file : files_) paths.push_back(path_from_utf8(file));
    return recorded_workloads(world, ops, paths);
  }

  Common common_;
  std::vector<std::string> files_;
  std::uint64_t cases_ = kDefaultCases;
  std::uint64_t seed_ = kDefaultSeed;
  std::uint64_t repeat_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_bench() { return std::make_unique<Bench>(); }

}  // namespace samestep::cli
