/// A mover that goes on from one transition to the next as a body does, but needs no setup and keeps no time.
#pragma once

#include "core/bodies/body.hpp"
#include "harness/ops/moves.hpp"

namespace samestep {

struct Traveller {
  Mover mover;  ///< Without the contact flags, which come from `body`.
  std::vector<Sphere> spheres;
  Position position;
  Body body;  ///< What the last move left, and the velocity. It has no object.

  /// Overwrite all of `in` but its objects, and keep its memory. `target` is in the coordinates of its landblock.
  void plan_move(Vec target, TransitionIn& in) const;
  void plan_placement(const Position& place, bool slide, PlacementIn& in) const;

  /// Takes the result of either. After a failure it stays as it was.
  void follow(const MoveOut& out, Rules rules);

  [[nodiscard]] bool is_grounded() const { return body.has(TransientFlag::on_walkable); }
};

/// A mover of that class as a client would set it up, with an id of its own. It is nowhere yet.
[[nodiscard]] Traveller typical_traveller(MoverClass kind);

}  // namespace samestep
