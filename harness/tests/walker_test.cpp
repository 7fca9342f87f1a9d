#include <doctest/doctest.h>

#include <algorithm>

#include "core/math/angles.hpp"
#include "harness/schema/diff.hpp"
#include "harness/tests/walks.hpp"
#include "platform/allocations.hpp"

using namespace samestep;
using namespace samestep::walks;

namespace {

using Poses = Timeline<Pose>;

/// Both integrators over both grounds.
const std::array<ScriptOverrides, 4> kModels{{{},
                                              {.settings = {"ground=sampled"}},
                                              {.settings = {"integrator=first_order"}},
                                              {.settings = {"integrator=first_order", "ground=sampled"}}}};

std::ptrdiff_t count_of(const Poses& poses, WalkerEvent event) {
  return std::count_if(poses.begin(), poses.end(), [&](const Pose& pose) { return pose.events.has(event); });
}

bool keeps_to_the_ground(const Poses& poses) {
  return std::all_of(poses.begin(), poses.end(), [](const Pose& pose) { return pose.stance == Stance::ground; });
}

float distance_between(const Pose& a, const Pose& b) { return distance({a.cell, a.origin}, {b.cell, b.origin}); }
float rise_of(const Poses& poses) { return poses.back().origin.z - poses.front().origin.z; }

std::vector<std::uint32_t> cells_of(const Poses& poses) {
  std::vector<std::uint32_t> cells;
  for (const Pose& pose : poses) {
    if (cells.empty() || cells.back() != raw(pose.cell)) cells.push_back(raw(pose.cell));
  }
  return cells;
}

/// Plays a leg of the route, and holds every pose against what a server checks: that it lies in its cell.
Poses leg(std::string_view script, const ScriptOverrides& model = {}) {
  Scene scene(town().graph(), {});
  const Poses poses = play(script, model);
  for (const Pose& pose : poses) {
    const Vec foot = pose.origin + Vec{0, 0, 0.475F};
    if (is_indoor(pose.cell)) {
      CHECK(scene.room(pose.cell).contains(foot, {}));
    } else {
      CHECK(adjust_to_outside(pose.cell, foot).cell == pose.cell);
    }
  }
  return poses;
}

/// A level walk east on to a floor `rise` metres higher, over sampled ground.
Poses over_a_riser(float rise, Integrator integrator) {
  WalkIn walk = compile("start 0xA9B40021 100 1 94 facing east\nhold forward 1s");
  walk.settings = {.integrator = integrator, .ground = GroundModel::sampled, .indoor_rule = IndoorRule::nearest_floor};
  walk.ground = {{LandblockId{0xA9B4}}};
  walk.ground[0].heights.fill(94);
  const float z = 94 + rise;
  walk.ground[0].floors = {{ShortCellId{0x100}, {{{101, -9, z}, {120, 1, z}, {101, 11, z}}}}};
  return play(walk);
}

}  // namespace

TEST_CASE("the route: outdoors, into the next landblock, through a cottage and out again") {
  for (const ScriptOverrides& model : kModels) {
    const Poses over_the_seam = leg("start seam-flat\nhold forward 2s", model);
    CHECK(cells_of(over_the_seam) == std::vector<std::uint32_t>{0xA9B4003E, 0xAAB40006});
    CHECK(distance_between(over_the_seam.front(), over_the_seam.back()) == doctest::Approx(6.24).epsilon(1e-3));
    CHECK(keeps_to_the_ground(over_the_seam));

    const Poses visit =
        leg("start cottage-a-front-in\nhold forward 1.5s\nface east\nhold forward 2s\nturn 180\nhold forward 2s\nface "
            "south\nhold forward 1.5s",
            model);
    CHECK(cells_of(visit) == std::vector<std::uint32_t>{0xA9B40021, 0xA9B40102, 0xA9B40100, 0xA9B40105, 0xA9B40101,
                                                        0xA9B40105, 0xA9B40100, 0xA9B40102, 0xA9B40021});
    CHECK(keeps_to_the_ground(visit));
  }
}

