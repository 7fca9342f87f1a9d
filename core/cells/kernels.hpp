#pragma once

#include "core/cells/cell.hpp"

namespace samestep {

class CellFinder;

/// The few pieces of arithmetic in which a move spends most of its time. Here they are in their plain form, which the
/// reference uses. A storage may bring tuned ones: those must give the same bits, and every sweep checks that they do.
///
/// Each thread has its own. Decisions and their order are not made here, but by the callers.
class Kernels {
 public:
  virtual ~Kernels() = default;

  /// `Path::place_spheres` and `Path::place_curr_centers`.
  virtual void place_spheres(Path& path);
  virtual void place_curr_centers(Path& path);

  /// These run `Path::cache_local_space_sphere` for what is about to be tested. During a `Transition::whole_move`, a
  /// tuned one may leave out the fields that this test will not read.
  virtual void enter_room(Transition& t, const Room& room);
  virtual void enter_cylinder(Transition& t, const Position& owner);

  /// The same for a part with a tree. Returns whether the mover reaches its bounding sphere.
  virtual bool enter_part(Transition& t, const Part& part);

  /// Boxes around a static and around the mover, such that testing the one against the other has no effect while they
  /// are apart. The plain ones are `kEverywhere`.
  [[nodiscard]] virtual Box extent_of(const Object& object);
  [[nodiscard]] virtual Box surroundings(const Transition& t);

  /// `Patch::find_terrain_poly`.
  [[nodiscard]] virtual std::optional<std::size_t> find_terrain_poly(const LandCell& cell, Vec point);

  /// Adds the land cells under the spheres, which are in the coordinates of `start`'s landblock. Each is taken as a
  /// square that reaches no further than the next cell.
  virtual void add_outside_cells(CellFinder& cells, CellId start, std::span<const Sphere> spheres, CellList& list);

  /// `box_to_block` of a part's box.
  [[nodiscard]] virtual Box box_in_block(const Position& anchor, const Part& part, Rules rules);
};

/// Whether a sphere in a part's local space is near enough to `bound` for its tree to be asked.
[[nodiscard]] constexpr bool reaches_bound(const Sphere& bound, const Sphere& sphere) {
  const float reach = bound.radius + sphere.radius;
  return length_sq(bound.center - sphere.center) - (reach * reach) < kEpsilon;
}

}  // namespace samestep
