/// The door that let players through: a slab with a tree, two handles without, and a small cylinder at its foot.

#include "harness/tests/scenario_stage.hpp"

namespace samestep::scenario {
namespace {

constexpr ModelId kSlab{0x01000009};
constexpr ObjectId kDoor{0x7A9B4001};

/// The door closes the front doorway of the town's first cottage, which faces south.
constexpr Vec kDoorBase{105.14F, 6.14F, 94};
constexpr float kOuterFace = 6.135F;
constexpr float kInnerFace = 6.395F;

Stage stage_with_door(ObjectState state, Rules rules = {}) {
  Stage stage = Stage::town(rules);
  stage.objects = {{kDoor, ObjectKind::thing, ModelId{0x02000009}, 1, state, {kStreet, kDoorBase}}};
  return stage;
}

constexpr ObjectState kClosed = flags(ObjectFlag::has_physics_bsp, ObjectFlag::report_collisions);

struct Approach {
  std::string name;
  float off_centre = 0;
  bool from_inside = false;

  [[nodiscard]] Vec way() const { return {0, from_inside ? -1.0F : 1.0F, 0}; }
  [[nodiscard]] float face() const { return from_inside ? kInnerFace : kOuterFace; }

  /// How far the mover's spheres are from the slab.
  [[nodiscard]] float clearance(const Traveller& player) const {
    return ((face() - player.position.origin.y) * way().y) - kRadius;
  }

  /// A player whose spheres are 0.75 m from the slab, on the ground or at the top of a hop.
  [[nodiscard]] Traveller start(Stage& stage, bool airborne) const {
    const Vec origin{kDoorBase.x + off_centre, face() - (way().y * (kRadius + 0.75F)), 94.005F};
    Traveller player = stage.stand(typical_traveller(MoverClass::player), from_inside ? kMainRoom : kStreet, origin);
    if (!airborne) return player;
    player.body.velocity = {0, 0, 3};
    stage.move(player, {0, 0, 0.3F});
    REQUIRE_FALSE(player.body.has(TransientFlag::contact));
    return player;
  }
};

const Approach kCentre{"centre"};
const Approach kOffCentre{"off-centre", 0.5F};
const Approach kInside{"inside", 0, true};

void check_blocked_by_slab(const Move& move, const Approach& approach) {
  REQUIRE(move.hit());
  CHECK(move.out.contact.last_collided_object == kDoor);
  CHECK(move.blocker.shape == kSlab);
  CHECK(is_near(move.normal(), -approach.way()));
  CHECK(move.steps_up == 0);
}

/// Plays the scenario from each side, grounded and airborne, under both sets of rules.
template <class Play>
void each_way(ObjectState door, std::initializer_list<Approach> approaches, Play play) {
  for (const Rules rules : {Rules{}, original_rules()}) {
    for (const Approach& approach : approaches) {
      for (const bool airborne : {false, true}) {
        const std::string name = approach.name + (airborne ? "-airborne" : "-grounded");
        INFO(name, std::string(rules == Rules{} ? ", ace" : ", original"));
        Stage stage = stage_with_door(door, rules);
        Traveller player = approach.start(stage, airborne);
        const auto keep = [&](const std::string& kind, const Move& move) {
          if (rules == Rules{}) stage.keep(kind + name, move);
        };
        play(stage, player, approach, keep);
      }
    }
  }
}

TEST_CASE("scenario: a closed door stops a player at its slab") {
  each_way(kClosed, {kCentre, kOffCentre, kInside}, [](Stage& stage, Traveller& player, auto& approach, auto keep) {
    const Walk walk = stage.walk_until_hit(player, approach.way() * kStride, 30);
    CHECK(walk.moves.size() == 8);  // Seven free moves come first.
    check_blocked_by_slab(walk.moves.back(), approach);
    keep("door-", walk.moves.back());

    stage.walk(player, approach.way() * kStride, 30);
    CHECK(approach.clearance(player) > -kEpsilon);
    CHECK(approach.clearance(player) < kStride);
  });
}

TEST_CASE("scenario: one move of 2 m does not pass a closed door") {
  each_way(kClosed, {kCentre, kOffCentre, kInside}, [](Stage& stage, Traveller& player, auto& approach, auto keep) {
    const Move move = stage.move(player, approach.way() * 2);
    check_blocked_by_slab(move, approach);
    CHECK(approach.clearance(player) > -kEpsilon);
    CHECK(approach.clearance(player) < kRadius);
    if (approach.off_centre != 0) keep("door-2m-", move);
  });
}

TEST_CASE("scenario: an ethereal door is noticed and lets a player through") {
  ObjectState open = kClosed;
  open.set(ObjectFlag::ethereal);
  each_way(open, {kCentre, kInside}, [](Stage& stage, Traveller& player, auto& approach, auto keep) {
    const Vec start = player.position.origin;
    const Walk walk = stage.walk(player, approach.way() * kStride, 25);
    CHECK(walk.first_hit() == nullptr);
    CHECK(is_near(player.position.origin, start + (approach.way() * 2.5F)));
    CHECK(walk.cells == (approach.from_inside ? std::vector{kMainRoom, kFrontDoorway, kStreet}
                                              : std::vector{kStreet, kFrontDoorway, kMainRoom}));
    const Move& in_the_slab = walk.moves[12];
    CHECK(in_the_slab.out.contact.collide_object == std::vector{kDoor});
    CHECK_FALSE(in_the_slab.out.contact.last_collided_object.has_value());
    if (!approach.from_inside) keep("door-open-", in_the_slab);
  });
}

TEST_CASE("scenario: a door that is tested by its cylinder alone stops nobody who is off centre") {
  // The client's fault, which shows that the scenarios above can tell.
  Stage stage = stage_with_door(flags(ObjectFlag::report_collisions));
  const Approach approach{"", 0.45F};
  Traveller player = approach.start(stage, false);
  stage.walk(player, approach.way() * kStride, 30);
  CHECK(player.position.cell == kMainRoom);
}

}  // namespace
}  // namespace samestep::scenario
