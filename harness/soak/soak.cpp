#include "harness/soak/soak.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "flat/streaming.hpp"
#include "harness/candidates/built_in.hpp"
#include "platform/allocations.hpp"
#include "platform/clock.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

using BuiltIn = Implementation::BuiltIn;
using Sides = std::array<BuiltIn, 2>;

constexpr MoverClass kMovers[] = {MoverClass::player, MoverClass::remote, MoverClass::projectile, MoverClass::camera};

/// One side, over its view of the streamed landblocks. It counts what its resolves allocate.
class StreamedSide final : public Runner {
 public:
  explicit StreamedSide(std::unique_ptr<Engine> engine)
      : scene_(engine->scene()), runner_(runner_of(std::move(engine))) {}

  void run(const Op& op, const Values& inputs, Answers& answers) override {
    const AllocationMeter meter;
    runner_->run(op, inputs, answers);
    if (answers.lapses.empty()) allocations_ += meter.allocations();  // A refusal's message is no steady state.
  }

  std::optional<Trace> trace(const Op& op, const void* in, TraceLevel level) override {
    return runner_->trace(op, in, level);
  }

  void release() {
    scene_.clear_objects();
    scene_.release();
  }

  /// Since the last call.
  std::uint64_t take_allocations() { return std::exchange(allocations_, 0); }

 private:
  Scene& scene_;
  std::unique_ptr<Runner> runner_;
  std::uint64_t allocations_ = 0;
};

/// The landblock and those of its eight neighbours that are on the map.
std::vector<LandblockId> neighbourhood_of(LandblockId centre) {
  std::vector<LandblockId> ids;
  for (int column = std::max(column_of(centre) - 1, 0); column <= column_of(centre) + 1; ++column) {
    for (int row = std::max(row_of(centre) - 1, 0); row <= row_of(centre) + 1; ++row) {
      if (column < kMapLandblocks && row < kMapLandblocks) ids.push_back(landblock_at(column, row));
    }
  }
  return ids;
}

class Circuit {
 public:
  Circuit(const Sides& sides, const Pair& pair, const OpenWorld& world, const SoakOptions& options, SoakResult& result)
      : rules_(sides[0].rules),
        options_(options),
        result_(result),
        streamer_({open_storage(sides[0], world), open_storage(sides[1], world)}, rules_),
        shadow_(pair, world, {.every = 1, .sink = options.sink}, start_sides()) {}

  /// Gives the bytes that the caller's `progress` left on the heap.
  std::int64_t run() {
    std::int64_t kept_by_caller = 0;
    while (result_.laps < options_.laps && !result_.interrupted) {
      run_lap();
      const AllocationMeter meter;
      if (options_.progress) options_.progress(result_.laps);
      kept_by_caller += meter.retained_bytes();
      result_.interrupted = options_.stop != nullptr && options_.stop->load();
    }
    reset();
    return kept_by_caller;
  }

 private:
  /// The sides take turns at being authoritative, as before and after a cutover.
  void run_lap() {
    shadow_.set_authority(result_.laps % 2 == 0 ? Side::reference : Side::candidate);
    Rng rng{options_.seed, result_.laps};
    const std::size_t disconnects_after = rng.below(result_.route.size());
    for (std::size_t i = 0; i < result_.route.size(); ++i) {
      const Stop& stop = result_.route[i];
      stream_to(landblock_of(stop.position.cell), rng);
      play(stop, Rng{rng.next()});
      if (i == disconnects_after) reset();
    }
    result_.shadow = shadow_.counts();
    ++result_.laps;
  }

  /// Drops everything while a load is under way, and notes what is left.
  void reset() {
    {
      flat::Prepared late = streamer_.prepare(streamer_.request(landblock_of(result_.route.front().position.cell)));
      streamer_.reset();
      streamer_.publish(std::move(late));
    }
    resident_.clear();
    for (StreamedSide* side : sides_) side->release();
    ++result_.streaming.resets;

    const flat::Ledger first = streamer_.ledger(0);
    const flat::Ledger second = streamer_.ledger(1);
    result_.landblocks_made = first.made + second.made;
    result_.retained_landblocks = std::max(result_.retained_landblocks, first.retained() + second.retained());
    result_.retained_bytes = std::max(result_.retained_bytes, first.retained_bytes + second.retained_bytes);
  }

