/// The inputs and outputs of the ops on bodies: entering the world, teleports and trajectories.
#pragma once

#include "core/bodies/body.hpp"
#include "harness/ops/moves.hpp"

namespace samestep {

/// A dynamic object and its motion, taken verbatim.
struct BodySpec {
  ObjectId id{};
  ObjectKind kind{};
  ModelId setup{};
  float scale = 0;
  ObjectState state;
  Position position;
  ObjectId target_id{};
  TransientState transient_state;
  Vec velocity;
  Vec acceleration;
  Vec omega;
  Plane contact_plane;
  CellId contact_plane_cell_id{};
  Vec sliding_normal;
  float friction = 0;
  float elasticity = 0;
};
SAMESTEP_SPARSE_FIELDS(BodySpec, 5, id, kind, setup, scale, state, position, target_id, transient_state, velocity,
                       acceleration, omega, contact_plane, contact_plane_cell_id, sliding_normal, friction, elasticity);

struct BodyState {
  bool in_world = false;
  CellId cell{};
  Vec origin;
  Quat orientation;
  ObjectState state;
  TransientState transient_state;
  Vec velocity;
  Vec acceleration;
  Vec omega;
  Vec cached_velocity;
  Plane contact_plane;
  CellId contact_plane_cell_id{};
  Vec sliding_normal;
  bool colliding_with_environment = false;
  double update_time = 0;
  std::vector<CellId> cells;  ///< Those it is registered in, in ascending order.
};
SAMESTEP_FIELDS(BodyState, in_world, cell, origin, orientation, state, transient_state, velocity, acceleration, omega,
                cached_velocity, contact_plane, contact_plane_cell_id, sliding_normal, colliding_with_environment,
                update_time, cells);

struct EnterWorldIn {
  BodySpec body;
  Position position;
  std::vector<ObjectSpec> objects;
};
SAMESTEP_SPARSE_FIELDS(EnterWorldIn, 2, body, position, objects);

struct EnterWorldOut {
  bool result = false;
  BodyState body;
};
SAMESTEP_FIELDS(EnterWorldOut, result, body);

struct SetPositionIn {
  BodySpec body;
  Position position;
  bool slide = false;
  std::vector<ObjectSpec> objects;
};
SAMESTEP_SPARSE_FIELDS(SetPositionIn, 3, body, position, slide, objects);

struct SetPositionOut {
  PlacementError result{};
  BodyState body;
};
SAMESTEP_FIELDS(SetPositionOut, result, body);

/// What happens to a body, in the order of the members after `dt`, before that time passes.
struct Tick {
  double dt = 0;
  Vec walk_velocity;
  Vec walk_omega;
  bool activate = false;
  std::optional<float> set_heading;
  std::optional<Vec> jump;
  std::optional<Vec> set_velocity;
};
SAMESTEP_SPARSE_FIELDS(Tick, 1, dt, walk_velocity, walk_omega, activate, set_heading, jump, set_velocity);

struct TrajectoryIn {
  BodySpec body;
  std::vector<Tick> ticks;
  std::vector<ObjectSpec> objects;
};
SAMESTEP_SPARSE_FIELDS(TrajectoryIn, 2, body, ticks, objects);

struct TrajectoryOut {
  Timeline<BodyState> ticks;
};
SAMESTEP_FIELDS(TrajectoryOut, ticks);

/// The most ticks that one trajectory may have.
inline constexpr std::size_t kMaxTicks = 100'000;

/// Makes a body and puts it into the cell of its position, without a test.
[[nodiscard]] Body put_body(Scene& scene, const BodySpec& spec);

void run_tick(Engine& engine, Body& body, const Tick& tick);

/// Overwrites `state`, keeping its memory.
void save_body(const Body& body, BodyState& state);

}  // namespace samestep
