/// Records as bytes. What only drawing needs is there, since other readers step over it, but is empty or zero.
#include <algorithm>

#include "world/dat/records.hpp"

namespace samestep::world::dat {
namespace {

constexpr std::size_t kEmptyList = sizeof(std::uint32_t);

void put_vertices(ByteWriter& out, const std::vector<Vec>& vertices) {
  out.u32(1).u32(vertices.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    out.u16(i, "a vertex's index").put(std::uint16_t{0}, vertices[i], kUp);  // No texture coordinates, and any normal.
  }
}

void put_polygons(ByteWriter& out, const std::vector<Polygon>& polygons) {
  constexpr std::int16_t kNoSurface = -1;
  for (const Polygon& polygon : polygons) {
    out.put(polygon.id).u8(polygon.vertices.size(), "the number of a polygon's vertices");
    out.put(std::uint8_t{kNoFrontUvs | kNoBackUvs}, polygon.sides, kNoSurface, kNoSurface).array(polygon.vertices);
  }
}

std::uint32_t tag_of(const Node& node) {
  if (node.pos != kNoChild) return node.neg != kNoChild ? tag("BPnN") : tag("BPnn");
  return node.neg != kNoChild ? tag("BpnN") : tag("BpIn");
}

/// Recurses no deeper than `kMaxTreeDepth`.
void put_node(ByteWriter& out, const Tree& tree, const Node& node, TreeKind kind) {
  if (node.is_leaf) {
    out.put(tag("LEAF"), node.leaf);
    if (kind == TreeKind::physics) out.put(node.solid, node.sphere).list(node.polygons);
    return;
  }
  out.put(tag_of(node), node.plane);
  for (const std::int32_t child : {node.pos, node.neg}) {
    if (child != kNoChild) put_node(out, tree, tree[static_cast<std::size_t>(child)], kind);
  }
  if (kind == TreeKind::physics) out.put(node.sphere);
}

/// The files cannot say that a room lacks a tree, so an empty leaf stands for none.
void put_tree(ByteWriter& out, const Tree& tree, TreeKind kind) {
  put_node(out, tree, tree.empty() ? Node{.is_leaf = true} : tree.front(), kind);
}

void put_struct(ByteWriter& out, const CellStruct& room) {
  out.u32(room.id).u32(room.polygons.size()).u32(room.physics_polygons.size()).u32(room.portals.size());
  put_vertices(out, room.vertices);
  put_polygons(out, room.polygons);
  out.array(room.portals).align();
  put_tree(out, room.cell_tree, TreeKind::cell);
  put_polygons(out, room.physics_polygons);
  put_tree(out, room.physics_tree, TreeKind::physics);
  out.u32(0).align();  // No drawing tree.
}

/// Other loaders index these tables unchecked, so every terrain word must lead to a group, if only an empty one.
void put_scene_tables(ByteWriter& out, const SceneTables& tables) {
  constexpr std::size_t kTerrainTypes = 32, kSceneryClasses = 32;
  constexpr std::uint32_t kNoSound = 0xFFFFFFFF;
  std::vector<std::vector<std::uint32_t>> groups = tables.groups;
  const auto empty_group = std::find_if(groups.begin(), groups.end(), [](const auto& group) { return group.empty(); });
  const auto empty_index = static_cast<std::uint32_t>(empty_group - groups.begin());
  if (empty_group == groups.end()) groups.emplace_back();
  out.u32(groups.size());
  for (const auto& group : groups) out.u32(kNoSound).list(group);

  std::vector<std::vector<std::uint32_t>> group_of = tables.group_of;
  group_of.resize(kTerrainTypes);
  out.u32(kTerrainTypes);
  for (std::size_t type = 0; type < kTerrainTypes; ++type) {
    group_of[type].resize(kSceneryClasses, empty_index);
    for (std::uint32_t& group : group_of[type]) group = group < groups.size() ? group : empty_index;
    out.string("terrain " + std::to_string(type)).u32(0).list(group_of[type]);
  }
}

}  // namespace

std::string encode(const Shape& shape) {
  ByteWriter out;
  out.put(shape.id, kShapeHasDrawing | (shape.tree.empty() ? 0 : kShapeHasPhysics)).packed(0);
  put_vertices(out, shape.vertices);
  if (!shape.tree.empty()) {
    put_polygons(out.packed(shape.polygons.size()), shape.polygons);
    put_tree(out, shape.tree, TreeKind::physics);
  }
  // Nothing is drawn, and the drawing tree is one node that carries the sphere.
  out.put(shape.sort_center).packed(0).put(tag("BPOL"), Plane{kUp}, shape.drawing_sphere).zeros(kEmptyList);
  return out.bytes();
}

std::string encode(const SetupRecord& setup) {
  constexpr std::size_t kDefaultIds = 5;
  const std::uint32_t flags = setup.flags & ~(kSetupHasParents | kSetupHasScales);
  ByteWriter out;
  out.put(setup.id, flags | (setup.part_scales.empty() ? 0 : kSetupHasScales)).list(setup.parts);
  out.array(setup.part_scales).zeros(2 * kEmptyList).u32(2);
  for (const std::uint32_t pose : {kDefaultPose, kRestingPose})
    out.u32(pose).array(setup.part_frames).zeros(kEmptyList);
  out.list(setup.cylinders).list(setup.spheres).put(setup.height, setup.radius, setup.step_up, setup.step_down);
  out.put(setup.sorting_sphere, setup.sorting_sphere).zeros(kEmptyList).zeros(kDefaultIds * sizeof(std::uint32_t));
  return out.bytes();
}

std::string encode(const Environment& environment) {
  ByteWriter out;
  out.put(environment.id).u32(environment.structs.size());
  for (const CellStruct& room : environment.structs) put_struct(out, room);
  return out.bytes();
}

std::string encode(const CellRecord& cell) {
  const std::uint32_t flags = cell.flags | (cell.statics.empty() ? 0 : CellRecord::kHasStatics);
  ByteWriter out;
  out.put(cell.id, flags, cell.id, std::uint8_t{0});  // No surfaces.
  out.u8(cell.portals.size(), "the number of portals").u16(cell.visible.size(), "the number of visible cells");
  out.u16(raw(cell.environment) - kFirstEnvironmentId, "the environment's number");
  out.u16(cell.cell_struct, "the struct's id").put(cell.frame).array(cell.portals).array(cell.visible);
  if ((flags & CellRecord::kHasStatics) != 0) out.list(cell.statics);
  if ((flags & kCellHasRestriction) != 0) out.u32(0);
  return out.bytes();
}

std::string encode_region(const LandHeights& land_heights, const SceneTables& tables) {
  constexpr float kTallestObject = 200, kSkyHeight = 1000, kRoadWidth = 5;
  ByteWriter out;
  out.u32(kRegionId).u32(1).u32(3).string("samestep");
  out.put(kMapLandblocks, kMapLandblocks, kCellSide, kCellsPerSide, 1, kTallestObject, kSkyHeight, kRoadWidth);
  out.put(land_heights);
  out.put(0.0, 0, 7620.0F, 360).string("year").zeros(3 * kEmptyList);  // A calendar whose day and year have a length.
  out.u32(kRegionHasSky | kRegionHasSounds | kRegionHasScenes);
  out.put(1.0, 1.0).zeros(2 * kEmptyList);  // A sky without days, and no sounds.
  put_scene_tables(out, tables);
  out.u32(0).u32(0).zeros(4 * kEmptyList);  // No textures.
  return out.bytes();
}

std::string encode_scene(std::uint32_t id, const std::vector<SceneEntry>& scene) {
  ByteWriter out;
  out.u32(id).u32(scene.size());
  for (const SceneEntry& entry : scene) {
    out.put(entry.model, entry.base, entry.frequency, entry.displace_x, entry.displace_y, entry.min_scale);
    out.put(entry.max_scale, entry.max_rotation, entry.min_slope, entry.max_slope);
    out.u32(entry.align ? 1 : 0).u32(0).u32(entry.weenie);
  }
  return out.bytes();
}

bool has_contents(const LandblockRecord& landblock) {
  return landblock.cell_count != 0 || !landblock.statics.empty() || !landblock.buildings.empty();
}

std::string encode_terrain(const LandblockRecord& landblock) {
  ByteWriter out;
  out.u32(terrain_id(landblock.id)).u32(has_contents(landblock) ? 1 : 0);
  return out.put(landblock.terrain, landblock.heights).align().bytes();
}

std::string encode_contents(const LandblockRecord& landblock) {
  ByteWriter out;
  out.u32(contents_id(landblock.id)).u32(landblock.cell_count).list(landblock.statics);
  out.u16(landblock.buildings.size(), "the number of buildings").put(std::uint16_t{0});  // No restrictions.
  for (const BuildingRecord& building : landblock.buildings) {
    out.put(building.model, building.frame).u32(0).u32(building.portals.size());
    for (const BuildingPortalRecord& portal : building.portals) {
      out.put(portal.flags, portal.other_cell, portal.other_portal);
      out.u16(portal.visible.size(), "the number of visible cells").array(portal.visible).align();
    }
  }
  return out.bytes();
}

}  // namespace samestep::world::dat
