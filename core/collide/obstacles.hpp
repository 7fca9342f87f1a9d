/// An object without a physics tree collides as a set of spheres or of upright cylinders. These test the mover against
/// one of them, given in the frame of its `owner`.
///
/// Quirk: where a normal comes from the place that the mover last stood, no block offset is applied, so in a step
/// across a landblock border it is 192 m off.
#pragma once

#include "core/transition/transition.hpp"

namespace samestep {

/// Nothing stands or lands on a creature's sphere.
Outcome collide_with_sphere(Transition& t, const Sphere& sphere, const Position& owner, float scale, bool is_creature);

/// The mover's spheres count as upright cylinders too, so the rim is sharp.
Outcome collide_with_cylinder(Transition& t, const Cylinder& cylinder, const Position& owner, float scale);

/// The fraction of `move` after which a point at `from` comes within `reach` of the origin, or -1.
/// Quirk: without the `obstacle_slips` rule the time has the wrong sign.
[[nodiscard]] double sphere_collision_time(Vec move, Vec from, float reach, Rules rules);

}  // namespace samestep
