#include "harness/sweep/sweep.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

#include "harness/package_fit.hpp"
#include "harness/sweep/crew.hpp"
#include "harness/sweep/worker.hpp"
#include "platform/clock.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/listing.hpp"
#include "world/selection.hpp"

namespace samestep {
namespace {

using Phase = SweepProgress::Phase;

/// How far the other threads may get ahead of one that is held up. It bounds the memory of reports that wait.
constexpr std::uint64_t kMaxBlocksAhead = 4096;
constexpr std::chrono::milliseconds kWaitWhenAhead{2};

/// The time for shrinking all artifacts, in units of the time for one.
constexpr double kShrinkTimes = 6;

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return steady_seconds() - start_; }

 private:
  double start_ = steady_seconds();
};

/// Whether one side reads a package and the other its source, so that the same code can give two answers.
bool reads_two_copies(const Op& op, const Pair& pair, const OpenWorld& world) {
  const auto is_flat = [](const auto& side) { return side->built_in() && side->built_in()->storage == "flat"; };
  return world.package() && op.reads != Reads::nothing && is_flat(pair.reference) != is_flat(pair.candidate);
}

std::optional<Omission> omission_of(const Op& op, const Pair& pair, const OpenWorld& world, Generator& generator) {
  if (runs_same_code(*pair.reference, *pair.candidate, op) && !reads_two_copies(op, pair, world))
    return Omission::same_code;
  if (!pair.reference->answers(op)) return Omission::reference_lacks;
  if (!pair.candidate->answers(op)) return Omission::candidate_lacks;
  if (!generator.can_make(op)) return Omission::world_lacks;
  return std::nullopt;
}

[[noreturn]] void fail_nothing_to_compare(const Summary& summary) {
  std::map<Omission, std::vector<const Op*>> ops;
  for (const OmittedOp& each : summary.omitted) ops[each.why].push_back(each.op);
  std::string reasons;
  for (const auto& [why, some] : ops) {
    const auto name = [&](std::size_t i) { return some[i]->name; };
    reasons += formatted("{}for {}, {}", reasons.empty() ? "" : "; ", listed(some.size(), 1, name), describe(why));
  }
  throw Error(formatted("nothing to compare between {} and {}: {}", summary.identity.reference,
                        summary.identity.candidate, reasons));
}

/// With the ops chosen, and no case counted yet.
Summary blank_summary(const OpenWorld& world, const SweepOptions& options) {
  const world::Source& source = world.source();
  const Pair& pair = options.pair;
  Summary summary{.world = source.info().name, .world_notes = source.info().notes, .shard = options.shard};
  if (const auto stale = stale_package_note(world)) summary.world_notes.push_back(*stale);
  summary.identity = {.program = SAMESTEP_VERSION,
                      .world_digest = digest_of(source),
                      .reference = pair.reference->name(),
                      .candidate = pair.candidate->name(),
                      .seed = options.seed,
                      .comparison = pair.comparison,
                      .tried_rules = pair.try_rules};
  if (options.seconds <= 0) summary.identity.planned_cases = options.cases;
  if (!options.landblocks.empty()) summary.identity.landblocks = world::chosen_landblocks(source, options.landblocks);

  Generator generator(world, summary.identity.landblocks);
  for (const Op& op : all_ops()) {
    if (!options.ops.empty() && std::find(options.ops.begin(), options.ops.end(), &op) == options.ops.end()) continue;
    if (const auto why = omission_of(op, pair, world, generator)) {
      summary.omitted.push_back({&op, *why});
    } else {
      summary.ops.push_back({.op = &op});
    }
  }
  if (summary.ops.empty()) fail_nothing_to_compare(summary);
  return summary;
}

