/// The inputs and outputs of the terrain ops.
#pragma once

#include "core/land/terrain.hpp"
#include "harness/ops/state.hpp"

namespace samestep {

/// A flag for each land cell, at 8 x + y. It is written as a string of 64 digits.
using Cuts = std::array<bool, kLandCells>;

struct LandblockIn {
  LandblockId landblock{};
};
SAMESTEP_FIELDS(LandblockIn, landblock);

struct SplitDirectionOut {
  Cuts sw_to_ne_cut{};
};
SAMESTEP_FIELDS(SplitDirectionOut, sw_to_ne_cut);

struct CellIn {
  CellId cell{};
};
SAMESTEP_FIELDS(CellIn, cell);

struct LandPolygon {
  std::array<Vec, 3> vertices;
  Plane plane;
};
SAMESTEP_FIELDS(LandPolygon, vertices, plane);

struct LandCellOut {
  bool sw_to_ne_cut = false;
  std::array<LandPolygon, 2> polygons;
  WaterType water_type{};
  WaterType block_water_type{};
};
SAMESTEP_FIELDS(LandCellOut, sw_to_ne_cut, polygons, water_type, block_water_type);

SAMESTEP_FIELDS(CellPoint, cell, point);

struct TerrainPolyOut {
  std::optional<std::int32_t> polygon;  ///< Triangle 0 or 1.
};
SAMESTEP_FIELDS(TerrainPolyOut, polygon);

struct WaterDepthOut {
  float depth = 0;
};
SAMESTEP_FIELDS(WaterDepthOut, depth);

struct TerrainHeightIn {
  LandblockId landblock{};
  Vec point;
};
SAMESTEP_FIELDS(TerrainHeightIn, landblock, point);

struct TerrainHeightOut {
  float height = 0;
};
SAMESTEP_FIELDS(TerrainHeightOut, height);

struct AdjustToOutsideOut {
  bool result = false;
  CellId cell{};
  Vec point;
};
SAMESTEP_FIELDS(AdjustToOutsideOut, result, cell, point);

struct TerrainStateIn {
  CellId cell{};
  Mover mover;
  Path path;
  Contact contact;
  std::vector<ListedCell> cell_array;
};
SAMESTEP_SPARSE_FIELDS(TerrainStateIn, 4, cell, mover, path, contact, cell_array);

/// Throws if the world lacks it.
[[nodiscard]] const Landblock& existing_landblock(Scene& scene, LandblockId id);

}  // namespace samestep
