#include "harness/shadow/shadow.hpp"
#include "harness/tests/town.hpp"

#include <doctest/doctest.h>

#include "harness/artifacts/artifact.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/ops/trees.hpp"
#include "harness/soak/soak.hpp"
#include "platform/allocations.hpp"
#include "platform/error.hpp"
#include "testing/support.hpp"
#include "world/json.hpp"

namespace samestep {
namespace {

using testing::town;

/// The order of one leaf decides its answer: 1 as listed, and 0 if the leaf is reversed.
constexpr TreeMoveIn kTie{{ModelId{0x0100004C}}, {{0, 0, 0.25F}, 0.5F}, {0, 0, -1}};
constexpr TreeMoveIn kMiss{kTie.tree, {{0, 0, 9}, 0.5F}, {0, 0, -1}};
constexpr TreeMoveIn kNoSuchRoom{{.cell = CellId{0x12340100}}};

int polygon_hit(Shadow& shadow, const TreeMoveIn& in) {
  static const Op& op = op_named("find_touching");
  TouchingOut out;
  shadow.answer(op, &in, &out);
  return out.polygon ? raw(*out.polygon) : -1;
}

/// Spoils its input, and then throws what is not even an exception.
class Vandal final : public Implementation, public Runner {
 public:
  explicit Vandal(bool can_start) : can_start_(can_start) {}

  [[nodiscard]] std::string name() const override { return "vandal"; }
  [[nodiscard]] std::unique_ptr<Runner> start(const OpenWorld& /*world*/) const override {
    if (!can_start_) throw Error("no world for me");
    return std::make_unique<Vandal>(true);
  }
  void run(const Op& /*op*/, const Values& inputs, Answers& /*answers*/) override {
    *static_cast<TreeMoveIn*>(const_cast<void*>(inputs[0])) = kMiss;
    throw 42;
  }
  std::optional<Trace> trace(const Op& /*op*/, const void* /*in*/, TraceLevel /*level*/) override { throw 42; }

 private:
  bool can_start_;
};

struct Rig {
  std::vector<ShadowArtifact> artifacts;
  Shadow shadow;