  Shadow::Runners start_sides() {
    Shadow::Runners runners;
    for (std::size_t i = 0; i < runners.size(); ++i) {
      const auto scratch = i == raw(Side::reference) ? Engine::Scratch::fresh : Engine::Scratch::reused;
      auto side = std::make_unique<StreamedSide>(std::make_unique<Engine>(streamer_.view(i), rules_, scratch));
      sides_[i] = side.get();
      runners[i] = std::move(side);
    }
    return runners;
  }

  void load(LandblockId id) {
    const flat::Residency before = streamer_.residency(id);
    if (before == flat::Residency::loaded || !streamer_.load(id)) return;
    resident_.insert(id);
    ++(before == flat::Residency::demoted ? result_.streaming.rehydrations : result_.streaming.loads);
  }

  void demote(LandblockId id) { result_.streaming.demotions += streamer_.demote(id) ? 1 : 0; }

  void load_but_cancel(LandblockId id) {
    flat::Prepared prepared = streamer_.prepare(streamer_.request(id));
    streamer_.cancel(id);
    result_.streaming.cancellations += streamer_.publish(std::move(prepared)) ? 0 : 1;
  }

  /// Landblocks that are left behind are demoted, and removed a stop later. Not all of the new neighbours are ready.
  void stream_to(LandblockId centre, Rng& rng) {
    const std::vector<LandblockId> near = neighbourhood_of(centre);
    std::erase_if(resident_, [&](LandblockId id) {
      if (std::ranges::find(near, id) != near.end()) return false;
      if (streamer_.residency(id) == flat::Residency::loaded) {
        demote(id);
        return false;
      }
      result_.streaming.removals += streamer_.remove(id) ? 1 : 0;
      return true;
    });
    for (const LandblockId id : near) {
      const std::size_t luck = id == centre ? 2 : rng.below(8);
      luck == 0 ? load_but_cancel(id) : load(id);
      if (luck == 1) demote(id);
    }
    for (StreamedSide* side : sides_) side->release();
  }

  /// Plays the same visit twice. In the first the scenes look their landblocks up, which allocates.
  void play(const Stop& stop, Rng rng) {
    bool is_steady = false;
    const Resolve resolve = [&](MoverClass mover, const Op& op, const void* in, MoveOut& out) {
      for (StreamedSide* side : sides_) side->take_allocations();
      shadow_.answer(op, in, &out);
      if (!is_steady) return;
      SteadyResolves& steady = result_.steady[raw(mover)];
      ++steady.resolves;
      for (std::size_t i = 0; i < sides_.size(); ++i) steady.allocations[i] += sides_[i]->take_allocations();
    };
    visit(stop, rng, rules_, resolve, result_.play);
    is_steady = true;
    visit(stop, rng, rules_, resolve, result_.play);
  }

  Rules rules_;
  const SoakOptions& options_;
  SoakResult& result_;
  flat::Streamer streamer_;
  std::set<LandblockId> resident_;
  std::array<StreamedSide*, 2> sides_{};  ///< `shadow_` owns them.
  Shadow shadow_;
};

}  // namespace

std::vector<std::string> SoakResult::failures() const {
  std::vector<std::string> found;
  if (shadow.mismatches != 0) found.emplace_back("the sides differ");
  if (shadow.faults != 0) found.emplace_back("a side threw");
  for (const MoverClass mover : kMovers) {
    if (steady[raw(mover)].allocations[raw(Side::candidate)] != 0) {
      found.push_back(formatted("a steady resolve of the {} allocates", name_of(mover)));
    }
  }
  if (retained_landblocks != 0 || retained_bytes != 0) found.emplace_back("landblocks outlive a reset");
  if (leaked_bytes.value_or(0) > 0) found.emplace_back("memory outlives the engines");
  if (shadow.samples == 0) found.emplace_back("nothing was compared");
  return found;
}

SoakResult soak(const BuiltIn& candidate, const OpenWorld& world, const SoakOptions& options) {
  check_float_environment();
  const double start = steady_seconds();
  const Sides sides{BuiltIn{"graph", candidate.rules}, candidate};
  const Pair pair{built_in(sides[0].storage)->under(candidate.rules),
                  built_in(candidate.storage)->under(candidate.rules)};
  SoakResult result{pair.reference->name(), pair.candidate->name(),
                    find_route(world.source(), *open_engine(sides[0], world))};

  (void)all_ops();  // It allocates once, for good.
  const AllocationMeter meter;
  const std::int64_t kept_by_caller = Circuit(sides, pair, world, options, result).run();
  if (result.shadow.matches == result.shadow.samples) result.leaked_bytes = meter.retained_bytes() - kept_by_caller;
  result.seconds = steady_seconds() - start;
  return result;
}

}  // namespace samestep
