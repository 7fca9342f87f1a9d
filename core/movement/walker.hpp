/// A player, from held keys and a clock to a trajectory:
///
///     portal space? stop
///     keys -> velocity                         speeds.hpp
///     elapsed time -> slices                   bodies/time_slices.hpp
///     in each slice: pull and leash            server.hpp
///                    integrator                bodies/, or first_order.hpp
///                    ground model              transition/, or sampled_ground.hpp
///     shown pose, heartbeat                    predictor.hpp, server.hpp
#pragma once

#include "core/bodies/body.hpp"
#include "core/movement/first_order.hpp"
#include "core/movement/sampled_ground.hpp"
#include "core/movement/server.hpp"
#include "core/movement/speeds.hpp"

namespace samestep {

enum class Stance : std::uint8_t {
  lost,          ///< It is in no cell, and nothing moves it but a new position.
  portal_space,  ///< It is between the notice of a teleport and the arrival.
  air,
  slope,  ///< It touches ground that is too steep to stand on.
  ground,
};

enum class WalkerEvent : std::uint32_t {
  jumped = 0x1,
  landed = 0x2,
  arrived = 0x4,     ///< A teleport ended.
  placed = 0x8,      ///< A correction put it somewhere outright.
  no_room = 0x10,    ///< It was to be put where it does not fit, and stayed where it was.
  heartbeat = 0x20,  ///< This pose went to the server.
};

using WalkerEvents = Flags<WalkerEvent>;

/// A record of the trajectory.
struct Pose {
  double time = 0;       ///< On the clock, in seconds.
  double pose_time = 0;  ///< How far it has been simulated. A remainder too short for a slice is still to come.
  Stance stance{};
  CellId cell{};
  Vec origin;
  Quat orientation;
  Vec velocity;       ///< What the last slice achieved, walk and all: the one source of speed for a display.
  Vec body_velocity;  ///< The integrator's, without the walk.
  Plane contact_plane;
  Vec lead;             ///< From `origin` to where the predictor shows it.
  WalkerEvents events;  ///< Since the last record.
};

/// It allocates only what its engine does.
class Walker {
 public:
  /// Adds the mover to the engine's scene, and enters the world at its position. `ground` is read only by the sampled
  /// ground model. It and the engine must outlive the walker.
  Walker(Engine& engine, const ObjectSpec& mover, const WalkerSettings& settings, const SampledGround& ground);

  /// The player's input, which portal space ignores. Keys stay held until the next call.
  void hold(Keys keys);
  void face(float degrees);
  void jump(float extent);

  /// The server's messages. A teleport is never inferred from distance, and ends only with the position that carries
  /// its sequence number. Portal space ignores forced positions.
  void begin_teleport(Sequence sequence);
  void arrive(const ServerPosition& arrival);
  void force(const ServerPosition& forced);

  /// Lets `dt` seconds pass.
  void update(double dt);

  [[nodiscard]] const Position& position() const { return body_.object->position; }

  /// The present pose. Each event is given once.
  Pose take_pose();

 private:
  [[nodiscard]] Stance stance() const;
  [[nodiscard]] bool takes_input() const { return !in_portal_space_ && body_.object->cell.has_value(); }
  [[nodiscard]] float top_speed() const { return settings_.run_speed * run_rate_; }
  [[nodiscard]] Altitude altitude() const;

  void place(const Position& target);
  bool run_slices();
  void run_slice(float slice);
  void step_exactly(const Frame& walk, float slice);
  void step_in_first_order(const Frame& walk, float slice);

  /// `settle` gives the mover's altitude from the height of the ground at `target`.
  template <class Settle>
  void move_over_samples(const Frame& target, float slice, Settle settle);
  void put_on_samples(const Position& target, bool airborne);

  Engine& engine_;
  const SampledGround& ground_;
  WalkerSettings settings_;
  Body body_;
  StepHeights steps_;
  float run_rate_;
  bool wants_to_jump_ = false;  ///< For the next slice of the first-order integrator.
  bool in_portal_space_ = false;
  std::optional<Sequence> teleport_;
  Correction correction_;
  Heartbeat heartbeat_;
  Vec lead_;
  WalkerEvents events_;
};

}  // namespace samestep
