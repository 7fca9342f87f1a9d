/// The parts of a transition, which call one another. transition.hpp tells how they fit together.
///
/// No counter limits their recursion; the modes do. Cells ask for a step up or a landing only when no search for ground
/// and no placement is in progress, and every nested insert is one of those, so inserts nest at most three deep.
#pragma once

#include "core/transition/transition.hpp"

namespace samestep {

// stepping.cpp

bool find_transitional_position(Transition& t);

/// Bends a step along the ground and the wall that the mover already touches.
Vec adjust_offset(Transition& t, Vec step);

// insert.cpp

/// Offers the candidate to the cells, up to `attempts` times, and keeps a grounded mover on the ground.
Outcome transitional_insert(Transition& t, int attempts);

/// Offers the candidate to this one cell until it is accepted or refused, or the attempts run out.
Outcome insert_into_cell(Transition& t, std::optional<CellId> cell, int attempts);

/// Offers the candidate once to every cell that it touches but `skip`, then moves it into the one that holds it.
Outcome check_other_cells(Transition& t, std::optional<CellId> skip);

/// Adds the cells that the candidate touches to `cell_array`.
void build_cell_array(Transition& t);

/// Confirms that the candidate overlaps nothing.
Outcome insert_as_placement(Transition& t, int attempts);

// ground.cpp

/// How far down to look, and for what.
struct GroundSearch {
  float height = 0;
  float least_z = 0;  ///< Of the ground's normal.
};

/// Lowers the candidate by the whole height and lets the cells raise it on to whatever they find. During a step up it
/// is not lowered, so they can raise it by that height. On failure the candidate stays where the search left it.
bool step_down(Transition& t, GroundSearch search);

/// As `step_down`, in drops that cannot pass through a floor. It leaves the height of one drop in `search`.
bool seek_ground(Transition& t, GroundSearch& search);

/// Looks for the ground that a grounded mover has lost, and failing that slides along the edge.
EdgeSlide regain_ground(Transition& t);

/// Tries to stand the mover on top of a surface with this normal.
bool step_up(Transition& t, Vec normal);

/// Decides a landing that `set_collide` announced, now that the cells have had the chance to stand the mover on them.
Outcome resolve_landing(Transition& t, int attempts);

// edges.cpp

/// Answers a search for ground that has failed, with the candidate still lowered.
EdgeSlide edge_slide(Transition& t, GroundSearch search);

// placement.cpp

/// The most places that the search for room tries before it gives up with an error. Only a foot with a radius under
/// 7 mm can get that far.
inline constexpr int kMaxPlacementTries = 300'000;

bool find_placement_position(Transition& t);

/// Accepts the candidate of a placement if `outcome` allows it.
Outcome validate_placement_transition(Transition& t, Outcome outcome);

}  // namespace samestep
