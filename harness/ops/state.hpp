/// Ops that act on the middle of a move. Their inputs end in the four members `mover`, `path`, `contact` and
/// `cell_array`, and their outputs give those back as the call left them.
#pragma once

#include "core/transition/transition.hpp"
#include "harness/ops/core_fields.hpp"

namespace samestep {

struct StateOut {
  Outcome result{};
  Path path;
  Contact contact;
  Mover mover;
  std::vector<ListedCell> cell_array;
  bool stop_velocity = false;
};
SAMESTEP_SPARSE_FIELDS(StateOut, 3, result, path, contact, mover, cell_array, stop_velocity);

/// Overwrites `listed` with the entries of `list`.
void list_cells(const CellList& list, std::vector<ListedCell>& listed);

/// Gives a fresh transition exactly this state, deriving nothing. Throws if it names what the world lacks.
void load_state(Transition& t, const Mover& mover, const Path& path, const Contact& contact,
                const std::vector<ListedCell>& cell_array);

/// Copies a transition's state into the input or output of a state op.
template <class State>
void save_state(const Transition& t, State& state) {
  state.mover = t.mover;
  state.path = t.path;
  state.contact = t.contact;
  list_cells(t.cell_array, state.cell_array);
}

}  // namespace samestep
