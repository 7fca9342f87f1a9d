/// Rising and falling over a ground that is only a height.
#pragma once

#include "core/movement/settings.hpp"

namespace samestep {

struct Altitude {
  float z = 0;
  float vz = 0;
  bool airborne = false;
};

/// Lands a mover that has sunk to the ground. One that stood follows the ground, or starts to fall if there is none
/// within `ledge_drop` below it.
[[nodiscard]] constexpr Altitude meet_ground(Altitude altitude, std::optional<float> ground, float ledge_drop) {
  if (altitude.airborne) return ground && altitude.z <= *ground ? Altitude{*ground, 0, false} : altitude;
  if (!ground || altitude.z - *ground > ledge_drop) return {altitude.z, 0, true};
  return {*ground, altitude.vz, false};
}

/// One step of `dt` seconds, to a place whose ground is at the given height. The speed changes before the height does.
[[nodiscard]] constexpr Altitude step_first_order(Altitude altitude, std::optional<float> ground, bool jump, float dt,
                                                  float ledge_drop, const WalkerSettings& settings) {
  if (jump && ground && !altitude.airborne) altitude = {altitude.z, settings.jump_impulse, true};
  if (altitude.airborne) {
    altitude.vz -= settings.gravity * dt;
    altitude.z += altitude.vz * dt;
  }
  return meet_ground(altitude, ground, ledge_drop);
}

}  // namespace samestep
