/// An engine reuses its transitions. Nothing of one resolve may reach the next, and a steady one allocates nothing.

#include <doctest/doctest.h>

#include <map>

#include "harness/candidates/built_in.hpp"
#include "harness/ops/bodies.hpp"
#include "harness/ops/core_types.hpp"
#include "harness/schema/access.hpp"
#include "harness/schema/diff.hpp"
#include "harness/tests/town.hpp"
#include "harness/traveller.hpp"
#include "platform/allocations.hpp"
#include "platform/error.hpp"
#include "testing/support.hpp"
#include "world/rng.hpp"

namespace samestep {
namespace {

constexpr MoverClass kAllMovers[] = {MoverClass::player, MoverClass::remote, MoverClass::projectile,
                                     MoverClass::camera};
constexpr ModelId kPlayerSetup{0x02000001};

using testing::town;

std::unique_ptr<Engine> flat_engine(Rules rules = {}) { return open_engine({"flat", rules}, town()); }

/// Gives every plain value below `value` another that it does not have by default, and fills every container.
void poison(const Type& type, void* value) {
  if (type.is_container()) {
    type.resize(value, type.kind == Kind::optional ? 1 : 50);
    for (std::size_t i = 0; i < type.count(value); ++i) poison(*type.element, type.at(value, i));
  } else if (type.kind == Kind::record) {
    for (const Field& field : type.fields) poison(*field.type, field.in(value));
  } else if (type.kind == Kind::boolean || type.kind == Kind::enumeration) {
    store_word(type, value, load_word(type, value) == 0 ? 1 : 0);
  } else {
    std::memset(value, 0xFF, type.size);  // A NaN, or all flags.
  }
}

template <class Record>
void poison_every_field(Record& record) {
  const Record before = record;
  poison(type_of<Record>(), &record);
  for (const Field& field : type_of<Record>().fields) {
    if (same_bits(*field.type, field.in(&record), field.in(&before))) FAIL(std::string(field.name), " escaped");
  }
}

class DeafTracer final : public Tracer {
  void enter(const Call& /*call*/, const Transition& /*t*/) override { FAIL("a tracer outlived its lease"); }
  void leave(const Returned& /*result*/, const Transition& /*t*/) override {}
};

/// `t` must be in its initial state. A member that is added to `Transition` stops this from compiling.
void poison(Transition& t) {
  static const Cell kBadCell{CellId{0xFFFFFFFF}};
  static const Vec kBadCorners[5];
  static DeafTracer deaf;
  auto& [mover, path, contact, cell_array, stop_velocity, walkable_polygon, sorted_cells, whole_move, scene, kernels,
         rules, tracer] = t;
  poison_every_field(mover);
  poison_every_field(path);
  poison_every_field(contact);
  for (std::uint32_t key = 1; key <= 50; ++key) cell_array.add(CellId{key}, &kBadCell);
  cell_array.remove(0);
  stop_velocity = true;
  walkable_polygon = {{{1, 2, 3}, 4}, kBadCorners, PolygonId{5}};
  sorted_cells.assign(50, &kBadCell);
  whole_move = true;
  scene = nullptr;
  kernels = nullptr;
  rules = {~rules.bits};
  tracer = &deaf;
}

template <class Record>
std::string first_difference(const Record& a, const Record& b) {
  const std::vector<Difference> found = differences(type_of<Record>(), &a, &b);
  return found.empty() ? "" : found.front().path;
}

TEST_CASE("scratch: a poisoned transition comes back as new, in the same buffers") {
  const auto engine = flat_engine(parse_rules("original"));
  const auto buffers_of = [](const Transition& t) {
    return std::vector<const void*>{&t, t.contact.collide_object.data(), std::to_address(t.cell_array.begin()),
                                    static_cast<const void*>(t.sorted_cells.data())};
  };
  std::vector<const void*> buffers;
  {
    const Engine::Lease t = engine->lease();
    poison(*t);
    buffers = buffers_of(*t);
  }

  const Engine::Lease t = engine->lease();
  CHECK(buffers_of(*t) == buffers);
  auto& [mover, path, contact, cell_array, stop_velocity, walkable_polygon, sorted_cells, whole_move, scene, kernels,
         rules, tracer] = *t;
  CHECK(first_difference(mover, {}) == "");
  CHECK(first_difference(path, {}) == "");
  CHECK(first_difference(contact, {}) == "");
  CHECK(cell_array.empty());
  cell_array.add(CellId{1}, nullptr);
  cell_array.add(CellId{2}, nullptr);
  CHECK(cell_array[1].slot == 1);  // No free slot was left over.
  CHECK_FALSE(stop_velocity);
  const auto& [plane, vertices, id] = walkable_polygon;
  CHECK(first_difference(plane, Polygon{}.plane) == "");
  CHECK(vertices.empty());
  CHECK(id == PolygonId{});
  CHECK(sorted_cells.empty());
  CHECK_FALSE(whole_move);
  CHECK(scene == &engine->scene());
  CHECK(kernels == &scene->kernels());
  CHECK(rules == engine->rules());
  CHECK(tracer == nullptr);
}

/// The moves and placements of all four movers in turn, at every site of the town, past a barrel.
struct Tour {
  std::vector<PlacementIn> placements;
  std::vector<TransitionIn> moves;

