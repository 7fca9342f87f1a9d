/// From held keys and skills to speeds.
#pragma once

#include "core/math/vec.hpp"
#include "core/movement/settings.hpp"
#include "core/rules.hpp"

namespace samestep {

/// Opposite keys cancel.
struct Keys {
  bool forward = false;
  bool back = false;
  bool left = false;  ///< A sidestep, as is `right`.
  bool right = false;
  bool turn_left = false;
  bool turn_right = false;
  bool run = false;
};

/// What running multiplies speeds by. `burden` is the weight carried over the capacity.
/// Quirk: the rate leaps from 3.2 to 4.5 at skill 800, and with `Rule::run_rate_800` falls back at 801.
[[nodiscard]] float run_rate(std::int32_t skill, float burden, Rules rules);

/// The upward speed of a jump. `extent` is how far its bar was filled, from 0 to 1.
[[nodiscard]] float jump_speed(std::int32_t skill, float burden, float extent);

/// In the mover's own axes: y ahead, x to the right. It is never faster than running forward at `rate`.
[[nodiscard]] Vec command_velocity(Keys keys, float rate, const WalkerSettings& settings);

/// In radians a second about z, so positive to the left.
[[nodiscard]] float command_turn(Keys keys, const WalkerSettings& settings);

}  // namespace samestep
