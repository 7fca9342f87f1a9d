/// Objects that move by themselves. Each update cuts time into quanta; each quantum proposes a frame from the body's
/// walk and velocity, runs a transition to it, commits the result, and lets what was hit change the velocity.
#pragma once

#include "core/scene/engine.hpp"

namespace samestep {

inline constexpr float kGravity = -9.8F;
inline constexpr float kMaxSpeed = 50;

enum class TransientFlag : std::uint32_t {
  contact = 0x1,
  on_walkable = 0x2,
  sliding = 0x4,
  water_contact = 0x8,
  stationary_fall = 0x10,
  stationary_stop = 0x20,
  stationary_stuck = 0x40,
  active = 0x80,
  check_ethereal = 0x100,  ///< It is to become solid as soon as nobody is inside it.
};

using TransientState = Flags<TransientFlag>;

/// The motion of a dynamic object. Times are in seconds.
struct Body {
  DynamicObject* object = nullptr;  ///< In the scene of the engine that moves it.
  TransientState transient_state;

  Vec velocity;       ///< In world axes. Walking never goes through it.
  Vec acceleration;   ///< Stored: it changes only when contact does.
  Vec omega;          ///< Spin, in radians per second.
  Vec walk_velocity;  ///< What animation would supply, in the body's own axes.
  Vec walk_omega;
  float friction = 0.95F;    ///< The fraction of speed lost per second on the ground.
  float elasticity = 0.05F;  ///< The fraction of normal speed that a bounce returns.

  Plane contact_plane;  ///< From the last move, as are the next two.
  CellId contact_plane_cell_id{};
  Vec sliding_normal;
  Vec cached_velocity;                      ///< What the last quantum achieved. An output only.
  bool colliding_with_environment = false;  ///< A hit has been reported and has not ended.

  double now = 0;          ///< The clock, as last given to `update_object`.
  double update_time = 0;  ///< How far it has been simulated.

  /// Only a driven body has one: a player or a creature that is steered. It stays active while it walks, and leaves the
  /// ground with this velocity, in its own axes.
  std::optional<Vec> launch_velocity;

  [[nodiscard]] bool has(TransientFlag flag) const { return transient_state.has(flag); }
  [[nodiscard]] bool has(ObjectFlag flag) const { return object->state.has(flag); }
};

/// Wakes the body. One that only walks falls asleep in every quantum, unless it is driven.
void activate(Body& body);

/// Limits the speed to 50 m/s, and activates.
void set_velocity(Body& body, Vec velocity);

/// Leaves the ground with a velocity in the body's own axes.
void jump(Body& body, Vec local_velocity, Rules rules);

/// Turns to a heading at once.
void face(Body& body, float degrees);

/// Simulates the body up to `now`. Returns false if no time was simulated.
bool update_object(Engine& engine, Body& body, double now);

enum class PlacementError : std::uint8_t { ok, general_failure, no_valid_position, no_cell, collided };

/// Puts the body at `position` without travelling there, or with `slide` somewhere near it.
PlacementError set_position(Engine& engine, Body& body, const Position& position, bool slide);

/// Places a body that is in no cell.
bool enter_world(Engine& engine, Body& body, const Position& position);

}  // namespace samestep
