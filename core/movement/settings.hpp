/// The one record that says how a walker moves. Its defaults are the reference: bodies and transitions as they are.
/// The other choices are the coarse models of young ports, which are measured against it by drift, never by bits.
#pragma once

#include <cstdint>
#include <optional>

namespace samestep {

enum class Integrator : std::uint8_t {
  exact,        ///< That of bodies: second order, with friction, and without control in the air.
  first_order,  ///< A vertical speed that is updated before the height.
};

enum class GroundModel : std::uint8_t {
  swept,    ///< Transitions.
  sampled,  ///< A height under a point. It knows no walls and no objects.
};

/// Where the sampled ground takes its step heights from.
enum class StepRule : std::uint8_t {
  scaled,    ///< The setup's, times the scale, as the swept ground does.
  unscaled,  ///< The setup's step up if it has one, else 2 m.
};

/// How the sampled ground decides that a mover is indoors.
enum class IndoorRule : std::uint8_t { portals, nearest_floor };

/// What a display shows between two updates of the pose.
enum class Predictor : std::uint8_t {
  none,
  flat_speed,  ///< Runs ahead at 4.5 m/s, whatever the mover's speed, and so draws a sawtooth.
  velocity,    ///< Runs ahead at the velocity that came with the pose.
  ease,        ///< Never runs ahead, and eases towards the pose.
};

struct WalkerSettings {
  Integrator integrator = Integrator::exact;
  GroundModel ground = GroundModel::swept;
  bool subdivide = true;  ///< Without it, each frame is one step of any length.
  Predictor predictor = Predictor::none;
  bool remote = false;  ///< It is somebody else's mover, which a forced position simply places.

  std::int32_t run_skill = 0;
  std::int32_t jump_skill = 0;
  float burden = 0;               ///< The weight carried, over the capacity.
  float walk_speed = 3.1199999F;  ///< In metres a second.
  float run_speed = 4;            ///< At a run rate of 1.
  float turn_speed = 1.5F;        ///< In radians a second, when walking.
  float friction = 0.95F;

  // The sampled ground.
  StepRule step_rule = StepRule::scaled;
  IndoorRule indoor_rule = IndoorRule::portals;
  bool bounded_portals = true;      ///< Without it a portal is a whole plane, and passing beside a house enters it.
  std::optional<float> ledge_drop;  ///< A deeper drop starts a fall. None is the step-down height.

  // The first-order integrator.
  float jump_impulse = 10;
  float gravity = 20;
  float air_control = 0.2F;
};

}  // namespace samestep