  explicit Tour(Engine& engine) {
    Rng rng{1};
    for (const world::Site& site : town().source().whole()->sites) {
      std::vector<Traveller> movers;
      for (const MoverClass kind : kAllMovers) movers.push_back(arrive(engine, kind, site));
      const Vec stride = (site.toward - site.origin) / 4;
      const ObjectSpec barrel{ObjectId{1}, ObjectKind::thing, ModelId{0x0200000B}, 1, {}, {site.cell, site.toward}};
      for (int round = 0; round < 6; ++round) {
        for (Traveller& mover : movers) {
          TransitionIn& in = moves.emplace_back();
          if (rng.one_in(2)) in.objects = {barrel};
          const Vec offset = rng.one_in(40) ? Vec{0, 0, 1e9F} : stride + rng.in_cube(0.1F);  // The first fails.
          mover.plan_move(mover.position.origin + offset, in);
          run_transition(engine, in, out_);
          mover.follow(out_, engine.rules());
          if (!is_valid(mover.position.origin)) mover.position = in.begin_pos;  // ACE's camera does that.
        }
      }
    }
  }

 private:
  Traveller arrive(Engine& engine, MoverClass kind, const world::Site& site) {
    Traveller mover = typical_traveller(kind);
    const bool flies = kind == MoverClass::projectile || kind == MoverClass::camera;
    mover.position = {site.cell, site.origin + (flies ? kUp : Vec{})};
    if (flies) return mover;
    mover.plan_placement(mover.position, true, placements.emplace_back());
    run_placement(engine, placements.back(), out_);
    mover.follow(out_, engine.rules());
    return mover;
  }

  MoveOut out_;
};

/// Counts the kinds of resolve that it sees.
class Census final : public Tracer {
 public:
  std::map<std::string, int> seen;

  void note(const TransitionIn& in, const MoveOut& out) {
    ++seen[!out.result ? "failure" : (out.contact.collision_normal_valid ? "collision" : "success")];
    ++seen[in.mover.has(MoverFlag::contact) ? "grounded" : "airborne"];
    ++seen[in.spheres.size() == 2 ? "two spheres" : "one sphere"];
    seen["sliding"] += in.contact.sliding_normal_valid ? 1 : 0;
    seen["objects"] += out.contact.collide_object.empty() ? 0 : 1;
  }

 private:
  void enter(const Call& call, const Transition& /*t*/) override {
    if (call.step == Step::step_up) ++seen["step up"];
    if (call.step == Step::step_down) ++seen["step down"];
  }
  void leave(const Returned& /*result*/, const Transition& /*t*/) override {}
};

TEST_CASE("scratch: fresh and reused transitions give the same bits, whatever came before") {
  for (const char* preset : {"ace", "original", "openac"}) {
    INFO(std::string(preset));
    const Rules rules = parse_rules(preset);
    const auto reused = flat_engine(rules);
    Engine fresh(town().form("flat", rules, nullptr), rules, Engine::Scratch::fresh);
    const Tour tour(fresh);
    Census census;
    fresh.set_tracer(&census);

    MoveOut expected;
    MoveOut found;
    for (std::size_t i = 0; i < tour.moves.size(); ++i) {
      if (i % 7 == 0) poison(*reused->lease());
      run_transition(fresh, tour.moves[i], expected);
      run_transition(*reused, tour.moves[i], found);
      REQUIRE(first_difference(expected, found) == "");
      census.note(tour.moves[i], expected);
      if (i % 11 != 0) continue;
      const PlacementIn& placement = tour.placements[i % tour.placements.size()];
      run_placement(fresh, placement, expected);
      run_placement(*reused, placement, found);
      REQUIRE(first_difference(expected, found) == "");
    }
    CHECK(census.seen.size() == 11);
    for (const auto& kind : census.seen) CHECK_MESSAGE(kind.second >= 20, kind.first);
  }
}

/// Throws from the middle of a move.
class Saboteur final : public Tracer {
 public:
  explicit Saboteur(int calls) : calls_(calls) {}

