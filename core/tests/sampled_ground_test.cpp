#include "core/movement/sampled_ground.hpp"

#include <doctest/doctest.h>

#include <numeric>

#include "core/land/terrain.hpp"
#include "core/math/angles.hpp"
#include "core/rules.hpp"
#include "testing/support.hpp"

using namespace samestep;

namespace {

constexpr LandblockId kBlock{0xA9B4};
constexpr ShortCellId kRoom{0x100};
constexpr ShortCellId kNextRoom{0x101};

LandHeights height_table() {
  LandHeights table{};
  std::iota(table.begin(), table.end(), 0.0F);
  return table;
}

/// `height` is given the index along x.
HeightGrid terrain(int (*height)(int)) {
  std::array<std::uint8_t, kLandVertices> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(height(static_cast<int>(i / 9)));
  return look_up_heights(bytes, height_table());
}

HeightGrid level() {
  return terrain([](int /*i*/) { return 50; });
}

std::vector<FloorTriangle> floor_of(const std::vector<Vec>& vertices, const std::vector<Outline>& polygons,
                                    std::optional<float> min_normal_z = {}) {
  std::vector<FloorTriangle> floor;
  add_to_floor(floor, vertices, polygons, min_normal_z);
  return floor;
}

std::vector<FloorTriangle> square(float low, float high, float z, float east = 0) {
  return floor_of({{low + east, low, z}, {high + east, low, z}, {high + east, high, z}, {low + east, high, z}},
                  {{0, 1, 2, 3}});
}

/// In the plane of this x, from y = 40 to 60.
PortalPlane portal(float x, ShortCellId owner, ShortCellId target) {
  return portal_plane(std::array<Vec, 4>{{{x, 40, 55}, {x, 60, 55}, {x, 60, 58}, {x, 40, 58}}}, owner, target);
}

SampledGround house() {
  return {{kBlock,
           {},
           level(),
           {{kRoom, square(40, 60, 55)}, {kNextRoom, square(40, 60, 56, 20)}},
           {portal(40, kRoom, ShortCellId::outdoors), portal(60, kRoom, kNextRoom), portal(60, kNextRoom, kRoom)}}};
}

bool ends_at(const SampledMove& move, Vec position, std::uint32_t cell) {
  return move.on_ground && is_exactly_zero(move.position - position) && move.cell == CellId{cell};
}

}  // namespace

TEST_CASE("terrain is sampled bilinearly, and clamped to its landblock") {
  for (const float at : {0.0F, 96.0F, 191.0F}) CHECK(sample_terrain_z(level(), at, at) == 50);
  const HeightGrid ramp = terrain([](int i) { return 10 + (10 * i); });
  CHECK(sample_terrain_z(ramp, 0, 96) == 10);
  CHECK(sample_terrain_z(ramp, 96, 96) == 50);
  CHECK(sample_terrain_z(ramp, 192, 96) == 90);
  CHECK(sample_terrain_z(ramp, 60, 96) == 35);
  CHECK(sample_terrain_z(ramp, 300, 96) == 90);
  for (const float at : {-10.0F, 300.0F}) CHECK(sample_terrain_z(terrain([](int /*i*/) { return 42; }), at, at) == 42);

  CHECK(sampled_outdoor_cell(0, 0) == ShortCellId{0x01});
  CHECK(sampled_outdoor_cell(24, 0) == ShortCellId{0x09});
  CHECK(sampled_outdoor_cell(191, 191) == ShortCellId{0x40});

  CHECK(testing::fails_with("81", [] { (void)look_up_heights(std::vector<std::uint8_t>(80), height_table()); }));
  CHECK(testing::fails_with("256",
                            [] { (void)look_up_heights(std::vector<std::uint8_t>(81), std::vector<float>(255)); }));
}