/// World ops go first, since a fault in loading looks like a fault in everything else.
Plan plan_of(const Summary& summary) {
  std::vector<const Op*> ops;
  ops.reserve(summary.ops.size());
  for (const OpTally& tally : summary.ops) ops.push_back(tally.op);
  std::stable_partition(ops.begin(), ops.end(), [](const Op* op) { return is_world_op(*op); });
  return {ops, summary.identity.planned_cases, summary.shard};
}

/// Workers take blocks from the plan and hand in reports. The calling thread counts those in the order of the plan, so
/// what has been counted is always the start of the plan, whatever the threads did.
class Sweep {
 public:
  Sweep(const OpenWorld& world, const SweepOptions& options)
      : world_(world), options_(options), summary_(blank_summary(world, options)), plan_(plan_of(summary_)) {}

  SweepResult run() {
    try {
      load();
      summary_.loading_seconds = since_start_.seconds();
      if (!interrupted_) compare();
    } catch (const Error&) {
      // An outside implementation gives up when it is interrupted, and what was counted before still stands.
      if (!options_.stop || !options_.stop()) throw;
      interrupted_ = true;
      summary_.ending = Ending::interrupted;
    }
    std::vector<Artifact> artifacts;
    if (options_.make_artifacts && !summary_.groups.empty()) artifacts = make_artifacts();
    return {std::move(summary_), std::move(artifacts)};
  }

 private:
  void keep_watch(Phase phase, double fraction) {
    if (options_.progress) options_.progress({phase, std::min(fraction, 1.0), summary_.cases(), summary_.mismatches()});
    if (interrupted_ || !options_.stop || !options_.stop()) return;
    interrupted_ = true;
    if (phase == Phase::explaining || summary_.ending != Ending::complete) return;
    summary_.ending = Ending::interrupted;
    abandon_ = true;
  }

  void load() {
    const std::size_t threads = options_.threads != 0 ? options_.threads : std::thread::hardware_concurrency();
    workers_.resize(std::clamp<std::size_t>(threads, 1, SweepOptions::kMaxThreads));
    const auto start = [&](std::size_t i) {
      workers_[i] = std::make_unique<Worker>(options_.pair, world_, summary_.identity.landblocks, options_.seed);
    };
    run_crew(workers_.size(), abandon_, start, [&] { keep_watch(Phase::loading, 0); });
  }

  void compare() {
    const Stopwatch watch;
    const std::optional<std::uint64_t> planned = plan_.cases();
    run_crew(
        workers_.size(), abandon_, [&](std::size_t i) { work(*workers_[i], watch); },
        [&] {
          // Ctrl-C may have hit an outside implementation too. So a report counts only if no stop came before it.
          const std::vector<BlockReport> reports = take_reports();
          const auto done = static_cast<double>(summary_.cases() + summary_.skipped());
          keep_watch(Phase::comparing,
                     planned ? done / static_cast<double>(*planned + 1) : watch.seconds() / options_.seconds);
          summary_.seconds = watch.seconds();
          for (const BlockReport& report : reports) {
            if (summary_.ending == Ending::complete) count(report);
          }
        });
  }

  void work(Worker& worker, const Stopwatch& watch) {
    while (!abandon_) {
      std::unique_lock lock(mutex_);
      if (blocks_dealt_ - blocks_taken_ >= kMaxBlocksAhead) {
        lock.unlock();
        std::this_thread::sleep_for(kWaitWhenAhead);
        continue;
      }
      // However short the time, each op gets its first block.
      if (options_.seconds > 0 && watch.seconds() >= options_.seconds && blocks_dealt_ >= op_count_) return;
      const std::optional<Block> block = plan_.next();
      if (!block) return;
      const std::uint64_t turn = blocks_dealt_++;
      lock.unlock();
      std::optional<BlockReport> report = worker.run(*block, abandon_);
      lock.lock();
      if (report) reports_.emplace(turn, std::move(*report));
    }
  }

