/// What a player would see in the built-in town, and why.

#include "harness/tests/scenario_stage.hpp"

namespace samestep::scenario {
namespace {

constexpr CellId kKitchen{0xA9B40101};
constexpr CellId kCellarHatch{0xA9B4010B};
constexpr CellId kCellar{0xA9B4010C};

constexpr float kGround = 94.005F;  ///< Of a standing player's origin, which is 5 mm above the foot's lowest point.

Traveller player_at(Stage& stage, CellId cell, Vec origin) {
  return stage.stand(typical_traveller(MoverClass::player), cell, origin);
}

/// Whether something that stopped `clearance` short of an obstacle got within one step of it, and not into it.
bool stopped_within(float step, float clearance) { return clearance > -kEpsilon && clearance < step; }

TEST_CASE("scenario: the cottage is entered by its doorway") {
  Stage stage = Stage::town();
  Traveller player = player_at(stage, kStreet, {105.14F, 4, kGround});
  Traveller runner = player;
  const Walk walk = stage.walk(player, kNorth * kStride, 45);
  CHECK(walk.cells == std::vector{kStreet, kFrontDoorway, kMainRoom});
  CHECK(walk.first_hit() == nullptr);
  CHECK(walk.never_left_the_ground());
  CHECK(is_near(player.position.origin, {105.14F, 8.5F, kGround}));

  stage.keep("cottage-doorway", stage.move(runner, kNorth * 4.5F));
  CHECK(runner.position.cell == kMainRoom);
}

TEST_CASE("scenario: the cottage's shell stops a player outside, and its room's wall inside") {
  Stage stage = Stage::town();
  Traveller outside = player_at(stage, kStreet, {108, 4, kGround});
  const Move at_shell = stage.walk_until_hit(outside, kNorth * kStride, 45).moves.back();
  CHECK(at_shell.blocker.shape == ModelId{0x01000014});
  CHECK(is_near(at_shell.normal(), -kNorth));
  CHECK(stopped_within(kStride, 6.26F - kRadius - outside.position.origin.y));
  stage.keep("cottage-shell", at_shell);

  Traveller inside = player_at(stage, kMainRoom, {107.5F, 9, kGround});
  const Move at_wall = stage.walk_until_hit(inside, kNorth * -kStride, 45).moves.back();
  CHECK(at_wall.blocker.cell == kMainRoom);
  CHECK(is_near(at_wall.normal(), kNorth));
  CHECK(stopped_within(kStride, inside.position.origin.y - kRadius - 6.65F));

  const Vec before = inside.position.origin;
  stage.keep("cottage-slide-along-wall", stage.move(inside, {0.3F, -0.3F, 0}));
  CHECK(is_near(inside.position.origin, before + (kEast * 0.3F)));
}

TEST_CASE("scenario: stairs are climbed and descended without leaving the ground") {
  Stage stage = Stage::town();
  Traveller player = player_at(stage, CellId{0xA9B40036}, {152.5F, 138.8F, kGround});
  Traveller runner = player;
  const Walk up = stage.walk(player, kEast * kStride, 58);
  CHECK(up.first_hit() == nullptr);
  CHECK(up.never_left_the_ground());
  CHECK(up.steps_up() > 0);
  CHECK(is_near(player.position.origin, {158.3F, 138.8F, kGround + (7 * 0.28F)}));

  CHECK(stage.walk(player, kEast * -kStride, 58).never_left_the_ground());
  CHECK(is_near(player.position.origin, {152.5F, 138.8F, kGround}));

  stage.keep("stairs", stage.move(runner, kEast * 5.8F));
  CHECK(runner.position.origin.z == doctest::Approx(kGround + (7 * 0.28F)));
}

TEST_CASE("scenario: a riser of 83 cm is a wall") {
  Stage stage = Stage::town();
  Traveller player = player_at(stage, CellId{0xA9B40036}, {152.5F, 125.2F, kGround});
  const Move blocked = stage.walk_until_hit(player, kEast * kStride, 50).moves.back();
  CHECK(blocked.blocker.shape == ModelId{0x01000023});
  CHECK(is_near(blocked.normal(), -kEast));
  CHECK(stopped_within(kStride, 154 - kRadius - player.position.origin.x));
  CHECK(player.position.origin.z == doctest::Approx(kGround));
  stage.keep("stairs-too-high", blocked);
}

TEST_CASE("scenario: a ramp of 47.7 degrees is walked up, and one of 49.1 is not") {
  constexpr CellId kYard{0xA9B40017};
  const Vec uphill = normalize({0.87513F, -0.48389F, 0});
  Stage stage = Stage::town();

  Traveller player = player_at(stage, kYard, {56.109F, 157.776F, kGround});
  const Walk gentle = stage.walk(player, uphill * kStride, 76);
  CHECK(gentle.never_left_the_ground());
  CHECK(gentle.first_hit() == nullptr);
  CHECK(gentle.moves[25].out.contact.contact_plane.normal.z == doctest::Approx(0.673).epsilon(0.001));
  CHECK(player.position.origin.z == doctest::Approx(kGround + 2.78F));
  stage.keep("ramp", gentle.moves[25]);

  const Vec start{54.464F, 154.8F, kGround};
  player = player_at(stage, kYard, start);
  const Move blocked = stage.walk_until_hit(player, uphill * kStride, 62).moves.back();
  CHECK(blocked.blocker.shape == ModelId{0x01000029});
  CHECK(is_near(blocked.normal(), (uphill * -0.75585F) + (kUp * 0.65474F)));
  CHECK(dot(player.position.origin - start, uphill) > 1.1F);
  stage.keep("ramp-too-steep", blocked);
  stage.walk(player, uphill * kStride, 30);
  CHECK(player.position.origin.z == doctest::Approx(kGround));
}

TEST_CASE("scenario: the lip at the top of the cellar ramp does not catch a player") {
  Stage stage = Stage::town();
  Traveller player = player_at(stage, kCellar, {110.255F, 14.4F, 90.935F});
  const Walk up = stage.walk(player, kNorth * -kStride, 80);
  CHECK(up.cells == std::vector{kCellar, kCellarHatch, kKitchen});
  CHECK(up.first_hit() == nullptr);
  CHECK(up.never_left_the_ground());
  CHECK(player.position.origin.z == doctest::Approx(kGround));

  Traveller runner = stage.stand(typical_traveller(MoverClass::player), kCellar, {110.255F, 11.02F, 93.0676F});
  stage.keep("cellar-lip", stage.move(runner, kNorth * -2.4F));
  CHECK(runner.position.cell == kKitchen);
  CHECK(runner.position.origin.z == doctest::Approx(kGround));

  const Walk down = stage.walk_until_hit(player, kNorth * kStride, 80);
  CHECK(down.cells == std::vector{kKitchen, kCellarHatch, kCellar});
  CHECK(down.never_left_the_ground());
  CHECK(player.position.origin.z == doctest::Approx(90.935F));
}

TEST_CASE("scenario: a ledge holds a player who slides along edges, and drops one who does not") {
  const Vec start{105.966F, 55.838F, 96.575F};
  const Vec outwards = normalize({-2.726F, 1.594F, 0});
  Stage stage = Stage::town();

  Traveller careful = player_at(stage, CellId{0xA9B40023}, start);
  Traveller reckless = careful;
  const Walk held = stage.walk_until_hit(careful, outwards * kStride, 40);
  const Move& at_brink = held.moves.back();
  CHECK(held.moves.size() > 5);
  CHECK(held.never_left_the_ground());
  REQUIRE(at_brink.hit());
  CHECK(at_brink.normal().z == doctest::Approx(0));  // The edge acts as a wall.
  CHECK(dot(at_brink.normal(), outwards) < 0);
  CHECK(careful.position.origin.z == doctest::Approx(start.z));
  stage.keep("ledge", at_brink);

  reckless.mover.state.clear(MoverFlag::edge_slide);
  stage.keep("ledge-without-edge-slide", stage.move(reckless, outwards * 4));
  CHECK_FALSE(reckless.is_grounded());
}

TEST_CASE("scenario: a projectile does not tunnel through a wall 2 cm thick, at any speed") {
  constexpr Vec kWall{156.7F, 84.22F, 95.5F};
  const Vec across = normalize({0.45663F, 0.88966F, 0});
  Stage stage = Stage::town();
  for (const float metres : {0.05F, 0.19F, 1.67F, 5.0F}) {
    for (const float side : {1.0F, -1.0F}) {
      INFO(metres, " m a move, side ", side);
      Traveller arrow = typical_traveller(MoverClass::projectile);
      arrow.position = {CellId{0xA9B40034}, kWall - (across * (3 * side))};
      const Move hit = stage.walk_until_hit(arrow, across * (metres * side), 100).moves.back();
      CHECK(hit.blocker.shape == ModelId{0x01000024});
      CHECK(hit.out.contact.collided_with_environment);
      CHECK(is_near(hit.normal(), across * -side));
      CHECK(stopped_within(0.1F, (dot(kWall - arrow.position.origin, across) * side) - 0.11F));
      if (metres == 5 && side == 1) stage.keep("projectile-thin-wall", hit);
    }
  }
}

TEST_CASE("scenario: the camera stops at a wall, and under ACE's rules up to a radius short of it") {
  const auto pull_back = [](Rules rules, const std::string& name) {
    Stage stage = Stage::town(rules);
    Traveller camera = typical_traveller(MoverClass::camera);
    camera.position = {kMainRoom, {107.5F, 9, 95.5F}};
    const Move move = stage.move(camera, kNorth * -4);
    CHECK(move.blocker.cell == kMainRoom);
    CHECK(camera.position.cell == kMainRoom);
    if (rules != Rules{}) CHECK(is_near(move.normal(), kNorth));
    stage.keep(name, move);
    return camera.position.origin.y - 0.3F - 6.65F;
  };
  CHECK(stopped_within(0.01F, pull_back(original_rules(), "camera-wall")));
  CHECK(pull_back({}, "camera-wall-ace") == doctest::Approx(0.25).epsilon(0.001));
}

TEST_CASE("scenario: a landblock seam changes the coordinates and nothing else") {
  constexpr CellId kWest{0xA9B4003E};
  constexpr CellId kEastOfSeam{0xAAB40006};
  Stage stage = Stage::town();
  Traveller player = player_at(stage, kWest, {190.05F, 124.76F, kGround});
  const Walk there = stage.walk(player, kEast * kStride, 25);
  CHECK(there.cells == std::vector{kWest, kEastOfSeam});
  CHECK(there.first_hit() == nullptr);
  CHECK(there.never_left_the_ground());
  CHECK(is_near(player.position.origin, {0.55F, 124.76F, kGround}));

  const Move back = stage.move(player, kEast * -2.5F);
  CHECK(player.position.cell == kWest);
  CHECK(is_near(player.position.origin, {190.05F, 124.76F, kGround}));
  stage.keep("landblock-seam", back);
}

}  // namespace
}  // namespace samestep::scenario
