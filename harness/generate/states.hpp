/// Drawing a transition in the middle of a move, for the ops that act on one.
#pragma once

#include "core/transition/state.hpp"
#include "world/rng.hpp"

namespace samestep::generate {

inline constexpr CellId kSomeCell{0xA9B40021};

/// The parts of a state op's input.
struct State {
  template <class In>
  explicit State(In& in) : mover(in.mover), path(in.path), contact(in.contact) {}

  Mover& mover;
  Path& path;
  Contact& contact;
};

/// A move outside any cell, which therefore needs no world, that has just brought its foot or its head to `sphere`.
/// Gives which.
std::size_t draw_state(Rng& rng, const State& state, CellId cell, const Sphere& sphere, Vec movement);

/// Makes it a camera in mid-air, which is the only mover that searches for its point of impact.
void make_camera(const State& state);

/// Where an obstacle or a tree stands. Near the landblock's corner floats are finer, and so more often equal.
[[nodiscard]] Position draw_owner(Rng& rng);

/// A step so long that an epsilon is lost in its rounding, straight at a surface or along it.
[[nodiscard]] Vec draw_leap(Rng& rng, Vec normal);

}  // namespace samestep::generate
