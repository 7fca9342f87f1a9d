#include "flat/streaming.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <thread>

#include "core/bodies/body.hpp"
#include "flat/bake/assets.hpp"
#include "flat/bake/tests/fixtures.hpp"
#include "flat/storage.hpp"
#include "oracle/storage.hpp"
#include "platform/allocations.hpp"
#include "testing/support.hpp"
#include "world/open.hpp"
#include "world/rng.hpp"

namespace samestep::flat {
namespace {

constexpr LandblockId kTown{0xA9B4};
constexpr std::size_t kViews = 2;

std::vector<std::shared_ptr<const Storage>> both(const std::shared_ptr<const world::Source>& source) {
  return {oracle::open_storage(source), open_storage(bake::flatten_on_demand(source))};
}

/// A streamer beside a plain model of what it should do.
class StateMachine {
 public:
  explicit StateMachine(std::uint64_t seed) : rng_{seed} {}

  void step() {
    const LandblockId id = rng_.pick(kIds);
    // Each stage of a load may be left out, or left over for a later step.
    if (rng_.one_in(2)) request(id);
    if (rng_.one_in(2)) prepare();
    check_views();
    switch (rng_.below(12)) {
      case 0: CHECK(streamer_.cancel(id) == (valid_.erase(id) == 1)); break;
      case 1: retire(id, Residency::demoted); break;
      case 2: retire(id, Residency::absent); break;
      case 3: scene_holds_ = streamer_.view(1)->landblock(id); break;
      case 4:
        if (rng_.one_in(4)) reset();
        break;
      default: publish();
    }
    check_views();
  }

  /// How often each change of residency was seen.
  std::map<std::pair<Residency, Residency>, int> finish() {
    reset();
    ready_.clear();
    scene_holds_.reset();
    for (std::size_t view = 0; view < kViews; ++view) {
      CHECK(streamer_.ledger(view).made == made_);
      CHECK(streamer_.ledger(view).released == made_);
      CHECK(streamer_.ledger(view).retained_bytes == 0);
    }
    CHECK(std::ranges::all_of(statics_seen_, [](const auto& seen) { return seen.expired(); }));
    return changes_;
  }

 private:
  static constexpr std::array kIds{kTown, LandblockId{0xA9B3}};

  struct Ready {
    Ticket ticket;
    bool has_views;
    Prepared prepared;
  };

  [[nodiscard]] bool is_valid(const Ticket& ticket) const {
    return valid_.contains(ticket.landblock) && valid_.at(ticket.landblock) == ticket.number;
  }

  void request(LandblockId id) {
    tickets_.push_back(streamer_.request(id));
    valid_[id] = tickets_.back().number;
  }

  void prepare() {
    if (tickets_.empty()) return;
    const Ticket ticket = tickets_.back();
    if (!rng_.one_in(4)) tickets_.pop_back();  // Otherwise it may be prepared twice.
    ready_.push_back({ticket, is_valid(ticket), streamer_.prepare(ticket)});
    if (is_valid(ticket)) ++made_;
  }

  void publish() {
    if (ready_.empty()) return;
    if (rng_.one_in(4)) std::swap(ready_[rng_.below(ready_.size())], ready_.back());
    Ready ready = std::move(ready_.back());
    ready_.pop_back();
    note(ready.ticket.landblock, streamer_.publish(std::move(ready.prepared)), is_valid(ready.ticket),
         Residency::loaded);
    if (is_valid(ready.ticket)) valid_.erase(ready.ticket.landblock);
  }

  void retire(LandblockId id, Residency to) {
    valid_.erase(id);
    if (to == Residency::absent) return note(id, streamer_.remove(id), residency_[id] != to, to);
    if (residency_[id] == Residency::loaded) ++made_;
    note(id, streamer_.demote(id), residency_[id] == Residency::loaded, to);
  }

  void reset() {
    streamer_.reset();
    valid_.clear();
    residency_.clear();
    ++generation_;
  }

  void note(LandblockId id, const std::optional<Receipt>& receipt, bool expected, Residency to) {
    REQUIRE(receipt.has_value() == expected);
    if (!expected) return;
    CHECK((receipt->landblock == id && receipt->generation == ++generation_));
    ++changes_[{residency_[id], to}];
    residency_[id] = to;
  }

  void check_views() {
    CHECK(streamer_.generation() == generation_);
    for (std::size_t view = 0; view < kViews; ++view) {
      auto alive = static_cast<std::uint64_t>(std::ranges::count(ready_, true, &Ready::has_views));
      bool holds_retired = view == 1 && scene_holds_;
      for (const LandblockId id : kIds) {
        const auto block = streamer_.view(view)->landblock(id);
        CHECK(streamer_.residency(id) == residency_[id]);
        CHECK(streamer_.is_pending(id) == valid_.contains(id));
        REQUIRE((block != nullptr) == (residency_[id] != Residency::absent));
        if (!block) continue;
        CHECK(block->statics.empty() == (residency_[id] == Residency::demoted));
        if (!block->statics.empty()) statics_seen_.push_back(block->statics.front());
        holds_retired = holds_retired && block != scene_holds_;
        ++alive;
      }
      const Ledger ledger = streamer_.ledger(view);
      CHECK(ledger.retained() == alive + (holds_retired ? 1 : 0));
      CHECK(ledger.retained_bytes >= ledger.retained() * sizeof(Landblock));
    }
  }

