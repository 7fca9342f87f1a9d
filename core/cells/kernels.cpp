#include "core/cells/kernels.hpp"

#include "core/cells/cell_search.hpp"
#include "core/transition/transition.hpp"

namespace samestep {

void Kernels::place_spheres(Transition& t) { t.path.place_spheres(); }
void Kernels::place_curr_centers(Transition& t) { t.path.place_curr_centers(); }

void Kernels::enter_room(Transition& t, const Room& room) { t.path.cache_local_space_sphere(room.position, 1); }
void Kernels::enter_cylinder(Transition& t, const Position& owner) { t.path.cache_local_space_sphere(owner, 1); }

bool Kernels::enter_part(Transition& t, const Part& part) {
  Path& path = t.path;
  path.cache_local_space_sphere(part.position, part.scale);
  return reaches_bound(part.shape->bound, path.local_space_sphere[kFoot]) ||
         (path.has_head() && reaches_bound(part.shape->bound, path.local_space_sphere[kHead]));
}

Vec Kernels::place_point(const Position& anchor, const Position& owner, const Vec& point) {
  return point_to_block(anchor, owner, point);
}

Box Kernels::extent_of(const Object& /*object*/) { return kEverywhere; }

std::size_t Kernels::next_in_reach(const Transition& /*t*/, const Occupants& /*objects*/, std::size_t turn) {
  return turn;
}

bool Kernels::keeps_to_itself(const Cell& /*cell*/, std::span<const Sphere> /*spheres*/, Rules /*rules*/) {
  return false;
}

const Plane* Kernels::find_ground(const Patch& patch, const Vec& point) {
  const std::optional<std::size_t> triangle = patch.find_terrain_poly(point);
  return triangle ? &patch.plane(*triangle) : nullptr;
}

void Kernels::add_outside_cells(CellFinder& cells, CellId start, std::span<const Sphere> spheres, CellList& list) {
  const auto within_cell = [](float c) { return c - (std::floor(c / kCellSide) * kCellSide); };
  for (const Sphere& sphere : spheres) {
    const CellPoint center = adjust_to_outside(start, sphere.center);
    if (center.cell == CellId::nowhere) return;
    const Sphere within{{within_cell(center.point.x), within_cell(center.point.y), 0}, sphere.radius};
    add_cells_under(cells, cell_id_to_grid(center.cell), within, list);
  }
}

Box Kernels::box_in_block(const Position& anchor, const Part& part, Rules rules) {
  return box_to_block(anchor, part.position, part.shape->box, rules);
}

}  // namespace samestep
