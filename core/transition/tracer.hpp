/// Watching the inner calls of a move.
#pragma once

#include <variant>

#include "core/cells/object.hpp"

namespace samestep {

enum class Step : std::uint8_t {
  // The calls that ACE's recorded traces list.
  find_valid_position,
  adjust_offset,
  transitional_insert,
  validate_transition,
  insert_into_cell,
  check_other_cells,
  step_up,
  step_down,
  check_walkable,
  edge_slide,
  cliff_slide,
  precipice_slide,
  validate_walkable,
  find_collisions,
  collide_with_sphere,
  collide_with_cylinder,
  slide_sphere,

  // Further detail.
  find_cell_list,
  collide_with_object,
  placement_insert,
  find_touching,
  find_walkable,
  hits_solid,
  hits_walkable,
};

struct Call {
  Step step{};
  CellId cell{};                   ///< The cell that is tested, or skipped; or the room whose tree is.
  ModelId shape{};                 ///< The shape whose tree is tested.
  const Object* object = nullptr;  ///< The obstacle.
  std::uint32_t index = 0;         ///< Which of its spheres or cylinders; for `slide_sphere`, which of the mover's.
  float scale = 1;                 ///< Of a tree's owner.
};

/// How a slide along an edge ended.
struct EdgeSlide {
  bool done = false;  ///< The candidate is not to be tried again.
  Outcome outcome = Outcome::ok;
};

/// What a call returned. `find_cell_list` gives the containing cell.
using Returned = std::variant<bool, Outcome, Vec, EdgeSlide, Touching, Resting, std::optional<CellId>>;

/// Calls nest: each `leave` belongs to the latest `enter` that is still open. A call that throws has no `leave`.
class Tracer {
 public:
  virtual ~Tracer() = default;
  virtual void enter(const Call& call, const Transition& t) = 0;
  virtual void leave(const Returned& result, const Transition& t) = 0;
};

}  // namespace samestep
