#pragma once

#include "core/scene/engine.hpp"
#include "harness/bench/bench.hpp"
#include "harness/ops/moves.hpp"

namespace samestep {

/// Transitions whose dynamic objects stand in their cells already, as they do in a game, so that only the moves are
/// timed. A transition leaves its objects as they were.
class StagedMoves {
 public:
  /// Both must outlive it, and the engine's scene must not be released. Cases whose objects are refused are left out.
  StagedMoves(Engine& engine, const Workload& transitions);

  /// Returns the output of the last case.
  const MoveOut& run();

 private:
  struct Stage {
    const TransitionIn* in = nullptr;
    Scene::Overlay objects;
  };

  Engine* engine_;
  std::vector<Stage> stages_;
  MoveOut out_;
};

}  // namespace samestep
