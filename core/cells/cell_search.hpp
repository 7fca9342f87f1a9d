/// Finding the cells that spheres and objects overlap. Points are in the coordinates of one landblock.
///
/// Quirk: without `Rule::fresh_cell_list` a search does not empty its list first, so the list collects the cells of all
/// earlier searches, less those pruned, and all of them go on being expanded and tested.
#pragma once

#include "core/cells/cell_finder.hpp"

namespace samestep {

/// A land cell contains whatever is over or under it.
[[nodiscard]] bool point_in_cell(Kernels& kernels, const Cell& cell, Vec point, Rules rules);

/// Adds the land cell `at` and those of its neighbours that a sphere reaches, whose centre is measured from the
/// south-west corner of that cell. The sphere is taken as a square.
void add_cells_under(CellFinder& cells, GridPoint at, const Sphere& sphere, CellList& list);

struct SphereSearch {
  CellId start{};  ///< The spheres are in its landblock's coordinates.
  std::span<const Sphere> spheres;
  bool want_cell = false;    ///< Also find the cell that contains the first sphere's centre.
  bool keep_unseen = false;  ///< Do not prune the list to what an indoor start can see.
};

struct CellsFound {
  std::optional<CellId> containing_cell;  ///< `nowhere`, the void cell, if `start` does not exist.
  bool hits_interior_cell = false;
};

/// Adds the cells that the spheres overlap to `list`.
CellsFound find_cell_list(CellFinder& cells, const SphereSearch& search, CellList& list, Rules rules);

/// Adds the cells that an object's cylinders overlap, at their natural size.
void find_cells_for_cylinders(CellFinder& cells, const Object& object, bool keep_unseen, CellList& list, Rules rules);

/// Adds `home` and the cells that the boxes of an object's parts overlap, at their natural size.
void find_cells_for_parts(CellFinder& cells, const Object& object, const Cell& home, CellList& list, Rules rules);

struct AdjustedPosition {
  Position position;
  const Cell* cell = nullptr;
};

/// Finds the cell in which a placement starts: the one that holds `local_point`, a point of the mover.
[[nodiscard]] AdjustedPosition adjust_position(CellFinder& cells, Position position, Vec local_point, Rules rules);

}  // namespace samestep