TEST_CASE("the sampled terrain meets the true one on edges, and is off by a quarter of the twist in the middle") {
  LandblockRecord record{.id = kBlock};
  record.heights[10] = 8;  // The north-east corner of the first cell.
  const Terrain truth(record, height_table());
  const HeightGrid grid = look_up_heights(record.heights, height_table());
  CHECK(sample_terrain_z(grid, 24, 6) == doctest::Approx(truth.terrain_height({24, 6, 0})));
  CHECK(std::abs(sample_terrain_z(grid, 12, 12) - truth.terrain_height({12, 12, 0})) == doctest::Approx(2));
}

TEST_CASE("a floor gives the height of its first triangle at the point") {
  CHECK(sample_floor_z(square(40, 60, 10), 50, 50) == 10);
  CHECK(sample_floor_z(square(40, 60, 10), 60, 50) == 10);
  CHECK(!sample_floor_z(square(45, 55, 10), 100, 100));
  CHECK(sample_floor_z(floor_of({{0, 0, 0}, {20, 0, 0}, {10, 20, 20}}, {{0, 1, 2}}), 10, 6.67F) == 6.67000008F);

  const std::vector<Vec> room{{0, 0, 0}, {8, 0, 0}, {0, 8, 0}, {0, 0, 3}, {0, 8, 3}, {8, 0, 3}};
  const std::vector<Outline> wall_ceiling_floor{{0, 3, 1}, {3, 4, 5}, {0, 1, 2}};
  CHECK(sample_floor_z(floor_of(room, wall_ceiling_floor), 2, 0) == 3);
  CHECK(sample_floor_z(floor_of(room, wall_ceiling_floor, 0.5F), 2, 0) == 0);
  CHECK(floor_of(room, {{0, 1}, {0, 1, 6}, {0, -1, 2}}).empty());
}

TEST_CASE("a ramp of 55 degrees is floor at 0.5 but not at the true limit") {
  const auto is_floor = [](float degrees, float min_normal_z) {
    const SinCos3 slope = sincos3({to_radians(degrees), 0, 0});
    return !floor_of({{0, 0, 0}, {1, 0, 0}, {0, slope.cos.x, slope.sin.x}}, {{0, 1, 2}}, min_normal_z).empty();
  };
  CHECK(is_floor(45, floor_z({})));
  CHECK(is_floor(55, 0.5F));
  CHECK(!is_floor(55, floor_z({})));
}

TEST_CASE("a portal is crossed only from one side to the other, and near it") {
  const PortalPlane door = portal(40, kRoom, ShortCellId::outdoors);
  CHECK(is_exactly_zero(door.plane.normal - Vec{1, 0, 0}));
  CHECK(door.plane.d == -40);
  CHECK(crosses_portal(door, {39, 50, 55}, {41, 50, 55}, true));
  CHECK(crosses_portal(door, {41, 50, 55}, {39, 50, 55}, true));
  CHECK(!crosses_portal(door, {38, 50, 55}, {39, 50, 55}, true));
  CHECK(!crosses_portal(door, {40, 50, 55}, {41, 50, 55}, true));
  CHECK(!crosses_portal(door, {39, 50, 55}, {40, 50, 55}, true));
  CHECK(!crosses_portal(door, {39, 70, 55}, {41, 70, 55}, true));
  CHECK(crosses_portal(door, {39, 70, 55}, {41, 70, 55}, false));
}

TEST_CASE("a sampled move follows the terrain, unless it rises too far") {
  const auto move = [](const HeightGrid& heights, float x, float dx, float step_up) {
    return resolve_sampled({{kBlock, {}, heights}}, {x, 96, 50}, CellId{1}, {dx, 0, 0}, step_up, {});
  };
  CHECK(ends_at(move(level(), 96, 1, 2), {97, 96, 50}, 0xA9B40025));
  CHECK(ends_at(move(terrain([](int i) { return 50 + (i / 4); }), 48, 48, 5), {96, 96, 51}, 0xA9B40025));
  CHECK(ends_at(move(terrain([](int i) { return i < 5 ? 50 : 100; }), 96, 48, 2), {96, 96, 50}, 0x0001));
  CHECK(ends_at(move(terrain([](int i) { return i < 5 ? 50 : 0; }), 96, 48, 2), {144, 96, 0}, 0xA9B40035));

  const SampledMove nowhere = resolve_sampled({}, {0, 0, 100}, CellId{1}, {}, 2, {});
  CHECK(!nowhere.on_ground);
  CHECK(nowhere.cell == CellId{1});
  CHECK(is_exactly_zero(nowhere.position - Vec{0, 0, 100}));
}

