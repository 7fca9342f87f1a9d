/// The pose on the screen, which is drawn more often than the integrator updates its own.
#pragma once

#include <algorithm>

#include "core/math/vec.hpp"
#include "core/movement/settings.hpp"

namespace samestep {

/// What a display knows in one frame. Vectors are in world axes.
struct DisplayFrame {
  float dt = 0;
  Vec intent;                ///< The way that the keys point, of any length.
  Vec velocity;              ///< The one that came with the last pose.
  std::optional<Vec> moved;  ///< If the pose was updated in this frame, by how much.
};

/// How far the shown origin is from the integrator's after this frame, given how far it was before.
[[nodiscard]] inline Vec predict(Predictor predictor, Vec lead, const DisplayFrame& frame) {
  constexpr float kFlatSpeed = 4.5F;
  constexpr float kLongestStep = 0.1F;
  const float step = std::min(frame.dt, kLongestStep);
  if (predictor == Predictor::ease) return (lead - frame.moved.value_or(Vec{})) * (1 - (step / kLongestStep));
  if (predictor == Predictor::none || frame.moved) return {};
  if (predictor == Predictor::velocity) return lead + (frame.velocity * step);
  return lead + (try_normalize({frame.intent.x, frame.intent.y, 0}).value_or(Vec{}) * (kFlatSpeed * step));
}

}  // namespace samestep
