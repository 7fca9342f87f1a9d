#include "harness/ops/terrain.hpp"

#include "core/collide/cell_collision.hpp"
#include "harness/ops/table.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

const LandCell& land_cell(Scene& scene, CellId id) {
  if (is_indoor(id)) throw Refusal("cell " + to_hex(id) + " is not a land cell");
  return as_land(scene.existing_cell(id));
}

SplitDirectionOut split_direction(LandblockId landblock) {
  SplitDirectionOut out;
  for (std::size_t i = 0; i < kLandCells; ++i) {
    out.sw_to_ne_cut[i] = sw_to_ne_cut(cell_id_to_grid(land_cell_id(landblock, i)));
  }
  return out;
}

LandCellOut read_out(const LandCell& cell) {
  const Patch& patch = cell.patch();
  return {patch.is_cut_sw_to_ne(),
          {{{patch.triangle(0), patch.plane(0)}, {patch.triangle(1), patch.plane(1)}}},
          patch.water_type(),
          cell.terrain->water_type()};
}

}  // namespace

const Landblock& existing_landblock(Scene& scene, LandblockId id) {
  const Landblock* landblock = scene.landblock(id);
  if (landblock == nullptr) throw Refusal("the world has no landblock " + to_hex(id));
  return *landblock;
}

void add_terrain_ops(OpTable& table) {
  table.begin(Layer::terrain, Reads::nothing);
  table.function<LandblockIn>("split_direction", "The diagonal of each land cell of a landblock.",
                              [](const auto& in) { return split_direction(in.landblock); });
  table.function<CellPoint>("adjust_to_outside", "The land cell over or under a point.", [](const auto& in) {
    const auto [cell, point] = adjust_to_outside(in.cell, in.point);
    return AdjustToOutsideOut{cell != CellId::nowhere, cell, point};
  });

  table.begin(Layer::terrain, Reads::land);
  table.function<CellIn>("land_cell", "The triangles and water of a land cell, as loaded.",
                         [](const auto& in, Engine& engine) { return read_out(land_cell(engine.scene(), in.cell)); });
  table
      .function<CellPoint>("find_terrain_poly", "The triangle of a land cell that covers a point.",
                           [](const auto& in, Engine& engine) {
                             const auto triangle =
                                 land_cell(engine.scene(), in.cell).patch().find_terrain_poly(in.point);
                             return triangle ? TerrainPolyOut{static_cast<std::int32_t>(*triangle)} : TerrainPolyOut{};
                           })
      .outcome([](const auto& /*in*/, const auto& out) {
        if (!out.polygon) return "none";
        return out.polygon == 0 ? "triangle 0" : "triangle 1";
      });
  table.function<CellPoint>("water_depth", "How far a mover sinks at a point.", [](const auto& in, Engine& engine) {
    return WaterDepthOut{land_cell(engine.scene(), in.cell).patch().water_depth(in.point)};
  });
  table.function<TerrainHeightIn>(
      "terrain_height", "The drawn height under a point.", [](const auto& in, Engine& engine) {
        return TerrainHeightOut{existing_landblock(engine.scene(), in.landblock).terrain.terrain_height(in.point)};
      });
  table.state_op<TerrainStateIn>("collide_with_terrain", "Keeps the mover on or above a land cell.",
                                 [](Transition& t, const auto& in, auto& /*out*/) {
                                   return collide_with_terrain(t, land_cell(*t.scene, in.cell));
                                 });
}

}  // namespace samestep
