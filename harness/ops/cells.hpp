/// The inputs and outputs of the ops on cells and what they hold.
#pragma once

#include "harness/ops/terrain.hpp"

namespace samestep {

struct BuildingIn {
  LandblockId landblock{};
  std::int32_t index = 0;
};
SAMESTEP_FIELDS(BuildingIn, landblock, index);

struct BuildingOut {
  Position position;
};
SAMESTEP_FIELDS(BuildingOut, position);

struct StaticIn {
  StaticName static_{};
};
SAMESTEP_FIELDS(StaticIn, static_);

struct StaticOut {
  Position position;
  bool has_physics_bsp = false;
  std::vector<Position> parts;
  std::vector<CellId> cells;
};
SAMESTEP_FIELDS(StaticOut, position, has_physics_bsp, parts, cells);

struct CellContentsOut {
  std::optional<std::int32_t> building;
  std::vector<StaticName> statics;
};
SAMESTEP_FIELDS(CellContentsOut, building, statics);

struct CellListIn {
  CellId cell{};
  std::vector<Sphere> spheres;
  bool keep_unseen = false;
};
SAMESTEP_FIELDS(CellListIn, cell, spheres, keep_unseen);

struct CellListOut {
  std::vector<ListedCell> cell_array;
  std::optional<CellId> containing_cell;
  bool hits_interior_cell = false;
};
SAMESTEP_FIELDS(CellListOut, cell_array, containing_cell, hits_interior_cell);

struct AdjustPositionIn {
  Position position;
  Vec point;
};
SAMESTEP_FIELDS(AdjustPositionIn, position, point);

struct AdjustPositionOut {
  std::optional<CellId> cell;
  Position position;
};
SAMESTEP_FIELDS(AdjustPositionOut, cell, position);

struct UpdateCellsIn {
  ObjectSpec object;
};
SAMESTEP_FIELDS(UpdateCellsIn, object);

struct UpdateCellsOut {
  std::vector<CellId> cells;
};
SAMESTEP_FIELDS(UpdateCellsOut, cells);

}  // namespace samestep
