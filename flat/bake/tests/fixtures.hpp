/// Hand-made geometry for the tests of both storages.
#pragma once

#include "world/world.hpp"

namespace samestep::fixtures {

inline constexpr ModelId kShape{0x01000001};
inline constexpr ModelId kSetup{0x02000001};
inline constexpr Sphere kEverywhere{{}, 1000};
inline constexpr std::int32_t kNone = world::kNoChild;

inline world::Node inner(Plane plane, std::int32_t pos, std::int32_t neg, Sphere bound = kEverywhere) {
  return {.sphere = bound, .plane = plane, .pos = pos, .neg = neg};
}

inline world::Node leaf(std::initializer_list<std::uint16_t> polygons, std::int32_t solid = 0,
                        Sphere bound = kEverywhere) {
  world::Node node{.is_leaf = true, .sphere = bound, .solid = solid};
  for (const std::uint16_t id : polygons) node.polygons.push_back(PolygonId{id});
  return node;
}

struct Floor {
  std::uint16_t id = 0;
  float z = 0;
};

/// A shape of level squares that face up, each reaching 4 m from the z axis.
inline world::Shape floors(std::initializer_list<Floor> levels, world::Tree tree) {
  world::Shape shape{.id = kShape, .tree = std::move(tree)};
  for (const auto [id, z] : levels) {
    world::Polygon& polygon = shape.polygons.emplace_back(world::Polygon{PolygonId{id}});
    for (const Vec corner : {Vec{-4, -4, z}, Vec{4, -4, z}, Vec{4, 4, z}, Vec{-4, 4, z}}) {
      polygon.vertices.push_back(static_cast<std::uint16_t>(shape.vertices.size()));
      shape.vertices.push_back(corner);
    }
  }
  return shape;
}

/// The plane x = 0, whose front is the east.
inline constexpr Plane kMeridian{{1, 0, 0}, 0};

/// `depth` levels of one node each, to either side in turn, above a leaf with polygon 0.
inline world::Tree zigzag(std::size_t depth) {
  world::Tree tree;
  for (std::int32_t next = 1; tree.size() + 1 < depth; ++next) {
    tree.push_back(next % 2 == 0 ? inner(kMeridian, next, kNone) : inner(kMeridian, kNone, next));
  }
  tree.push_back(leaf({0}));
  return tree;
}

/// Something of every kind that a package stores, with two shapes of equal geometry and two rooms of one struct.
inline world::World small_world() {
  const world::Shape shape = floors({{9, 0}, {4, 1}}, {inner(kMeridian, 1, 2), leaf({9, 4}), leaf({4}, 1)});
  const EnvironmentId environment{0x0D000001};
  const CellId room{0xA9B40100};
  const ShortCellId second{0x0101};
  const PortalRecord exit{PortalRecord::kExit, PolygonId{4}, ShortCellId::outdoors};

  world::World world{.shapes = {shape, shape}};
  world.land_heights[1] = 2;
  world.shapes[1].id = ModelId{0x01000002};
  world.setups.push_back({.id = kSetup, .parts = {kShape}, .part_frames = {Frame{}}, .spheres = {{{0, 0, 1}, 1}}});
  world.environments.push_back({environment, {{7, shape.vertices, shape.polygons, {PolygonId{4}}}}});
  world::CellStruct& geometry = world.environments[0].structs[0];
  geometry.cell_tree = {inner(kMeridian, 1, kNone), leaf({})};
  geometry.physics_polygons = shape.polygons;
  geometry.physics_tree = shape.tree;

  LandblockRecord& landblock = world.landblocks.emplace_back(LandblockRecord{landblock_of(room)});
  landblock.statics = {{kSetup, {{30, 30, 0}}}};
  landblock.buildings = {{kShape, {{60, 60, 0}}, {{0, short_id(room), 0, {second}}}}};
  landblock.scenery = {{kShape, {CellId{0xA9B40001}, {5, 5, 0}}, 2}};
  world.landblocks.push_back({.id = LandblockId{0xA9B3}});
  world.landblocks[1].resolved = {{{{room, 0}, kShape, {CellId{0xA9B30001}}, 1, {CellId{0xA9B30001}}}}};
  world.cells.push_back({room, 1, environment, 7, {{60, 60, 0}}, {exit, {0, PolygonId{9}, second, 0}}, {second}});
  world.cells.push_back({cell_in(landblock_of(room), second), 0, environment, 7, {{60, 60, 0}}, {}, {}, {{kShape}}});
  world.provenance.built_trees = true;
  return world;
}

}  // namespace samestep::fixtures
