#pragma once

#include "core/cells/occupants.hpp"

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
  virtual void place_spheres(Transition& t);
  virtual void place_curr_centers(Transition& t);

  /// These run `Path::cache_local_space_sphere` for what is about to be tested. During a `Transition::whole_move`, a
  /// tuned one may leave out the fields that this test will not read.
  virtual void enter_room(Transition& t, const Room& room);
  virtual void enter_cylinder(Transition& t, const Position& owner);

  /// The same for a part with a tree. Returns whether the mover reaches its bounding sphere.
  virtual bool enter_part(Transition& t, const Part& part);

  /// `point_to_block`.
  [[nodiscard]] virtual Vec place_point(const Position& anchor, const Position& owner, const Vec& point);

  /// A box around an object, for `next_in_reach` to read. The plain one is `kEverywhere`.
  [[nodiscard]] virtual Box extent_of(const Object& object);

  /// The next turn from `turn` on, or the number of objects. A tuned one may pass over those whose test is sure to have
  /// no effect.
  [[nodiscard]] virtual std::size_t next_in_reach(const Transition& t, const Occupants& objects, std::size_t turn);

  /// Whether the spheres are so far inside `cell` that a search from there is sure to find that the cell holds the
  /// first centre, and to add no other. The plain one is never sure.
  [[nodiscard]] virtual bool keeps_to_itself(const Cell& cell, std::span<const Sphere> spheres, Rules rules);

  /// The plane of the triangle that `Patch::find_terrain_poly` gives, or null.
  [[nodiscard]] virtual const Plane* find_ground(const Patch& patch, const Vec& point);

  /// Adds the land cells under the spheres, which are in the coordinates of `start`'s landblock.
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