TEST_CASE("a sampled move goes in, from room to room, and out, by either rule") {
  for (const IndoorRule rule : {IndoorRule::portals, IndoorRule::nearest_floor}) {
    const auto move = [&](Vec from, std::uint32_t cell, float dx) {
      return resolve_sampled(house(), from, CellId{cell}, {dx, 0, 0}, 10, {.indoor_rule = rule});
    };
    CHECK(ends_at(move({30, 50, 50}, 0x0001, 20), {50, 50, 55}, 0xA9B40100));
    CHECK(ends_at(move({50, 50, 55}, 0x0100, -20), {30, 50, 50}, 0xA9B4000B));
    CHECK(ends_at(move({50, 50, 55}, 0xA9B40100, 20), {70, 50, 56}, 0xA9B40101));
    CHECK(ends_at(move({50, 50, 55}, 0xA9B40100, 5), {55, 50, 55}, 0xA9B40100));
    CHECK(ends_at(move({20, 50, 50}, 0xA9B40003, 10), {30, 50, 50}, 0xA9B4000B));  // A whole id is not indoors.
  }
}

TEST_CASE("the nearest floor separates storeys, and from outdoors must be within reach") {
  const SampledGround tower{{kBlock, {}, level(), {{kRoom, square(40, 60, 55)}, {kNextRoom, square(40, 60, 59)}}}};
  const auto move = [&](float z, std::uint32_t cell) {
    return resolve_sampled(tower, {49, 50, z}, CellId{cell}, {1, 0, 0}, 0.6F,
                           {.indoor_rule = IndoorRule::nearest_floor});
  };
  CHECK(ends_at(move(59, 0x0101), {50, 50, 59}, 0xA9B40101));
  CHECK(ends_at(move(57, 0x0101), {50, 50, 55}, 0xA9B40100));
  CHECK(ends_at(move(50, 0x0013), {50, 50, 50}, 0xA9B40013));
}

TEST_CASE("landblocks come and go, and a move over the border takes the next one's height and id") {
  SampledGround ground{{kBlock, {}, level()}};
  const auto cross = [&] { return resolve_sampled(ground, {191, 96, 50}, CellId{0xA9B4003D}, {2, 0, 0}, 2, {}); };
  add_landblock(ground, {LandblockId{0xAAB4}, {192, 0, 0}, level()});
  add_landblock(ground, {LandblockId{0xAAB4}, {192, 0, 0}, terrain([](int /*i*/) { return 51; })});
  CHECK(ends_at(cross(), {193, 96, 51}, 0xAAB40005));
  remove_landblock(ground, LandblockId{0xAAB4});
  remove_landblock(ground, LandblockId{0xAAB4});
  CHECK(ground.size() == 1);
  CHECK(!cross().on_ground);
}

TEST_CASE("step heights come from the setup and the scale") {
  const SetupRecord human{.id = ModelId{0x02000001}, .step_up = 0.6F, .step_down = 1.5F};
  const SetupRecord lone_shape{.id = ModelId{0x01000001}};
  CHECK(step_heights(human, 2, StepRule::scaled).up == 1.2F);
  CHECK(step_heights(human, 2, StepRule::scaled).down == 3);
  CHECK(step_heights(lone_shape, 2, StepRule::scaled).up == 0.01F);
  CHECK(step_heights(lone_shape, 2, StepRule::scaled).down == 0.01F);
  CHECK(step_heights(human, 2, StepRule::unscaled).up == 0.6F);
  CHECK(step_heights(lone_shape, 2, StepRule::unscaled).up == 2);
}