TEST_CASE("the route: a jump while walking rises, falls and lands further on") {
  for (const ScriptOverrides& model : kModels) {
    const Poses poses = leg("set jump_skill 100\nstart seam-flat\njump\nhold forward 1.5s", model);
    const auto by_height = [](const Pose& a, const Pose& b) { return a.origin.z < b.origin.z; };
    const auto top = std::max_element(poses.begin(), poses.end(), by_height);
    const auto landing = std::find_if(top, poses.end(), [](const Pose& pose) { return pose.stance == Stance::ground; });
    REQUIRE(landing != poses.end());
    CHECK(poses[1].stance == Stance::air);
    CHECK(std::is_sorted(poses.begin(), top, by_height));
    CHECK(std::is_sorted(std::reverse_iterator(landing), std::reverse_iterator(top), by_height));
    const bool exact = model.settings.empty() || model.settings[0] == "ground=sampled";
    CHECK(top->origin.z - 94 == doctest::Approx(exact ? 1.64 : 2.25).epsilon(0.005));
    CHECK(length(Vec{top->velocity.x, top->velocity.y, 0}) == doctest::Approx(exact ? 3.12 : 0.624).epsilon(0.005));
    CHECK(landing->events.has(WalkerEvent::landed));
    CHECK(std::abs(rise_of(poses)) < 0.01F);
    CHECK(poses.back().body_velocity.z == 0);
  }
}

TEST_CASE("the route: a ledge holds a walker back, but not a jump") {
  const Poses held = leg("start ledge\nhold forward 1.5s");
  CHECK(keeps_to_the_ground(held));
  CHECK(std::abs(rise_of(held)) < 0.01F);
  const Poses jumped = leg("set jump_skill 100\nstart ledge\njump\nhold forward 2s");
  CHECK(rise_of(jumped) < -1);
  CHECK(jumped.back().stance == Stance::ground);
}

TEST_CASE("the route: swept ground climbs and descends what the step heights allow, and no more") {
  const Poses up = leg("start stairs-60cm-up\nhold forward 1.2s");
  CHECK(rise_of(up) == doctest::Approx(1.8).epsilon(1e-3));
  CHECK(up.back().origin.x - up.front().origin.x == doctest::Approx(1.2 * 3.12).epsilon(1e-3));
  CHECK(keeps_to_the_ground(up));
  CHECK(std::abs(rise_of(leg("start step-121cm-up\nhold forward 0.6s"))) < 0.01F);
  CHECK(rise_of(leg("mover mover-player scale 2.1\nstart step-121cm-up back 1\nhold forward 0.45s")) ==
        doctest::Approx(1.21).epsilon(0.01));

  const std::string run_at = "frame 0.1\nset run_skill 100\nstart ";
  const Poses down = leg(run_at + "drop-148cm\nhold forward run 0.8s");
  CHECK(rise_of(down) == doctest::Approx(-1.48).epsilon(1e-3));
  CHECK(keeps_to_the_ground(down));
  CHECK(std::abs(rise_of(leg(run_at + "drop-156cm\nhold forward run 0.8s"))) < 0.01F);
}

TEST_CASE("sampled ground climbs and descends what the step heights allow, and no more") {
  for (const Integrator integrator : {Integrator::exact, Integrator::first_order}) {
    for (const float rise : {0.59F, -1.5F}) {
      const Poses poses = over_a_riser(rise, integrator);
      CHECK(keeps_to_the_ground(poses));
      CHECK(poses.back().origin.x == doctest::Approx(103.12));
      CHECK(poses.back().origin.z == doctest::Approx(94 + rise));
    }
    CHECK(over_a_riser(0.61F, integrator).back().origin.x < 101);
    const Poses fall = over_a_riser(-1.6F, integrator);
    CHECK(count_of(fall, WalkerEvent::landed) == 1);
    CHECK(fall.back().origin.z == doctest::Approx(92.4));
  }
}

TEST_CASE("the route: every teleport stops the walker, and ends in an arrival") {
  for (const ScriptOverrides& model : kModels) {
    const Poses poses =
        leg("start seam-flat\njump\nhold forward 0.2s\nteleport after 1s to cottage-a-table\nwait 0.2s\nteleport to "
            "start\nwait 0.2s",
            model);
    CHECK(count_of(poses, WalkerEvent::arrived) == 2);
    for (std::size_t i = 1; i < poses.size(); ++i) {
      if (poses[i].stance == Stance::portal_space) CHECK(distance_between(poses[i - 1], poses[i]) == 0);
      if (poses[i].events.has(WalkerEvent::arrived)) CHECK(is_exactly_zero(poses[i].body_velocity));
    }
    CHECK(cells_of(poses) == std::vector<std::uint32_t>{0xA9B4003E, 0xA9B40100, 0xA9B4003E});
    CHECK(distance_between(poses.front(), poses.back()) < 0.001F);
  }
}

