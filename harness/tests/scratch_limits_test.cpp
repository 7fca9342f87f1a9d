/// No list has a capacity that could drop an entry, and no input makes a resolve run without bound.

#include <algorithm>
#include <limits>

#include "harness/ops/cells.hpp"
#include "harness/tests/scenario_stage.hpp"
#include "testing/support.hpp"
#include "world/meshes.hpp"

namespace samestep::scenario {
namespace {

constexpr CellId kMeadow{0xA9B4001C};
constexpr Vec kOnMeadow{90, 90, 94.005F};
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr std::size_t kMany = 600;

Traveller at(MoverClass kind, Vec origin) {
  Traveller mover = typical_traveller(kind);
  mover.position = {kMeadow, origin};
  return mover;
}

TEST_CASE("limits: a move notes each of 600 objects that it passes through") {
  Stage stage = Stage::town();
  Traveller player = stage.stand(typical_traveller(MoverClass::player), kMeadow, kOnMeadow);
  std::vector<ObjectId> ids;
  for (std::uint32_t i = 1; i <= kMany; ++i) {
    const Position place{kMeadow, kOnMeadow + Vec{1 + (0.001F * static_cast<float>(i)), 0, 0}};
    stage.objects.push_back(
        {ObjectId{i}, ObjectKind::thing, ModelId{0x0200000B}, 1, flags(ObjectFlag::ethereal), place});
    ids.push_back(ObjectId{i});
  }
  std::vector<ObjectId> met = stage.move(player, {3, 0, 0}).out.contact.collide_object;
  std::ranges::sort(met);
  CHECK(met == ids);

  // The first to be registered is tested last.
  stage.objects.front().state = {};
  CHECK(stage.move(player, {-3, 0, 0}).out.contact.last_collided_object == ids.front());
}

TEST_CASE("limits: a sphere is in each of 600 rooms, and the last of them blocks it") {
  constexpr float kDepth = 0.02F;
  constexpr LandblockId kBlock{0x0101};
  constexpr EnvironmentId kSlices{0x0D000001};
  const Box slice{{-20, 0, -20}, {20, kDepth, 20}};
  const world::Doorway south{world::Wall::south, 40, 40};
  const world::Doorway north{world::Wall::north, 40, 40};
  world::World corridor;
  corridor.landblocks.push_back({.id = kBlock});
  corridor.environments.push_back(
      {kSlices, {world::box_room(0, slice, {{south, north}}), world::box_room(1, slice, {{south}})}});
  std::vector<ShortCellId> all;
  for (std::size_t i = 0; i < kMany; ++i) {
    all.push_back(static_cast<ShortCellId>(raw(ShortCellId::first_room) + i));
    corridor.cells.push_back(world::make_room(cell_in(kBlock, all.back()), kSlices,
                                              corridor.environments[0].structs[i + 1 == kMany ? 1 : 0],
                                              {{90, 90 + (kDepth * static_cast<float>(i)), 100}}));
    if (i > 0) world::join_rooms(corridor.cells[i - 1], 1, corridor.cells[i], 0);
  }
  const CellId middle = corridor.cells[kMany / 2].id;
  const CellId last = corridor.cells.back().id;
  corridor.cells[kMany / 2].visible = all;
  std::erase(corridor.cells[kMany / 2].visible, short_id(middle));
  Stage stage(OpenWorld(world::source_of(std::move(corridor))));

  const Vec centre{90, 96.01F, 100};
  const auto listed = stage.ask<CellListOut>("find_cell_list", CellListIn{middle, {{centre, 7}}}).cell_array;
  CHECK(std::ranges::count_if(listed, [](const ListedCell& cell) { return is_indoor(cell.key); }) == kMany);

  Traveller ball = typical_traveller(MoverClass::projectile);
  ball.spheres = {{{}, 5.988F}};
  ball.position = {middle, centre};
  CHECK(stage.move(ball, {0, 0.005F, 0}).blocker.cell == last);
}

TEST_CASE("limits: a move of more than 1000 radii fails at once, and one just under it runs") {
  Stage stage = Stage::town();
  const Vec aloft{90, 90, 300};
  for (const float metres : {100.1F, 1e9F, 3e38F, kInfinity, -kInfinity}) {
    Traveller arrow = at(MoverClass::projectile, aloft);
    const Move move = stage.move(arrow, {0, 0, metres});
    CHECK_FALSE(move.out.result);
    CHECK(move.out.cell_array.empty());
    CHECK(is_near(move.out.cur_pos->origin, aloft, 0));
  }
  Traveller arrow = at(MoverClass::projectile, aloft);
  CHECK(stage.move(arrow, {0, 0, 99.9F}).out.result);
  CHECK(is_near(arrow.position.origin, {90, 90, 399.9F}, 0.05F));
}

TEST_CASE("limits: a radius of zero fails, and a negative one takes any move in one step") {
  Stage stage = Stage::town();
  Traveller arrow = at(MoverClass::projectile, {90, 90, 300});
  arrow.spheres[0].radius = 0;
  CHECK_FALSE(stage.move(arrow, {0, 0, 1}).out.result);
  arrow.spheres[0].radius = -0.1F;
  CHECK(stage.move(arrow, {0, 0, 5000}).out.result);
  CHECK(arrow.position.origin.z == 5300);
}

TEST_CASE("limits: a camera's endless move is a turn on the spot, and a move to a NaN succeeds") {
  Stage stage = Stage::town();
  for (const float metres : {1e12F, kInfinity}) {
    Traveller camera = at(MoverClass::camera, kOnMeadow + kUp);
    CHECK(stage.move(camera, {metres, 0, 0}).out.result);
    CHECK(is_near(camera.position.origin, kOnMeadow + kUp, 0));
  }
  Traveller player = stage.stand(typical_traveller(MoverClass::player), kMeadow, kOnMeadow);
  CHECK(stage.move(player, {std::numeric_limits<float>::quiet_NaN(), 0, 0}).out.result);
}

TEST_CASE("limits: the search for room with a tiny radius is refused, and the next case is answered") {
  Stage stage = Stage::town();
  const Position inside_globe{kMeadow, {90, 90, 200}};
  stage.objects = {{ObjectId{1}, ObjectKind::thing, ModelId{0x02000013}, 10, {}, inside_globe}};
  Traveller speck = typical_traveller(MoverClass::remote);
  PlacementIn in{.objects = stage.objects};

  speck.spheres = {{{}, 1e-4F}};
  speck.plan_placement({kMeadow, {90, 90, 208}}, true, in);
  CHECK(testing::fails_with("300000 tries, which is the limit", [&] { (void)stage.ask<MoveOut>("placement", in); }));

  in.spheres = {{{}, 0.1F}};
  CHECK_FALSE(stage.ask<MoveOut>("placement", in).result);
}

}  // namespace
}  // namespace samestep::scenario