  explicit Rig(std::shared_ptr<const Implementation> candidate, std::uint64_t every = 1)
      : shadow({built_in("graph"), std::move(candidate)}, town(),
               {.every = every, .most_artifacts = 2, .sink = [this](const auto& made) { artifacts.push_back(made); }}) {
  }
};

Artifact parsed(const ShadowArtifact& artifact) {
  return read_artifact(JsonDocument(artifact.json, artifact.id).root(), artifact.id);
}

TEST_CASE("shadow: every Nth query is sampled, and a wrong shadow changes no answer") {
  Rig rig(built_in("fault:reverse-leaf-order"), 3);
  for (int i = 0; i < 30; ++i) CHECK(polygon_hit(rig.shadow, i < 18 ? kMiss : kTie) == (i < 18 ? -1 : 1));
  const ShadowCounts& counts = rig.shadow.counts();
  CHECK(counts.queries == 30);
  CHECK(counts.samples == 10);
  CHECK(counts.matches == 6);
  CHECK(counts.mismatches == 4);
  CHECK(counts.faults == 0);
  REQUIRE(rig.artifacts.size() == 2);
  CHECK(rig.artifacts[0].id == "shadow-00000007");

  const Artifact artifact = parsed(rig.artifacts[0]);
  Trial again({built_in(artifact.reference), built_in(artifact.candidate)}, artifact.world);
  CHECK(again.has_cause(again.run(*artifact.mismatch.op, artifact.mismatch.input), artifact.cause));

  Rig second(built_in("fault:reverse-leaf-order"), 3);
  for (int i = 0; i < 21; ++i) polygon_hit(second.shadow, i < 18 ? kMiss : kTie);
  CHECK(second.artifacts.at(0).json == rig.artifacts[0].json);
}

TEST_CASE("shadow: the cutover changes who answers, and the other side stays on as referee") {
  Rig rig(built_in("fault:reverse-leaf-order"));
  rig.shadow.set_authority(Side::candidate);
  CHECK(polygon_hit(rig.shadow, kTie) == 0);
  rig.shadow.set_authority(Side::reference);
  CHECK(polygon_hit(rig.shadow, kTie) == 1);
  CHECK(rig.shadow.counts().mismatches == 2);
  for (const ShadowArtifact& artifact : rig.artifacts) {
    CHECK(static_cast<const TouchingOut*>(parsed(artifact).mismatch.reference.output.get())->polygon == PolygonId{1});
  }
}

TEST_CASE("shadow: a shadow that throws or cannot start is a fault, with an artifact") {
  for (const bool can_start : {true, false}) {
    Rig rig(std::make_shared<Vandal>(can_start));
    for (int i = 0; i < 3; ++i) CHECK(polygon_hit(rig.shadow, kTie) == 1);
    CHECK(rig.shadow.counts().faults == 3);
    CHECK(rig.shadow.counts().mismatches == 0);
    REQUIRE(rig.artifacts.size() == 2);
    const Artifact artifact = parsed(rig.artifacts[0]);
    CHECK(artifact.mismatch.candidate.lapsed(Lapse::Kind::failed));
    CHECK(same_bits(*artifact.mismatch.op->input, artifact.mismatch.input.get(), &kTie));

    rig.shadow.set_authority(Side::candidate);
    CHECK_THROWS(polygon_hit(rig.shadow, kTie));
  }
}

TEST_CASE("shadow: a sink may ask questions and throw") {
  Shadow* self = nullptr;
  const auto sink = [&](const ShadowArtifact& /*artifact*/) {
    CHECK(polygon_hit(*self, kMiss) == -1);
    throw Error("the disk is full");
  };
  Shadow shadow({built_in("graph"), built_in("fault:reverse-leaf-order")}, town(), {.every = 1, .sink = sink});
  self = &shadow;
  CHECK(polygon_hit(shadow, kTie) == 1);
  CHECK(polygon_hit(shadow, kTie) == 1);
  CHECK(shadow.counts().samples == 2);
  CHECK(shadow.counts().artifacts == 0);
  CHECK(shadow.counts().lost_artifacts == 2);
}

TEST_CASE("shadow: a refusal reaches the caller, and two refusals match") {
  Rig rig(built_in("flat"));
  CHECK_THROWS_AS(polygon_hit(rig.shadow, kNoSuchRoom), Refusal);
  CHECK(rig.shadow.counts().matches == 1);
}

TEST_CASE("shadow: a sample that matches allocates nothing") {
  Rig rig(built_in("flat"));
  polygon_hit(rig.shadow, kTie);
  const AllocationMeter meter;
  polygon_hit(rig.shadow, kTie);
  CHECK(meter.allocations() == 0);
  CHECK(rig.shadow.counts().matches == 2);
}

TEST_CASE("soak: the town's route has every kind of event, and passes") {
  const SoakResult result = soak({"flat", parse_rules("original")}, town(), {.laps = 3});
  CHECK(result.failures() == std::vector<std::string>{});
  CHECK(result.route.size() == kRouteStops);
  CHECK(result.shadow.matches == result.shadow.queries);
  CHECK(result.leaked_bytes == 0);
  for (const SteadyResolves& steady : result.steady) {
    CHECK(steady.resolves > 1000);
    CHECK(steady.allocations[raw(Side::reference)] >= steady.resolves);
  }
  const auto [teleports, thresholds, seams, door_blocks, door_passes, jumps, projectile_hits, camera_hits] =
      result.play;
  const auto [loads, rehydrations, demotions, removals, cancellations, resets] = result.streaming;
  for (const std::uint64_t count : {teleports, thresholds, seams, door_blocks, door_passes, jumps, projectile_hits,
                                    camera_hits, loads, rehydrations, demotions, removals, cancellations, resets}) {
    CHECK(count > 0);
  }
}

TEST_CASE("soak: it finds a route in other worlds") {
  for (const char* name : {"random:1", "random:2", "random:3"}) {
    const SoakResult result = soak({"flat", parse_rules("original")}, open_world(name), {.laps = 1});
    CHECK(result.failures() == std::vector<std::string>{});
    CHECK(result.route.size() == kRouteStops);
  }
  const OpenWorld empty(world::source_of({}));
  CHECK(testing::fails_with("no ground on which", [&] { (void)soak({"flat"}, empty, {}); }));
}

TEST_CASE("soak: each gate fails it") {
  SoakResult result{.shadow = {.faults = 1}, .retained_bytes = 1, .leaked_bytes = 1};
  result.steady[raw(MoverClass::camera)].allocations[raw(Side::candidate)] = 1;
  CHECK(result.failures() == std::vector<std::string>{"a side threw", "a steady resolve of the camera allocates",
                                                      "landblocks outlive a reset", "memory outlives the engines",
                                                      "nothing was compared"});
}

TEST_CASE("soak: a spoiled bake fails it") {
  const SoakResult result = soak({"fault:swap-children", parse_rules("original")}, town(), {.laps = 1});
  CHECK(result.failures() == std::vector<std::string>{"the sides differ"});
}

}  // namespace
}  // namespace samestep