  /// Those whose turn has come.
  std::vector<BlockReport> take_reports() {
    const std::scoped_lock lock(mutex_);
    std::vector<BlockReport> due;
    for (; !reports_.empty() && reports_.begin()->first == blocks_taken_; ++blocks_taken_) {
      due.push_back(std::move(reports_.extract(reports_.begin()).mapped()));
    }
    return due;
  }

  void count(const BlockReport& report) {
    const auto is_its_op = [&](const OpTally& tally) { return tally.op == report.tally.op; };
    std::find_if(summary_.ops.begin(), summary_.ops.end(), is_its_op)->add(report.tally);
    for (const Gap& gap : report.gaps) options_.measured(*report.tally.op, gap);
    if (report.groups.empty()) return;
    for (auto [cause, group] : report.groups) {
      group.known = std::find(options_.known.begin(), options_.known.end(), cause) != options_.known.end();
      summary_.add(cause, group);
    }
    keep_examples(report);
    if (!options_.fail_fast || summary_.new_mismatches() == 0) return;
    summary_.ending = Ending::failed_fast;
    abandon_ = true;
  }

  /// An op's blocks come in order, so a case that is not among the first of its group now never will be.
  void keep_examples(const BlockReport& report) {
    if (!options_.make_artifacts) return;
    for (const auto& [example, answered] : report.examples) {
      const auto group = summary_.groups.find(example.cause);
      if (group == summary_.groups.end() || example.number > group->second.first_cases.back()) continue;
      examples_.emplace(example, answered);
    }
    if (examples_.size() <= 2 * Summary::kMaxGroups * Group::kExamples) return;
    std::erase_if(examples_, [&](const auto& entry) { return !summary_.groups.contains(entry.first.cause); });
  }

  std::vector<Artifact> make_artifacts() {
    const Stopwatch watch;
    const std::vector<Example> examples = summary_.examples();
    std::vector<std::optional<Artifact>> made(examples.size());
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    ShrinkLimits limits = options_.shrink;
    limits.stop = [&] {
      return interrupted_ || (limits.seconds > 0 && watch.seconds() >= kShrinkTimes * limits.seconds);
    };
    const auto make = [&](std::size_t worker) {
      for (std::size_t i = next++; i < examples.size() && !abandon_; i = next++, ++done) {
        const Example& example = examples[i];
        made[i] = make_artifact(workers_[worker]->trial(), examples_.at(example), example.cause, example.id(), limits);
      }
    };
    abandon_ = false;
    run_crew(workers_.size(), abandon_, make, [&] {
      keep_watch(Phase::explaining, static_cast<double>(done) / static_cast<double>(examples.size() + 1));
    });
    summary_.explaining_seconds = watch.seconds();
    std::vector<Artifact> artifacts;
    artifacts.reserve(made.size());
    for (std::optional<Artifact>& artifact : made) artifacts.push_back(std::move(*artifact));
    return artifacts;
  }

  Stopwatch since_start_;
  const OpenWorld& world_;
  const SweepOptions& options_;
  Summary summary_;  ///< For the calling thread only, as is the next.
  std::map<Example, AnsweredCase> examples_;
  const std::size_t op_count_ = summary_.ops.size();
  std::vector<std::unique_ptr<Worker>> workers_;
  std::atomic<bool> abandon_ = false;
  std::atomic<bool> interrupted_ = false;

  std::mutex mutex_;  ///< Guards the rest.
  Plan plan_;
  std::uint64_t blocks_dealt_ = 0;
  std::uint64_t blocks_taken_ = 0;
  std::map<std::uint64_t, BlockReport> reports_;
};

}  // namespace

std::vector<const Artifact*> SweepResult::artifacts_of(const Cause& cause) const {
  std::vector<const Artifact*> found;
  for (const Artifact& artifact : artifacts) {
    if (artifact.cause == cause) found.push_back(&artifact);
  }
  return found;
}

SweepResult sweep(const OpenWorld& world, const SweepOptions& options) { return Sweep(world, options).run(); }

}  // namespace samestep
