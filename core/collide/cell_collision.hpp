/// Testing the candidate against all that one cell holds. The first answer that is not `ok` ends the test, so every
/// order here decides results.
#pragma once

#include "core/cells/cell.hpp"
#include "core/transition/transition.hpp"

namespace samestep {

/// A room's walls, or a land cell's terrain and building; then the objects in the cell.
Outcome collide_with_cell(Transition& t, const Cell& cell);

/// Only the foot takes part, and only against the one triangle under its lowest point.
Outcome collide_with_terrain(Transition& t, const LandCell& cell);

/// Tests one object by its tree, or else its cylinders, or else its spheres, and notes it in the contact if it is hit.
Outcome collide_with_object(Transition& t, const Object& object);

/// Runs the dispatcher or, in an initial placement, `placement_insert`.
Outcome query_tree(Transition& t, const PhysicsTree& tree, TreeId id, float scale);

Outcome collide_with_part(Transition& t, const Part& part);

/// A hit on something that never moves counts only for a mover that had no contact.
inline void note_environment_hit(Transition& t) {
  if (!t.mover.has(MoverFlag::contact)) t.contact.collided_with_environment = true;
}

}  // namespace samestep
