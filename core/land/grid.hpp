/// The map's grid of land cells: 8 by 8 squares of 24 m in each landblock.
#pragma once

#include <optional>

#include "core/math/position.hpp"

namespace samestep {

inline constexpr float kCellSide = 24;
inline constexpr int kCellsPerSide = 8;
inline constexpr int kLandCells = kCellsPerSide * kCellsPerSide;
inline constexpr int kMapCells = kMapLandblocks * kCellsPerSide;

/// A land cell's column and row on the whole map.
struct GridPoint {
  int x = 0;
  int y = 0;
};

[[nodiscard]] constexpr bool is_on_map(GridPoint point) {
  return point.x >= 0 && point.y >= 0 && point.x < kMapCells && point.y < kMapCells;
}

/// `CellId::nowhere` off the map.
[[nodiscard]] constexpr CellId grid_to_cell_id(GridPoint point) {
  if (!is_on_map(point)) return CellId::nowhere;
  const int index = (kCellsPerSide * (point.x % kCellsPerSide)) + (point.y % kCellsPerSide);
  return cell_in(landblock_at(point.x / kCellsPerSide, point.y / kCellsPerSide), static_cast<ShortCellId>(index + 1));
}

[[nodiscard]] constexpr bool is_land_cell(CellId id) {
  return raw(short_id(id)) >= 1 && raw(short_id(id)) <= kLandCells;
}

/// A land cell's place in its landblock's arrays: 8 x + y.
[[nodiscard]] constexpr std::size_t land_cell_index(CellId id) { return raw(short_id(id)) - 1U; }
[[nodiscard]] constexpr CellId land_cell_id(LandblockId landblock, std::size_t index) {
  return cell_in(landblock, static_cast<ShortCellId>(index + 1));
}

/// `id` must name a land cell.
[[nodiscard]] constexpr GridPoint cell_id_to_grid(CellId id) {
  const int index = static_cast<int>(land_cell_index(id));
  return {(kCellsPerSide * column_of(landblock_of(id))) + (index / kCellsPerSide),
          (kCellsPerSide * row_of(landblock_of(id))) + (index % kCellsPerSide)};
}

/// Whether `id` could name a land cell, a room or a landblock.
[[nodiscard]] constexpr bool is_in_range(CellId id) {
  return is_land_cell(id) || (is_indoor(id) && short_id(id) <= ShortCellId::last_room) ||
         short_id(id) == ShortCellId::outdoors;
}

/// A point in the coordinates of `cell`'s landblock.
struct CellPoint {
  CellId cell{};
  Vec point;
};

/// The land cell over or under a point, which may lie outside its landblock, and the point as that cell's landblock
/// sees it. No geometry is consulted. The cell is `nowhere` if the id is out of range or the point is off the map.
/// An x or y within `kEpsilon` of 0 becomes 0 first.
[[nodiscard]] CellPoint adjust_to_outside(CellId cell, Vec point);

[[nodiscard]] inline Position adjust_to_outside(const Position& position) {
  const auto [cell, origin] = adjust_to_outside(position.cell, position.origin);
  return {cell, origin, position.orientation};
}

}  // namespace samestep
