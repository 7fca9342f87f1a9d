#include "harness/script/sampling.hpp"

#include <algorithm>

namespace samestep {
namespace {

void add_room(SampledLandblock& landblock, const CellRecord& cell, const world::CellStruct& shape,
              std::optional<float> floor_min_normal_z) {
  const Frame frame{cell.frame.origin + landblock.offset, cell.frame.orientation};
  std::vector<Vec> vertices;
  vertices.reserve(shape.vertices.size());
  for (const Vec vertex : shape.vertices) vertices.push_back(local_to_global(frame, vertex));

  std::vector<Outline> outlines;
  outlines.reserve(shape.physics_polygons.size());
  for (const auto& polygon : shape.physics_polygons)
    outlines.emplace_back(polygon.vertices.begin(), polygon.vertices.end());
  Floor floor{short_id(cell.id)};
  add_to_floor(floor.triangles, vertices, outlines, floor_min_normal_z);
  if (!floor.triangles.empty()) landblock.floors.push_back(std::move(floor));

  for (const PortalRecord& portal : cell.portals) {
    const auto polygon = std::ranges::find(shape.polygons, portal.polygon, &world::Polygon::id);  // A drawn one.
    if (polygon == shape.polygons.end() || polygon->vertices.size() < 3) continue;
    std::vector<Vec> corners;
    for (const std::uint16_t index : polygon->vertices) corners.push_back(vertices[index]);
    landblock.portals.push_back(portal_plane(corners, short_id(cell.id), portal.other_cell));
  }
}

}  // namespace

std::optional<SampledLandblock> sample_landblock(const world::Source& source, LandblockId id, Vec offset,
                                                 std::optional<float> floor_min_normal_z) {
  const auto record = source.landblock(id);
  if (!record) return std::nullopt;
  SampledLandblock landblock{id, offset, look_up_heights(record->heights, source.land_heights())};
  for (const CellId cell_id : source.cell_ids(id)) {
    const auto cell = source.cell(cell_id);
    const auto environment = cell ? source.environment(cell->environment) : nullptr;
    if (!environment) continue;
    const auto shape = std::ranges::find(environment->structs, cell->cell_struct, &world::CellStruct::id);
    if (shape != environment->structs.end()) add_room(landblock, *cell, *shape, floor_min_normal_z);
  }
  return landblock;
}

void add_landblocks_around(SampledGround& ground, const world::Source& source, LandblockId middle,
                           std::optional<float> floor_min_normal_z) {
  for (const int east : {0, -1, 1}) {
    for (const int north : {0, -1, 1}) {
      const int column = column_of(middle) + east;
      const int row = row_of(middle) + north;
      if (std::min(column, row) < 0 || std::max(column, row) >= kMapLandblocks) continue;
      const LandblockId id = landblock_at(column, row);
      if (std::ranges::find(ground, id, &SampledLandblock::id) != ground.end()) continue;
      auto landblock = sample_landblock(source, id, offset_of(ground, id), floor_min_normal_z);
      if (landblock) add_landblock(ground, std::move(*landblock));
    }
  }
}

}  // namespace samestep
