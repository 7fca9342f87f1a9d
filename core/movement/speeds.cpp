#include "core/movement/speeds.hpp"

#include <algorithm>

namespace samestep {
namespace {

float load_factor(float burden) {
  if (burden < 1) return 1;
  return burden < 2 ? 2 - burden : 0;
}

/// 1, 0 or -1.
float axis(bool positive, bool negative) { return static_cast<float>(int{positive} - int{negative}); }

float forward_speed(Keys keys, float rate, const WalkerSettings& settings) {
  constexpr float kBackward = -0.64999998F;
  if (keys.forward == keys.back) return 0;
  if (keys.back) return settings.walk_speed * (keys.run ? kBackward * rate : kBackward);
  return keys.run ? settings.run_speed * rate : settings.walk_speed;
}

/// The game plays a sidestep animation at the pace that gives half the walking speed.
float sidestep_speed(Keys keys, float rate, const WalkerSettings& settings) {
  constexpr float kAnimationSpeed = 1.25F;
  constexpr float kMaxPace = 3;
  const float pace = 0.5F * (settings.walk_speed / kAnimationSpeed);
  return axis(keys.right, keys.left) * (kAnimationSpeed * (keys.run ? std::min(pace * rate, kMaxPace) : pace));
}

}  // namespace

float run_rate(std::int32_t skill, float burden, Rules rules) {
  constexpr std::int32_t kTopSkill = 800;
  constexpr float kTopRate = 4.5F;
  if (rules.has(Rule::run_rate_800) ? skill == kTopSkill : skill >= kTopSkill) return kTopRate;
  const float mastery = static_cast<float>(skill) / static_cast<float>(std::int64_t{skill} + 200);
  return ((load_factor(burden) * (mastery * 11)) + 4) / 4;
}

float jump_speed(std::int32_t skill, float burden, float extent) {
  constexpr float kLeastHeight = 0.35F;
  constexpr double kTwiceGravity = 19.6;
  if (extent < kEpsilon) return 0;
  const float mastery = static_cast<float>(skill) / (static_cast<float>(skill) + 1300);
  const float height = (load_factor(burden) * ((mastery * 22.2F) + 0.05F)) * std::min(extent, 1.0F);
  return narrow(std::sqrt(widen(std::max(kLeastHeight, height)) * kTwiceGravity));
}

Vec command_velocity(Keys keys, float rate, const WalkerSettings& settings) {
  const Vec velocity{sidestep_speed(keys, rate, settings), forward_speed(keys, rate, settings), 0};
  const float top_speed = settings.run_speed * rate;
  return length(velocity) > top_speed ? normalize(velocity) * top_speed : velocity;
}

float command_turn(Keys keys, const WalkerSettings& settings) {
  constexpr float kRunningTurn = 1.5F;
  return axis(keys.turn_left, keys.turn_right) * (settings.turn_speed * (keys.run ? kRunningTurn : 1));
}

}  // namespace samestep
