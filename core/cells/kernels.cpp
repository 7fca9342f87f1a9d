#include "core/cells/kernels.hpp"

#include "core/cells/cell_finder.hpp"
#include "core/transition/transition.hpp"

namespace samestep {

void Kernels::place_spheres(Path& path) { path.place_spheres(); }
void Kernels::place_curr_centers(Path& path) { path.place_curr_centers(); }

void Kernels::enter_room(Transition& t, const Room& room) { t.path.cache_local_space_sphere(room.position, 1); }
void Kernels::enter_cylinder(Transition& t, const Position& owner) { t.path.cache_local_space_sphere(owner, 1); }

bool Kernels::enter_part(Transition& t, const Part& part) {
  Path& path = t.path;
  path.cache_local_space_sphere(part.position, part.scale);
  return reaches_bound(part.shape->bound, path.local_space_sphere[kFoot]) ||
         (path.has_head() && reaches_bound(part.shape->bound, path.local_space_sphere[kHead]));
}

Box Kernels::extent_of(const Object& /*object*/) { return kEverywhere; }
Box Kernels::surroundings(const Transition& /*t*/) { return kEverywhere; }

std::optional<std::size_t> Kernels::find_terrain_poly(const LandCell& cell, Vec point) {
  return cell.patch().find_terrain_poly(point);
}

void Kernels::add_outside_cells(CellFinder& cells, CellId start, std::span<const Sphere> spheres, CellList& list) {
  const auto add = [&](int x, int y) {
    if (const Cell* cell = cells.cell(grid_to_cell_id({x, y}))) list.add(cell->id, cell);
  };
  const auto within_cell = [](float c) { return c - (std::floor(c / kCellSide) * kCellSide); };

  for (const Sphere& sphere : spheres) {
    const CellPoint center = adjust_to_outside(start, sphere.center);
    if (center.cell == CellId::nowhere) return;
    const GridPoint at = cell_id_to_grid(center.cell);
    const float x = within_cell(center.point.x);
    const float y = within_cell(center.point.y);
    const auto add_north_and_south = [&](int column) {
      if (y > kCellSide - sphere.radius) add(column, at.y + 1);
      if (y < sphere.radius) add(column, at.y - 1);
    };

    add(at.x, at.y);
    if (x > kCellSide - sphere.radius) {
      add(at.x + 1, at.y);
      add_north_and_south(at.x + 1);
    }
    if (x < sphere.radius) {
      add(at.x - 1, at.y);
      add_north_and_south(at.x - 1);
    }
    add_north_and_south(at.x);
  }
}

Box Kernels::box_in_block(const Position& anchor, const Part& part, Rules rules) {
  return box_to_block(anchor, part.position, part.shape->box, rules);
}

}  // namespace samestep