  Rng rng_;
  Streamer streamer_{both(world::source_of(fixtures::small_world())), {}};
  std::vector<Ticket> tickets_;
  std::vector<Ready> ready_;
  std::shared_ptr<const Landblock> scene_holds_;
  std::vector<std::weak_ptr<const Static>> statics_seen_;

  std::map<LandblockId, std::uint64_t> valid_;
  std::map<LandblockId, Residency> residency_;
  std::map<std::pair<Residency, Residency>, int> changes_;
  std::uint64_t generation_ = 0;
  std::uint64_t made_ = 0;
};

TEST_CASE("whatever happens to a landblock, its views come and go together and are released once") {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    INFO("seed ", seed);
    StateMachine machine(seed);
    for (int step = 0; step < 1000; ++step) machine.step();
    // Loaded from each of three states, demoted from one, and removed from two.
    CHECK(machine.finish().size() == 6);
  }
}

TEST_CASE("a demoted landblock keeps its terrain and frees the rest") {
  Streamer streamer(both(world::town()), {});
  streamer.load(kTown);
  const float height = streamer.view(1)->landblock(kTown)->terrain.terrain_height({50, 70, 0});
  const std::uint64_t loaded_bytes = streamer.ledger(1).retained_bytes;
  streamer.demote(kTown);
  CHECK(streamer.view(1)->landblock(kTown)->terrain.terrain_height({50, 70, 0}) == height);
  CHECK(streamer.view(1)->landblock(kTown)->rooms.empty());
  CHECK(streamer.ledger(1).retained_bytes == sizeof(Landblock));
  streamer.load(kTown);
  CHECK(streamer.ledger(1).retained_bytes == loaded_bytes);
}

TEST_CASE("a landblock that the world lacks loads as nothing") {
  Streamer streamer(both(world::town()), {});
  const LandblockId sea{0x4040};
  CHECK((streamer.load(sea) && streamer.demote(sea)));
  CHECK_FALSE(streamer.view()->landblock(sea));
  CHECK(streamer.ledger().made == 0);
}

TEST_CASE("misuse of a streamer is an error") {
  Streamer one(both(world::town()), {});
  Streamer other(both(world::town()), {});
  std::ignore = other.request(kTown);
  CHECK(testing::fails_with("another streamer", [&] { other.publish(one.prepare(one.request(kTown))); }));
  CHECK(testing::fails_with("no view 2", [&] { std::ignore = one.view(2); }));
  CHECK(testing::fails_with("at least one storage", [] { Streamer({}, {}); }));
}

TEST_CASE("nothing stays on the heap after a streamer, and a view that outlives it is empty") {
  if (!AllocationMeter::works()) return;
  const auto source = world::town();
  const AllocationMeter meter;
  bool was_empty = false;
  {
    std::shared_ptr<const Atlas> view;
    {
      Streamer streamer(both(source), {});
      streamer.load(kTown);
      view = streamer.view(1);
    }
    was_empty = view->landblock(kTown) == nullptr;
  }
  const std::int64_t retained = meter.retained_bytes();
  CHECK(was_empty);
  CHECK(retained == 0);
}

/// Where a player ends after a second of walking into the town's first cottage.
Position walk_indoors(Engine& engine) {
  engine.scene().clear_objects();
  Body body{.object = &engine.scene().add_object(
                {.id = ObjectId{1}, .setup = ModelId{0x02000001}, .scale = 1, .state = kDefaultObjectState})};
  enter_world(engine, body, {CellId{0xA9B40021}, {105.34F, 3.66F, 94.005F}});
  body.walk_velocity = {0, 5, 0};
  for (int tick = 1; tick <= 20; ++tick) {
    activate(body);
    update_object(engine, body, tick * 0.05);
  }
  return body.object->position;
}

TEST_CASE("a loader thread can churn beside a thread that resolves moves") {
  const auto storages = both(world::town());
  Engine undisturbed(open_atlas(storages[1], {}), {});
  const Position expected = walk_indoors(undisturbed);
  REQUIRE(is_indoor(expected.cell));

  Streamer streamer(storages, {});
  streamer.load(kTown);
  std::atomic<bool> finished = false;
  std::thread loader([&] {
    Rng rng{1};
    for (int round = 0; round < 30; ++round) {
      const LandblockId other = rng.pick({LandblockId{0xA8B4}, LandblockId{0xA9B3}, LandblockId{0x8A02}});
      streamer.load(kTown);  // It replaces the one that is being walked in.
      streamer.load(other);
      rng.one_in(2) ? streamer.demote(other) : streamer.remove(other);
    }
    finished = true;
  });

  int strays = 0;
  for (std::size_t round = 0; !finished || round < kViews; ++round) {
    Engine engine(streamer.view(round % kViews), {});
    const Position end = walk_indoors(engine);
    if (end.cell != expected.cell || !is_exactly_zero(end.origin - expected.origin)) ++strays;
    streamer.cancel(LandblockId{0x8A02});
    std::ignore = streamer.ledger(round % kViews);
  }
  loader.join();
  streamer.reset();
  CHECK(strays == 0);
  CHECK(streamer.ledger(0).made > 30);
  CHECK(streamer.ledger(0).retained() + streamer.ledger(1).retained() == 0);
}

}  // namespace
}  // namespace samestep::flat