TEST_CASE("portal space takes no input, and ends only with the teleport's own position") {
  WalkIn walk = compile("start seam-flat");
  const Position away = compile("start hill-0").mover.position;
  walk.ticks = {{.arrive = ServerPosition{away, Sequence{7}}},
                {.dt = 0.1, .teleport = Sequence{7}, .face = 10, .keys = {.forward = true}, .jump = 1},
                {.dt = 0.1, .arrive = ServerPosition{away, Sequence{6}}, .force = ServerPosition{away, Sequence{7}}},
                {.dt = 0.1, .arrive = ServerPosition{away, Sequence{7}}},
                {.dt = 0.1, .teleport = Sequence{7}}};
  const Poses poses = play(walk);
  CHECK(poses[1].stance == Stance::ground);
  CHECK(poses[3].stance == Stance::portal_space);
  CHECK(distance_between(poses[0], poses[3]) == 0);
  CHECK(get_heading(poses[3].orientation) == get_heading(poses[0].orientation));
  CHECK(poses[4].cell == away.cell);
  CHECK(poses[5].stance == Stance::ground);
  CHECK(count_of(poses, WalkerEvent::arrived) == 1);
  CHECK(count_of(poses, WalkerEvent::jumped) == 0);
}

TEST_CASE("the default walker takes the very steps of a body") {
  const WalkIn walk = compile("frame 0.13\nstart cottage-a-front-in\nhold forward turn-right run 3s");
  const Poses poses = play(walk);
  Engine engine(town().graph(), {});
  Body body{&engine.scene().add_object(walk.mover)};
  REQUIRE(enter_world(engine, body, walk.mover.position));
  body.walk_velocity = {0, 4, 0};
  body.walk_omega = {0, 0, -2.25F};
  body.launch_velocity = body.walk_velocity;
  for (std::size_t i = 0; i < walk.ticks.size(); ++i) {
    update_object(engine, body, body.now + walk.ticks[i].dt);
    const Position position{poses[i + 1].cell, poses[i + 1].origin, poses[i + 1].orientation};
    CHECK(same_bits(type_of<Position>(), &position, &body.object->position));
  }
}

TEST_CASE("a hitch of two seconds gives a bounded fall, and a long fall a bounded speed") {
  constexpr std::string_view kHitch = "frame 2s\nstart land-cell-corner up 100\nwait 2s";
  const Poses sliced = play(kHitch);
  CHECK(rise_of(sliced) == doctest::Approx(-19.551).epsilon(2e-5));
  CHECK(sliced.back().body_velocity.z == doctest::Approx(-19.6));
  CHECK(rise_of(play(kHitch, {.settings = {"integrator=first_order", "gravity=9.8", "subdivide=off"}})) ==
        doctest::Approx(-39.2).epsilon(2e-5));
  CHECK(rise_of(play("frame 2.001\nstart land-cell-corner up 100\nwait 2.001")) == 0);
  CHECK(play("frame 0.1\nstart land-cell-corner up 900\nwait 8s").back().body_velocity.z == doctest::Approx(-50.98));
}

TEST_CASE("the two integrators part by under a centimetre in a frame of 16 ms") {
  constexpr std::string_view kRise =
      "set subdivide off\nset jump_skill 100\nset jump_impulse 5.66215515\n"
      "set gravity 9.8\nframe 16ms\nstart land-cell-corner\njump\nwait 0.48s";
  const Poses exact = play(kRise);
  const Poses coarse = play(kRise, {.settings = {"integrator=first_order"}});
  for (std::size_t i = 1; i < exact.size(); ++i) {
    const float gained = (exact[i].velocity.z - coarse[i].velocity.z) * 0.016F;
    CHECK(std::abs(gained - (0.5F * 9.8F * 0.016F * 0.016F)) < 0.0001F);
  }
}

