/// How a mover answers a surface that it has run into. Trees, spheres and cylinders all end in these.
#pragma once

#include "core/transition/transition.hpp"

namespace samestep {

/// Removes from the step of sphere `sphere` the part that goes into a surface, keeping the mover on its ground plane.
/// `normal` may have any length. It is overwritten when the surface faces the ground, and callers pass fields of the
/// path, where that shows.
Outcome slide_sphere(Transition& t, std::size_t sphere, Vec& normal);

/// The same, for a normal that nobody reads afterwards.
inline Outcome slide_along(Transition& t, std::size_t sphere, Vec normal) { return slide_sphere(t, sphere, normal); }

/// Tries to stand on top of the surface, and slides along it if that fails. The attempt runs whole insertions, which
/// leave the local-space fields set for some other room or part.
Outcome step_up_or_slide(Transition& t, Vec normal);

/// Asks the caller to try again as a landing on a surface with this normal. Nothing moves.
Outcome begin_landing(Transition& t, Vec normal);

/// The normal of the plane that a slide keeps to: the contact plane's, or else the last known one, valid or not.
[[nodiscard]] Vec ground_normal(const Transition& t);

/// Notes the hit, and slides along the line where the surface meets the ground; none if the two are parallel.
std::optional<Outcome> slide_along_crease(Transition& t, std::size_t sphere, Vec normal);

/// What `walk_interp` becomes when a fraction of the drop is given back to rest on terrain, a sphere or a cylinder.
/// None if that would not shorten the drop, or would give back more than 1.1 times all of it. A NaN is let through.
[[nodiscard]] std::optional<float> remaining_interp(const Path& path, float given_back);

}  // namespace samestep