 private:
  void enter(const Call& /*call*/, const Transition& /*t*/) override {
    if (--calls_ < 0) throw Error("sabotage");
  }
  void leave(const Returned& /*result*/, const Transition& /*t*/) override {}

  int calls_;
};

TEST_CASE("scratch: a resolve that throws, at whichever inner call, leaks nothing into the next") {
  const auto engine = flat_engine();
  Traveller player = typical_traveller(MoverClass::player);
  PlacementIn arrival;
  MoveOut expected;
  player.plan_placement({CellId{0xA9B40036}, {153.4F, 138.8F, 94.005F}}, false, arrival);
  run_placement(*engine, arrival, expected);
  player.follow(expected, {});
  TransitionIn up_the_stairs;
  player.plan_move({155, 138.8F, 94.005F}, up_the_stairs);
  run_transition(*engine, up_the_stairs, expected);

  int calls = 0;
  for (;; ++calls) {
    MoveOut found;
    Saboteur saboteur(calls);
    engine->set_tracer(&saboteur);
    if (testing::error_of([&] { run_transition(*engine, up_the_stairs, found); }) != "sabotage") break;
    engine->set_tracer(nullptr);
    run_transition(*engine, up_the_stairs, found);
    REQUIRE(first_difference(expected, found) == "");
  }
  CHECK(calls > 100);  // Far more than `kMaxNesting`, so no lease was kept either.
}

/// What `work` allocates when it is done a second time.
template <class Work>
std::uint64_t steady_allocations(Work work) {
  work();
  const AllocationMeter meter;
  work();
  return meter.allocations();
}

TEST_CASE("scratch: a steady flat resolve allocates nothing, for each of the four movers") {
  for (const char* preset : {"ace", "original", "openac"}) {
    const Rules rules = parse_rules(preset);
    const Tour tour(*flat_engine(rules));
    MoveOut out;
    for (const MoverClass kind : kAllMovers) {
      INFO(std::string(preset), ", mover ", int{raw(kind)});
      const auto engine = flat_engine(rules);
      CHECK(0 == steady_allocations([&] {
              for (const TransitionIn& in : tour.moves) {
                if (class_of(in.mover) == kind) run_transition(*engine, in, out);
              }
            }));
    }
    const auto place_all = [&](Engine& engine) {
      return steady_allocations([&] {
        for (const PlacementIn& in : tour.placements) run_placement(engine, in, out);
      });
    };
    CHECK(place_all(*flat_engine(rules)) == 0);
    CHECK(place_all(*open_engine({"graph", rules}, town())) >= tour.placements.size());  // So the meter can tell.
  }
}

TEST_CASE("scratch: the ticks of a body that runs, jumps and lands allocate nothing") {
  const auto engine = flat_engine();
  int airborne_ticks = 0;
  const auto run_everywhere = [&] {
    for (const world::Site& site : town().source().whole()->sites) {
      engine->scene().clear_objects();
      Body body = put_body(
          engine->scene(),
          {ObjectId{0x50000001}, ObjectKind::player, kPlayerSetup, 1, kDefaultObjectState, {site.cell, site.origin}});
      set_position(*engine, body, {site.cell, site.origin}, true);
      for (int i = 0; i < 30; ++i) {
        Tick tick{.dt = 0.05, .walk_velocity = site.toward - site.origin, .activate = true};
        if (i == 10) tick.jump = Vec{0, 1, 3};
        run_tick(*engine, body, tick);
        airborne_ticks += body.has(TransientFlag::contact) ? 0 : 1;
      }
    }
  };
  CHECK(steady_allocations(run_everywhere) == 0);
  CHECK(airborne_ticks > 1000);
}

}  // namespace
}  // namespace samestep