TEST_CASE("without slices, short frames never get a body past the speed at which it is stopped") {
  constexpr std::string_view kDrop = "set subdivide off\nstart land-cell-corner up 20\nwait 1s";
  CHECK(rise_of(play(kDrop, {0.016})) > -0.1F);
  CHECK(rise_of(play(kDrop, {0.04})) < -4);
}

TEST_CASE("a resting walker sends nothing") {
  for (const ScriptOverrides& model : kModels)
    CHECK(count_of(play("start seam-flat\nwait 5s", model), WalkerEvent::heartbeat) == 0);
}

TEST_CASE("a forced position moves the working pose, and no heartbeat repeats the stale one") {
  for (const ScriptOverrides& model : kModels) {
    const WalkIn walk = compile("start seam-flat\nwait 0.5s\nforce to start left 1\nwait 4s", model);
    const Position target = walk.ticks[10].force.value_or(ServerPosition{}).position;
    const Poses poses = play(walk);
    for (const Pose& pose : poses) {
      if (pose.time > 0.7) CHECK(distance({pose.cell, pose.origin}, target) <= kDeadband);
    }
    CHECK(count_of(poses, WalkerEvent::heartbeat) == 1);
    CHECK(count_of(poses, WalkerEvent::placed) == 0);
    CHECK(count_of(poses, WalkerEvent::arrived) == 0);
  }
}

TEST_CASE("a forced position behind a door, far away or of a remote mover is taken outright") {
  const Poses blocked = play("start door-off-centre\nforce to door-behind\nwait 1s");
  CHECK(count_of(blocked, WalkerEvent::placed) == 1);
  CHECK(!blocked[2].events.has(WalkerEvent::placed));
  CHECK(distance_between(blocked.back(), play("start door-behind").front()) < 0.001F);

  const Poses far = play("start seam-flat\nforce to dungeon-entry");
  CHECK(far.back().cell == CellId{0x8A020100});
  CHECK(far.back().events == flags(WalkerEvent::placed));
  const Poses remote = play("set remote on\nstart seam-flat\nforce to start left 1");
  CHECK(distance_between(remote.front(), remote.back()) == doctest::Approx(1).epsilon(1e-4));
}

TEST_CASE("the flat predictor draws a sawtooth, and either repair never steps back") {
  const auto steps_back = [](const Poses& poses) {
    const auto is_behind = [](const Pose& a, const Pose& b) { return b.origin.x + b.lead.x < a.origin.x + a.lead.x; };
    return std::adjacent_find(poses.begin(), poses.end(), is_behind) != poses.end();
  };
  const Poses flat = play(example("sawtooth"));
  CHECK(steps_back(flat));
  for (std::size_t i = 1; i < flat.size(); ++i) {
    const bool updated = flat[i].pose_time != flat[i - 1].pose_time;
    CHECK((updated ? flat[i].lead.x == 0 : flat[i].lead.x > flat[i - 1].lead.x));
  }
  for (const char* repair : {"predictor=velocity", "predictor=ease"}) {
    const Poses poses = play(example("sawtooth", {.settings = {repair}}));
    CHECK(!steps_back(poses));
    CHECK(std::any_of(poses.begin(), poses.end(), [](const Pose& pose) { return pose.lead.x != 0; }));
  }
  // In 0.06 s it gains 2 m/s on the walker.
  CHECK(predict(Predictor::flat_speed, {}, {0.06F, {1, 0, 0}}).x - (2.5F * 0.06F) == doctest::Approx(0.12));
  CHECK(predict(Predictor::flat_speed, {}, {2, {1, 0, 0}}).x == doctest::Approx(0.45));
}

TEST_CASE("a walk that was played once allocates nothing the next time") {
  if (!AllocationMeter::works()) return;
  for (const ScriptOverrides& model : kModels) {
    const WalkIn walk = compile(
        "start cottage-a-front-in\njump\nhold forward 2s\nforce to start\nwait 1s\nteleport to seam-flat\nhold forward "
        "2s",
        model);
    Engine engine(town().graph(), {});
    const Op& op = op_named("walk");
    WalkOut out;
    op.run(engine, &walk, &out);
    const AllocationMeter meter;
    op.run(engine, &walk, &out);
    const std::uint64_t allocations = meter.allocations();
    CHECK(allocations == 0);
  }
}
