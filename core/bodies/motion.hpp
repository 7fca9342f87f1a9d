/// The parts of a body's update, which call one another.
#pragma once

#include "core/bodies/body.hpp"

namespace samestep {

// body.cpp

/// Quirk: an orientation that is not of unit length becomes four zeros.
void set_frame(Body& body, Frame frame);

/// Leaves or reaches ground that can be stood on, and sets the acceleration to suit.
void set_on_walkable(Body& body, bool on_walkable, Rules rules);
void calc_acceleration(Body& body, Rules rules);

/// Sends a body that is on walkable ground to sleep, unless it is driven.
void come_to_rest(Body& body);

/// Moves an active body by `walk` and by its velocity.
void update_quantum(Engine& engine, Body& body, const Frame& walk, float quantum);

// integration.cpp

/// What animation would yield in this quantum, in the body's own axes. One can turn in the air, but not walk.
[[nodiscard]] Frame walk_of(const Body& body, float quantum);

/// Where `walk` and the velocity would take the body in `quantum` seconds. It advances the velocity.
Frame propose_frame(Body& body, const Frame& walk, float quantum, Rules rules);

// resolve.cpp

/// Carries the body's contact into a fresh transition, and gives the mover's contact flags. It needs no object.
MoverState seed_contact(Contact& contact, const Body& body);

/// The way back, for all but `on_walkable`. It needs no object either.
void keep_contact(Body& body, const Contact& contact);
[[nodiscard]] bool is_on_walkable(const Contact& contact, Rules rules);

/// Sets up a fresh transition's mover and spheres from an object.
void init_mover(Transition& t, const Object& object, MoverState state);

/// Runs a transition that is set up, and stops the body if it says so, even when it fails.
bool resolve(Transition& t, Body& body);

/// Moves the body towards `target` as far as it gets in `quantum` seconds.
void travel(Engine& engine, Body& body, const Frame& target, float quantum);

/// Makes the result of a transition, which ended in a cell, the body's state.
void commit(Body& body, const Transition& t);

/// Reports what was hit, and lets it change the velocity. Returns whether the game was told anything.
bool handle_collisions(Body& body, const Transition& t, bool was_on_walkable);

}  // namespace samestep
