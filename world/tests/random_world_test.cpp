#include "world/random_world.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "core/collide/polygon.hpp"
#include "core/land/terrain.hpp"
#include "world/source.hpp"
#include "world/tree_builder.hpp"

namespace samestep::world {
namespace {

std::size_t levels_of(const Tree& tree, std::int32_t index = 0) {
  if (index == kNoChild || tree.empty()) return 0;
  return 1 + std::max(levels_of(tree, tree.at(index).pos), levels_of(tree, tree.at(index).neg));
}

void add_features(const Shape& shape, std::set<std::string>& seen) {
  if (levels_of(shape.tree) > 193) seen.insert("deep chain");
  if (shape.tree.size() == 1 && shape.tree[0].is_leaf) seen.insert("leaf root");
  for (const Node& node : shape.tree) {
    if (!node.is_leaf && (node.pos == kNoChild || node.neg == kNoChild)) seen.insert("missing child");
    if (node.is_leaf && node.polygons.empty()) seen.insert("empty leaf");
    if (node.solid == 1) seen.insert("solid leaf");
    if (!std::is_sorted(node.polygons.begin(), node.polygons.end())) seen.insert("unsorted leaf");
  }
  for (const Polygon& polygon : shape.polygons) {
    if (!is_valid(make_plane(outline_of(polygon, shape.vertices)).normal)) seen.insert("no area");
  }
}

/// The corners of a portal, in the landblock's coordinates.
std::vector<Vec> opening(const Source& source, const CellRecord& room, const PortalRecord& portal) {
  const auto environment = source.environment(room.environment);
  const auto geometry = std::find_if(environment->structs.begin(), environment->structs.end(),
                                     [&](const CellStruct& each) { return each.id == room.cell_struct; });
  std::vector<Vec> corners = outline_of(geometry->polygons.at(raw(portal.polygon)), geometry->vertices);
  CHECK((plane_distance(make_plane(corners), kUp) > 0) == ((portal.flags & PortalRecord::kRoomInFront) != 0));
  for (Vec& corner : corners) corner = local_to_global(room.frame, corner);
  return corners;
}

TEST_CASE("random worlds are consistent, and have what they promise") {
  std::set<std::string> seen;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto source = source_of(random_world(seed));
    const World& world = *source->whole();
    for (const Shape& shape : world.shapes) add_features(shape, seen);
    for (const LandblockRecord& landblock : world.landblocks) {
      if (column_of(landblock.id) == 0 || row_of(landblock.id) == kMapLandblocks - 1) seen.insert("edge of the map");
      if (Terrain(landblock, world.land_heights).water_type() == WaterType::partially_water) seen.insert("lake");
      for (const BuildingRecord& building : landblock.buildings) CHECK_FALSE(building.portals.empty());
    }
    std::set<std::pair<EnvironmentId, std::uint32_t>> structs;
    for (const CellRecord& room : world.cells) {
      if (!structs.emplace(room.environment, room.cell_struct).second) seen.insert("shared struct");
    }
  }
  CHECK(seen == std::set<std::string>{"deep chain", "leaf root", "missing child", "empty leaf", "solid leaf",
                                      "unsorted leaf", "no area", "edge of the map", "lake", "shared struct"});
}

TEST_CASE("the portals of a random world meet their partners") {
  const auto source = source_of(random_world(7));
  for (const CellRecord& room : source->whole()->cells) {
    for (const PortalRecord& portal : room.portals) {
      if (portal.other_cell == ShortCellId::outdoors) continue;
      const auto other = source->cell(cell_in(landblock_of(room.id), portal.other_cell));
      const PortalRecord& back = other->portals.at(portal.other_portal);
      CHECK(back.other_cell == short_id(room.id));
      const Vec here = sphere_around(opening(*source, room, portal)).center;
      CHECK(length(here - sphere_around(opening(*source, *other, back)).center) < 0.001F);
    }
  }
}

TEST_CASE("a random world depends on its seed alone") {
  const auto last_site = [](std::uint64_t seed) { return bits_of(random_world(seed).sites.back().origin.x); };
  CHECK(last_site(1) == last_site(1));
  CHECK(last_site(1) != last_site(2));
}

}  // namespace
}  // namespace samestep::world
