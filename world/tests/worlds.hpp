/// Small worlds for the tests of this layer.
#pragma once

#include "world/world_file.hpp"

namespace samestep::world {

inline constexpr ModelId kSlab{0x01000001};
inline constexpr ModelId kPost{0x02000001};

/// A tree that is `depth` levels of one node each.
inline Tree chain(std::size_t depth) {
  Tree tree(depth);
  for (std::size_t i = 1; i < depth; ++i) tree[i - 1].pos = static_cast<std::int32_t>(i);
  tree.back() = {.is_leaf = true, .polygons = {PolygonId{0}}};
  return tree;
}

/// One record of each kind, and one reference of each kind between them.
inline World small_world() {
  const std::vector<Vec> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  const std::vector<Polygon> triangle{{.vertices = {0, 1, 2}}};
  const EnvironmentId environment{0x0D000001};
  World world;
  world.shapes.push_back({kSlab, corners, triangle, chain(3)});
  world.setups.push_back({.id = kPost, .parts = {kSlab}, .part_frames = {Frame{}}});
  world.environments.push_back({environment, {}});
  world.environments[0].structs.push_back(
      {0, corners, triangle, {PolygonId{0}}, {{.is_leaf = true}}, triangle, chain(2)});
  world.landblocks.push_back({.id = LandblockId{0xA9B4}, .cell_count = 1, .statics = {{kPost}}});
  world.landblocks[0].buildings.push_back({kSlab, {}, {{0, ShortCellId::first_room, 0}}});
  world.cells.push_back({.id = CellId{0xA9B40100},
                         .flags = CellRecord::kHasStatics,
                         .environment = environment,
                         .portals = {{.other_cell = ShortCellId::outdoors}},
                         .statics = {{kSlab}}});
  return world;
}

/// Two worlds are the same, bit for bit, if their texts are.
inline std::string text_of(const World& world) {
  JsonWriter out;
  write_world(out, world);
  return out.take();
}

}  // namespace samestep::world
