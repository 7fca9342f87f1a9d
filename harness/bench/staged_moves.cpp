#include "harness/bench/staged_moves.hpp"

#include "platform/error.hpp"

namespace samestep {

StagedMoves::StagedMoves(Engine& engine, const Workload& transitions) : engine_(&engine) {
  for (const Values& batch : transitions.batches) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const auto* in = static_cast<const TransitionIn*>(batch[i]);
      try {
        set_objects(engine.scene(), in->objects);
        engine.scene().swap_objects(stages_.emplace_back(Stage{in}).objects);
      } catch (const Refusal&) {
        engine.scene().clear_objects();  // It takes no time, as a refusal takes next to none.
      }
    }
  }
  run();  // So that the scratch has grown.
}

const MoveOut& StagedMoves::run() {
  Scene& scene = engine_->scene();
  for (Stage& stage : stages_) {
    const bool has_objects = !stage.in->objects.empty();
    if (has_objects) scene.swap_objects(stage.objects);
    try {
      run_transition_among_objects(*engine_, *stage.in, out_);
    } catch (const Refusal&) {
      out_.result = false;
    }
    if (has_objects) scene.swap_objects(stage.objects);
  }
  return out_;
}

}  // namespace samestep
