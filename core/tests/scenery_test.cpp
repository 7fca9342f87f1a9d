#include "core/land/scenery.hpp"

#include <doctest/doctest.h>

#include "core/math/angles.hpp"

namespace samestep {
namespace {

constexpr ModelId kBush{0x01000001};
constexpr ModelId kRock{0x02000002};
constexpr LandblockId kLandblock{0xA9B4};

/// Ground at the height of its height bytes.
std::vector<SceneryPlacement> scenery_of(const SceneTables& tables, const LandblockRecord& landblock,
                                         const Footprint& footprint = {}) {
  LandHeights heights{};
  for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = static_cast<float>(i);
  return place_scenery(tables, landblock, Terrain(landblock, heights), [&](ModelId) { return footprint; });
}

/// `entry` many times over, so that it stands all over the landblock.
SceneTables thicket(SceneEntry entry = {}) {
  entry.frequency = 1;
  entry.displace_x = entry.displace_y = 24;
  return {.group_of = {{0}}, .groups = {{1}}, .scenes = {{1, std::vector(8, entry)}}};
}

TEST_CASE("scenery stands where a separate calculation from the documented formulas puts it") {
  const SceneEntry bush{kBush, {{1, 2, 0}}, 0.1F, 7, 9, 0.5F, 2, 360};
  const SceneEntry spawned{.frequency = 1, .weenie = 1};
  const SceneEntry rock{kRock, {{3, -1, 0}}, 0.15F, 10, 0, 1.25F, 1.25F, 90};
  const SceneTables tables{
      .group_of = {{}, {}, {0, 0, 0, 1}}, .groups = {{}, {10, 20}}, .scenes = {{10, {bush}}, {20, {spawned, rock}}}};
  LandblockRecord landblock{.id = kLandblock};
  landblock.terrain.fill((2U << 2U) | (3U << 11U));
  landblock.heights.fill(6);

  struct Expected {
    ModelId model;
    int cell;
    float x, y, heading, scale;
  };
  const std::vector<Expected> expected{{kRock, 0x05, 1.0F, 101.296F, 70.928F, 1.25F},
                                       {kBush, 0x06, 20.235937F, 136.50449F, 350.463F, 0.58400065F},
                                       {kBush, 0x0C, 41.855865F, 73.89708F, 174.750F, 0.967334F},
                                       {kBush, 0x1F, 77.80027F, 164.91756F, 114.379F, 1.4611295F},
                                       {kBush, 0x1F, 93.518074F, 160.24588F, 168.175F, 0.60205215F},
                                       {kRock, 0x2F, 143.0F, 156.14032F, 55.067F, 1.25F},
                                       {kRock, 0x31, 167.0F, 14.166719F, 83.626F, 1.25F},
                                       {kRock, 0x3B, 169.0F, 59.308456F, 32.631F, 1.25F},
                                       {kBush, 0x3D, 184.22067F, 97.80336F, 106.595F, 0.7985977F}};
  const std::vector<SceneryPlacement> scenery = scenery_of(tables, landblock);
  REQUIRE(scenery.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Position& at = scenery[i].position;
    CHECK(raw(scenery[i].model) == raw(expected[i].model));
    CHECK(raw(short_id(at.cell)) == expected[i].cell);
    CHECK((at.origin.x == expected[i].x && at.origin.y == expected[i].y && at.origin.z == 6));
    CHECK(scenery[i].scale == expected[i].scale);
    CHECK(std::abs(get_heading(at.orientation) - expected[i].heading) < 0.01F);  // Listed to three decimals.
  }
}

TEST_CASE("scenery keeps off roads, the cells of buildings and the landblock's edge") {
  LandblockRecord landblock{.id = kLandblock};
  const auto count_in_the_way = [&](const Footprint& footprint) {
    std::array<int, 3> counts{};
    for (const SceneryPlacement& object : scenery_of(thicket(), landblock, footprint)) {
      const Vec at = object.position.origin;
      counts[0] += std::abs(at.x - 96) < 5 ? 1 : 0;
      counts[1] += at.x >= 24 && at.x < 48 && at.y >= 24 && at.y < 48 ? 1 : 0;
      counts[2] += at.y < 10 ? 1 : 0;
    }
    return counts;
  };
  for (const int count : count_in_the_way({})) CHECK(count > 0);
  for (std::size_t y = 0; y < kVerticesPerSide; ++y) landblock.terrain[(4 * kVerticesPerSide) + y] = 1;
  landblock.buildings.push_back({kBush, {{30, 30, 0}}});
  for (const int count : count_in_the_way({Sphere{{}, 10}})) CHECK(count == 0);
}

TEST_CASE("a road runs between its corners") {
  // A cell as three rows from north to south, for each set of road corners: 1 is SW, 2 NW, 4 SE and 8 NE.
  const std::array<std::string_view, 16> pictures{"... ... ...", "... ... #..", "#.. ... ...", "#.. #.. #..",
                                                  "... ... ..#", "... ... ###", "#.. .#. ..#", "#.. #.. ###",
                                                  "..# ... ...", "..# .#. #..", "### ... ...", "### #.. #..",
                                                  "..# ..# ..#", "..# ..# ###", "### ..# ..#", "### ### ###"};
  for (unsigned corners = 0; corners < pictures.size(); ++corners) {
    LandblockRecord landblock;
    for (unsigned i = 0; i < 4; ++i) landblock.terrain[(kVerticesPerSide * (i / 2)) + (i % 2)] = (corners >> i) & 1U;
    std::string picture;
    for (const float y : {22.0F, 12.0F, 2.0F}) {
      if (!picture.empty()) picture += ' ';
      for (const float x : {2.0F, 12.0F, 22.0F}) picture += on_road(landblock, {x, y, 0}) ? '#' : '.';
    }
    CHECK((picture == pictures[corners]));
  }
}

TEST_CASE("scenery heeds the slope, and can face uphill") {
  LandblockRecord landblock{.id = kLandblock};
  for (std::size_t i = 0; i < kLandVertices; ++i)
    landblock.heights[i] = static_cast<std::uint8_t>(24 * (i / kVerticesPerSide));
  CHECK(scenery_of(thicket({.min_slope = 0.75F}), landblock).empty());
  CHECK(scenery_of(thicket({.max_slope = 0.7F}), landblock).empty());
  const Position at = scenery_of(thicket({.align = true}), landblock).at(0).position;
  CHECK(std::abs(at.origin.z - at.origin.x) < 0.001F);
  CHECK(std::abs(get_heading(at.orientation) - 90) < 0.01F);
}

TEST_CASE("a setup's footprint is its sorting sphere, unless it collides by cylinders or not at all") {
  SetupRecord setup{.parts = {kBush}, .sorting_sphere = {{}, 3}};
  CHECK(footprint_of(setup, false).empty());
  setup.spheres = {{{}, 1}};
  CHECK(footprint_of(setup, false).at(0).radius == 3);
  setup.cylinders = {{{}, 2, 9}};
  CHECK(footprint_of(setup, false).at(0).radius == 2);
  CHECK(footprint_of(setup, true).at(0).radius == 3);
}

}  // namespace
}  // namespace samestep
