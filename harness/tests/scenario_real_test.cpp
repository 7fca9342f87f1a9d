/// The game's own cottage, cellar, stairs and doorway, from OpenAC's dumps, against what OpenAC's tests assert, what
/// ACE gives on the same geometry, and the cells that the original client picked. Outcomes carry OpenAC's scene
/// letters.

#include <algorithm>
#include <cstdio>

#include "core/land/grid.hpp"
#include "harness/ops/cells.hpp"
#include "harness/ops/trees.hpp"
#include "harness/tests/scenario_stage.hpp"
#include "platform/files.hpp"
#include "testing/support.hpp"
#include "world/dumps/dumps.hpp"
#include "world/meshes.hpp"
#include "world/source.hpp"

namespace samestep::scenario::real {
namespace {

constexpr CellId kYard{0xA9B40029};
constexpr CellId kRoom{0xA9B40143};
constexpr CellId kSideDoorway{0xA9B40145};
constexpr CellId kStairOpening{0xA9B40146};
constexpr CellId kCellar{0xA9B40147};
constexpr CellId kFarCellar{0xA9B40148};
constexpr CellId kFrontDoorway{0xA9B40150};
constexpr CellId kStairsCell{0xF682002C};

constexpr ModelId kShell{0x01000A2B};
constexpr ModelId kStep{0x01000AC5};
constexpr ModelId kRamp{0x01100001};
constexpr ModelId kDoor{0x01100002};

constexpr Vec kOnStairs{131.72375F, 77.49132F, 61.146755F};  ///< A mover here rests on their slope.
constexpr float kShort = 1.2F;
constexpr float kTall = 1.835F;

/// The ramp is in no dump. A capture shows its top face, and the landing beyond it is assumed.
void add_ramp(world::World& world) {
  const Vec top_west{140.5F, 5.8019505F, 93.999794F};
  const Vec top_east{142.1F, top_west.y, top_west.z};
  const world::Mesh faces{{{140.5F, 8.70195F, 90.999794F}, top_west, top_east, {142.1F, 8.70195F, 90.999794F}},
                          {top_west, {140.5F, 3.9F, top_west.z}, {142.1F, 3.9F, top_west.z}, top_east}};
  const Vec origin{141.3F, 7.25F, 92.5F};
  world::Mesh local = faces;
  for (auto& face : local) {
    for (Vec& corner : face) corner -= origin;
  }
  world.shapes.push_back(world::make_shape(kRamp, local));
  CellRecord& cellar = *std::ranges::find(world.cells, kCellar, &CellRecord::id);
  cellar.flags |= CellRecord::kHasStatics;
  cellar.statics.push_back({kRamp, {origin}});
}

/// Neither the front doorway nor its door has a dump, so boxes stand in. The real shell replaces the empty one.
void add_front_door(world::World& world) {
  world::Environment& environment = world.environments.front();
  LandblockRecord& landblock = world.landblocks.front();
  const world::Doorway exit{world::Wall::north, 1.9F, 2.5F};
  const world::Doorway inwards{world::Wall::south, 1.9F, 2.5F};
  const auto id = static_cast<std::uint32_t>(environment.structs.size());
  environment.structs.push_back(world::box_room(id, {{-0.95F, -0.3F, 0}, {0.95F, 0.3F, 2.5F}}, {{exit, inwards}}));
  CellRecord doorway =
      world::make_room(kFrontDoorway, environment.id, environment.structs.back(), {{132.55F, 16.8F, 94}});
  doorway.flags = CellRecord::kSeenOutside;
  doorway.portals[1] = {PortalRecord::kRoomInFront, doorway.portals[1].polygon, ShortCellId{0x013F}};

  BuildingRecord& cottage = *std::ranges::find_if(landblock.buildings, [&](const BuildingRecord& building) {
    return adjust_to_outside(kYard, building.frame.origin).cell == kYard;
  });
  cottage.model = kShell;
  cottage.portals.push_back(world::entrances_to(doorway).front());
  world.cells.push_back(doorway);

  const Vec half{0.96F, 0.135F, 1.25F};
  world.shapes.push_back(world::make_shape(kDoor, world::box_mesh({-half, half})));
  landblock.statics.push_back({kDoor, {{132.57F, 16.99F, 95.36F}}});
}

void add_stairs(world::World& world) {
  LandblockRecord hill{.id = landblock_of(kStairsCell)};
  for (const float k : {0.0F, 1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F, 7.0F}) {
    hill.statics.push_back(
        {kStep, {{132, 75.245F + (0.5F * k), 58.815F + (0.4F * k)}, {0.70710677F, 0, 0, 0.70710677F}}});
  }
  world.landblocks.push_back(hill);
}

std::optional<Stage> real_stage() {
  const auto folder = testing::external_data("real");
  if (!folder) return std::nullopt;
  static const OpenWorld completed = [&] {
    world::World world = world::read_dumps(*folder).world;
    add_ramp(world);
    add_front_door(world);
    add_stairs(world);
    return OpenWorld(world::source_of(std::move(world)));
  }();
  return Stage(completed);
}

Traveller client_player(float height, CellId cell, Vec origin) {
  Traveller player = typical_traveller(MoverClass::player);
  player.spheres = {{{0, 0, 0.48F}, 0.48F}, {{0, 0, height - 0.48F}, 0.48F}};
  player.position = {cell, origin};
  return player;
}

/// For the scenes that start where no placement would put a mover: in the air, in a door, or beside the stairs.
Traveller in_contact(Traveller player, Vec normal, Vec through) {
  player.body.transient_state = flags(TransientFlag::contact, TransientFlag::on_walkable);
  player.body.contact_plane = plane_through(through, normal);
  player.body.contact_plane_cell_id = player.position.cell;
  return player;
}

Traveller on_the_ramp(Vec origin) {
  return in_contact(client_player(kShort, kCellar, origin), {0, 0.7189884F, 0.69502217F},
                    {140.5F, 8.70195F, 90.999794F});
}

Traveller at_the_door(CellId cell, float x, float y) {
  return in_contact(client_player(kShort, cell, {x, y, 94}), kUp, {0, 0, 94});
}

Traveller on_the_stairs(Vec origin) {
  const Vec normal{0, -0.62469506F, 0.78086877F};
  return in_contact(client_player(kTall, kStairsCell, origin), normal, kOnStairs + ((kUp - normal) * 0.48F));
}

bool is_exactly(Vec a, Vec b) { return is_exactly_zero(a - b); }

TEST_CASE("real cellar: a mover with a made-up floor rests, and loses it when it moves (C1, C2)") {
  auto stage = real_stage();
  if (!stage) return;
  const Vec start{141.5F, 9.5F, 91.43F};
  Traveller player = in_contact(client_player(kShort, kCellar, start), kUp, {0, 0, 90.95F});
  player.mover.step_down_height = 0.04F;
  stage->walk(player, {}, 200);
  CHECK(is_exactly(player.position.origin, start));
  CHECK(player.body.has(TransientFlag::contact));

  stage->move(player, kNorth * -0.1F);
  CHECK(is_exactly(player.position.origin, start));
  CHECK_FALSE(player.body.has(TransientFlag::contact));
  stage->walk(player, kNorth * -0.1F, 199);
  CHECK(player.position.origin.y < start.y);
}

TEST_CASE("real cellar: the captured ticks on the ramp (C3, C4, C5)") {
  auto stage = real_stage();
  if (!stage) return;
  Traveller player = client_player(kShort, kCellar, {140.93564F, 7.424385F, 92.5333F});
  const Move c3 = stage->move(player, {});
  CHECK(is_exactly(player.position.origin, c3.in.begin_pos.origin));
  CHECK_FALSE(player.body.has(TransientFlag::contact));

  player = on_the_ramp({141.02515F, 8.432315F, 91.48935F});
  const Move c4 = stage->move(player, {});
  CHECK(is_exactly(player.position.origin, c4.in.begin_pos.origin));
  CHECK(player.is_grounded());
  CHECK(is_exactly(player.body.contact_plane.normal, c4.in.contact.contact_plane.normal));

  player = on_the_ramp({141.35991F, 7.224303F, 92.73901F});
  const Move c5 = stage->move(player, Vec{141.38649F, 6.822069F, 92.73901F} - player.position.origin);
  CHECK_FALSE(c5.hit());  // The client's head hit the underside of the shell here.
  CHECK(player.position.cell == kCellar);
  CHECK(is_near(player.position.origin, {141.3865F, 7.03F, 92.94F}, 0.005F));
}

TEST_CASE("real cellar: the rooms above offer no ground to a mover on the ramp (C6)") {
  auto stage = real_stage();
  if (!stage) return;
  const Vec local{130.5F - 141.7164F, 11.5F - 8.3937F, 92.0093F - 94};  // The cottage is turned by 180 degrees.
  const auto has_ground = [&](CellId room, Vec centre) {
    return stage->ask<Result<bool>>("hits_walkable", HitsWalkableIn{{.cell = room}, {centre, 0.48F}, kUp, 0}).result;
  };
  for (const CellId room : {kRoom, kStairOpening}) {
    CHECK_FALSE(has_ground(room, local));
    CHECK_FALSE(has_ground(room, {local.x, local.y, 0.2F}));  // Nor at the height of the floor: it is not over it.
  }
  CHECK(has_ground(kRoom, {local.x + 3, local.y, 0.2F}));
}

TEST_CASE("real cottage: walks end where they do in ACE (W1 to W6)") {
  struct Route {
    Vec start;
    Vec each;
    int moves;
    Vec end;
    std::vector<CellId> cells;
  };
  const Route routes[] = {
      {{141.3F, 10, 90.95F}, kNorth * -0.1F, 120, {141.3F, 4.422F, 93.9998F}, {kCellar, kStairOpening, kRoom}},
      {{141.3F, 4.6F, 94}, kNorth * 0.1F, 80, {141.3F, 11, 90.95F}, {kRoom, kStairOpening, kCellar}},
      {{139, 5, 90.95F}, kEast * -0.1F, 80, {130.9995F, 5, 90}, {kCellar, kFarCellar}},
      {{139, 5, 90.95F}, kNorth * -0.1F, 80, {139, -0.5F, 90.95F}, {kCellar}},
      {{138, 5.15F, 94}, kEast * -0.1F, 40, {133.9998F, 5.15F, 94}, {kRoom, kSideDoorway, kYard}},
      {{134, 5.15F, 94}, kEast * 0.1F, 40, {138.0002F, 5.15F, 94}, {kYard, kSideDoorway, kRoom}}};
  auto stage = real_stage();
  if (!stage) return;
  for (const Route& route : routes) {
    INFO("W", &route - routes + 1);
    Traveller player = stage->stand(client_player(kTall, {}, {}), route.cells.front(), route.start);
    const Walk walk = stage->walk(player, route.each, route.moves);
    CHECK(is_near(player.position.origin, route.end));
    CHECK(walk.cells == route.cells);
    CHECK(walk.never_left_the_ground());
  }
}

TEST_CASE("real door: it blocks from both sides, even a mover that starts in it (D1 to D5)") {
  auto stage = real_stage();
  if (!stage) return;
  const auto blocked = [&](Traveller player, float x, float y, Vec normal) {
    const Move move = stage->move(player, Vec{x, y, 94} - player.position.origin);
    CHECK(move.blocker.shape == kDoor);
    CHECK(is_near(move.normal(), normal));
    return player;
  };
  CHECK(is_near(
      blocked(at_the_door(kFrontDoorway, 132.36032F, 16.811314F), 132.4347F, 17.204084F, -kNorth).position.origin,
      {132.36032F, 16.811314F, 94}));
  const Traveller d2 = blocked(at_the_door(kYard, 133.13905F, 18.018276F), 133.1034F, 17.600323F, kNorth);
  CHECK(is_near(d2.position.origin, {133.1034F, 18.0183F, 94}));
  CHECK(d2.position.cell == kYard);
  CHECK(d2.body.has(TransientFlag::sliding));
  CHECK(
      is_near(blocked(at_the_door(kYard, 132.5F, 16.3F), 132.5F, 16.7F, -kNorth).position.origin, {132.5F, 16.3F, 94}));
  CHECK(
      is_near(blocked(at_the_door(kYard, 132.5F, 17.6F), 132.5F, 17.2F, kNorth).position.origin, {132.5F, 17.6F, 94}));

  Traveller d5 = blocked(at_the_door(kFrontDoorway, 132.95F, 16.8F), 132.95F, 16.85F, -kNorth);
  stage->walk(d5, kNorth * 0.05F, 49);
  CHECK(is_near(d5.position.origin, {132.95F, 16.8F, 94}));
}

TEST_CASE("real stairs: the seams between steps are no obstacle, and their side is (S1 to S3)") {
  auto stage = real_stage();
  if (!stage) return;
  Traveller player = on_the_stairs(kOnStairs);
  CHECK(stage->walk(player, kNorth * 0.2F, 12).first_hit() == nullptr);
  CHECK(is_near(player.position.origin, {131.7238F, 78.9547F, 62.3175F}));
  CHECK_FALSE(player.body.has(TransientFlag::sliding));

  for (const float x : {133.03775F, 132.95F}) {  // From the second, OpenAC climbs on. ACE does not.
    const Vec start{x, 75.53931F, 59.608147F};
    player = on_the_stairs(start);
    const Move move = stage->move(player, {0.30007935F, 0.8837738F, 0});
    CHECK(is_near(player.position.origin, start));
    CHECK(is_near(move.normal(), -kEast));
    CHECK_FALSE(player.body.has(TransientFlag::contact));
  }
}

TEST_CASE("real doorway: the cell that the original client picked is picked on every line of its log") {
  auto stage = real_stage();
  if (!stage) return;
  std::vector<std::size_t> wrong_by_the_feet;
  std::size_t lines = 0;
  LineReader log(*testing::external_data("real") / "conformance" / "find-cell-list-threshold.log");
  while (const auto line = log.next()) {
    unsigned seed = 0;
    unsigned picked = 0;
    Vec p;
    const std::string text(line->text);
    if (std::sscanf(text.c_str(), "[fcl] seed=%x px=%f py=%f pz=%f picked=%x", &seed, &p.x, &p.y, &p.z, &picked) != 5) {
      continue;
    }
    const auto cell_around = [&](Vec centre) {
      return stage->ask<CellListOut>("find_cell_list", CellListIn{CellId{seed}, {{centre, 0.48F}}}).containing_cell;
    };
    ++lines;
    CHECK_MESSAGE(cell_around(p + (kUp * 0.48F)) == CellId{picked}, text);
    if (cell_around(p) != CellId{picked}) wrong_by_the_feet.push_back(lines);
  }
  CHECK(lines == 19);
  CHECK(wrong_by_the_feet == std::vector<std::size_t>{12, 16});  // The exit leans: it is the centre that decides.

  const auto holds = [&](std::uint32_t room, Vec point) {
    return stage->ask<Result<bool>>("point_in_cell_tree", CellTreePointIn{CellId{room}, point}).result;
  };
  CHECK(holds(0xA9B40170, {5.865F, -8.449F, 0.417F}));
  CHECK(holds(0xA9B40171, {6.55F, -3.25F, 4.6F}));
  CHECK_FALSE(holds(0xA9B40170, {6.55F, -3.25F, 4.6F}));
}

}  // namespace
}  // namespace samestep::scenario::real
