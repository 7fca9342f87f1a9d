#include "core/land/grid.hpp"

namespace samestep {

CellPoint adjust_to_outside(CellId cell, Vec point) {
  if (!is_in_range(cell)) return {CellId::nowhere, point};
  if (std::abs(point.x) < kEpsilon) point.x = 0;
  if (std::abs(point.y) < kEpsilon) point.y = 0;
  const LandblockId landblock = landblock_of(cell);
  if (!is_on_map(landblock)) return {CellId::nowhere, point};

  // In binary32, so that a NaN passes the test and then counts as column or row 0.
  const float x = static_cast<float>(kCellsPerSide * column_of(landblock)) + std::floor(point.x / kCellSide);
  const float y = static_cast<float>(kCellsPerSide * row_of(landblock)) + std::floor(point.y / kCellSide);
  if (x < 0 || y < 0 || x >= kMapCells || y >= kMapCells) return {CellId::nowhere, point};

  const auto wrap = [](float c) { return c - (std::floor(c / kLandblockSide) * kLandblockSide); };
  return {grid_to_cell_id({to_int(x), to_int(y)}), {wrap(point.x), wrap(point.y), point.z}};
}

}  // namespace samestep
