/// A few seconds of play at one stop.
#pragma once

#include <functional>

#include "harness/ops/moves.hpp"
#include "harness/ops/op.hpp"
#include "harness/soak/route.hpp"
#include "world/rng.hpp"

namespace samestep {

/// What happened in play, so that a soak in which nothing does is plain to see.
struct PlayEvents {
  std::uint64_t teleports = 0;
  std::uint64_t thresholds = 0;  ///< Crossings between indoors and outdoors.
  std::uint64_t seams = 0;       ///< Crossings between landblocks.
  std::uint64_t door_blocks = 0;
  std::uint64_t door_passes = 0;  ///< Moves that overlapped an open door.
  std::uint64_t jumps = 0;
  std::uint64_t projectile_hits = 0;
  std::uint64_t camera_hits = 0;
};

/// Answers a `transition` or a `placement` for a mover of that class. It may throw a `Refusal`.
using Resolve = std::function<void(MoverClass mover, const Op& op, const void* in, MoveOut& out)>;

/// A player and a remote arrive and run ahead, into the door if there is one. It opens; they go on, jump and turn back.
/// All the while the camera trails the player, who shoots. The queries depend only on the arguments and the answers.
void visit(const Stop& stop, Rng rng, Rules rules, const Resolve& resolve, PlayEvents& events);

}  // namespace samestep
