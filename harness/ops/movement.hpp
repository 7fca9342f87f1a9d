/// The inputs and outputs of the movement ops: the walker, and each of its parts alone.
#pragma once

#include "core/movement/predictor.hpp"
#include "core/movement/walker.hpp"
#include "harness/ops/core_types.hpp"

namespace samestep {

SAMESTEP_SPARSE_FIELDS(WalkerSettings, 0, integrator, ground, subdivide, predictor, remote, run_skill, jump_skill,
                       burden, walk_speed, run_speed, turn_speed, friction, step_rule, indoor_rule, bounded_portals,
                       ledge_drop, jump_impulse, gravity, air_control);
SAMESTEP_SPARSE_FIELDS(Keys, 0, forward, back, left, right, turn_left, turn_right, run);
SAMESTEP_FIELDS(FloorTriangle, a, b, c);
SAMESTEP_FIELDS(Floor, cell, triangles);
SAMESTEP_FIELDS(PortalPlane, plane, center, radius, owner, target);
SAMESTEP_SPARSE_FIELDS(SampledLandblock, 3, id, offset, heights, floors, portals);
SAMESTEP_FIELDS(SampledMove, position, cell, on_ground);
SAMESTEP_FIELDS(StepHeights, up, down);
SAMESTEP_FIELDS(Altitude, z, vz, airborne);
SAMESTEP_FIELDS(ServerPosition, position, sequence);
SAMESTEP_FIELDS(Correction, sequence, target, checked_distance, unchecked_time, unchecked_slices, stretch);
SAMESTEP_FIELDS(Stride, position, contact, offset, seconds, top_speed);
SAMESTEP_FIELDS(Report, position, contact_plane);
SAMESTEP_FIELDS(Heartbeat, last_time, sent);
SAMESTEP_FIELDS(DisplayFrame, dt, intent, velocity, moved);
SAMESTEP_FIELDS(Pose, time, pose_time, stance, cell, origin, orientation, velocity, body_velocity, contact_plane, lead,
                events);

SAMESTEP_DESCRIBED(ShortCellId);
SAMESTEP_DESCRIBED(Sequence);
SAMESTEP_DESCRIBED(Integrator);
SAMESTEP_DESCRIBED(GroundModel);
SAMESTEP_DESCRIBED(StepRule);
SAMESTEP_DESCRIBED(IndoorRule);
SAMESTEP_DESCRIBED(Predictor);
SAMESTEP_DESCRIBED(Ownership);
SAMESTEP_DESCRIBED(Forced);
SAMESTEP_DESCRIBED(Stance);
SAMESTEP_DESCRIBED(WalkerEvents);
SAMESTEP_DESCRIBED(WalkerSettings);
SAMESTEP_DESCRIBED(Keys);

struct PlanPointIn {
  float x = 0;
  float y = 0;
};
SAMESTEP_FIELDS(PlanPointIn, x, y);

struct SampledCellOut {
  ShortCellId cell{};
};
SAMESTEP_FIELDS(SampledCellOut, cell);

struct SampleTerrainIn {
  HeightGrid heights{};
  float x = 0;
  float y = 0;
};
SAMESTEP_FIELDS(SampleTerrainIn, heights, x, y);

struct BuildFloorIn {
  std::vector<Vec> vertices;
  std::vector<Outline> polygons;
  std::optional<float> min_normal_z;
};
SAMESTEP_FIELDS(BuildFloorIn, vertices, polygons, min_normal_z);

struct SampleFloorIn {
  std::vector<FloorTriangle> floor;
  float x = 0;
  float y = 0;
};
SAMESTEP_FIELDS(SampleFloorIn, floor, x, y);

struct CrossesPortalIn {
  std::vector<Vec> vertices;
  Vec from;
  Vec to;
  bool bounded = false;
};
SAMESTEP_FIELDS(CrossesPortalIn, vertices, from, to, bounded);

struct CrossesPortalOut {
  bool result = false;
  Plane plane;
};
SAMESTEP_FIELDS(CrossesPortalOut, result, plane);

struct ResolveSampledIn {
  SampledGround ground;
  Vec position;
  CellId cell{};
  Vec delta;
  float step_up_height = 0;
  WalkerSettings settings;
};
SAMESTEP_SPARSE_FIELDS(ResolveSampledIn, 5, ground, position, cell, delta, step_up_height, settings);

struct StepHeightsIn {
  ModelId setup{};
  float step_up = 0;
  float step_down = 0;
  float scale = 0;
  StepRule rule{};
};
SAMESTEP_FIELDS(StepHeightsIn, setup, step_up, step_down, scale, rule);

struct SubdivideTimeIn {
  double elapsed = 0;
};
SAMESTEP_FIELDS(SubdivideTimeIn, elapsed);

struct SubdivideTimeOut {
  std::vector<double> slices;
  double carry = 0;
};
SAMESTEP_FIELDS(SubdivideTimeOut, slices, carry);

struct RunRateIn {
  std::int32_t skill = 0;
  float burden = 0;
};
SAMESTEP_FIELDS(RunRateIn, skill, burden);

struct JumpSpeedIn {
  std::int32_t skill = 0;
  float burden = 0;
  float extent = 0;
};
SAMESTEP_FIELDS(JumpSpeedIn, skill, burden, extent);

struct CommandIn {
  Keys keys;
  float run_rate = 0;
  WalkerSettings settings;
};
SAMESTEP_SPARSE_FIELDS(CommandIn, 2, keys, run_rate, settings);

struct CommandOut {
  Vec velocity;
  float turn = 0;
};
SAMESTEP_FIELDS(CommandOut, velocity, turn);

struct FirstOrderIn {
  Altitude altitude;
  std::optional<float> ground;
  bool jump = false;
  float dt = 0;
  float ledge_drop = 0;
  WalkerSettings settings;
};
SAMESTEP_SPARSE_FIELDS(FirstOrderIn, 5, altitude, ground, jump, dt, ledge_drop, settings);

struct ForcePositionIn {
  Correction correction;
  Position position;
  Ownership ownership{};
  ServerPosition forced;
};
SAMESTEP_FIELDS(ForcePositionIn, correction, position, ownership, forced);

struct ForcePositionOut {
  Forced result{};
  Correction correction;
};
SAMESTEP_FIELDS(ForcePositionOut, result, correction);

struct CorrectOffsetIn {
  Correction correction;
  Stride stride;
};
SAMESTEP_FIELDS(CorrectOffsetIn, correction, stride);

struct CorrectOffsetOut {
  Vec offset;
  std::optional<Position> place_at;
  Correction correction;
};
SAMESTEP_FIELDS(CorrectOffsetOut, offset, place_at, correction);

struct HeartbeatIn {
  Heartbeat gate;
  Report pose;
  double now = 0;
};
SAMESTEP_FIELDS(HeartbeatIn, gate, pose, now);

struct HeartbeatOut {
  bool result = false;
  Heartbeat gate;
};
SAMESTEP_FIELDS(HeartbeatOut, result, gate);

struct PredictIn {
  Predictor predictor{};
  Vec lead;
  DisplayFrame frame;
};
SAMESTEP_FIELDS(PredictIn, predictor, lead, frame);

/// What happens to a walker, in the order of the members after `dt`, before that time passes.
struct WalkTick {
  double dt = 0;
  std::optional<ObjectId> open;      ///< That object becomes ethereal, as a door does.
  std::optional<Sequence> teleport;  ///< The notice.
  std::optional<ServerPosition> arrive;
  std::optional<ServerPosition> force;
  std::optional<float> face;  ///< A heading.
  std::optional<float> turn;  ///< By so many degrees to the right, at once.
  Keys keys;
  std::optional<float> jump;  ///< Its extent.
};
SAMESTEP_SPARSE_FIELDS(WalkTick, 1, dt, open, teleport, arrive, force, face, turn, keys, jump);

struct WalkIn {
  ObjectSpec mover;
  std::vector<WalkTick> ticks;
  WalkerSettings settings;
  std::vector<ObjectSpec> objects;
  SampledGround ground;  ///< All that the sampled ground model knows of the world.
};
SAMESTEP_SPARSE_FIELDS(WalkIn, 2, mover, ticks, settings, objects, ground);

struct WalkOut {
  Timeline<Pose> ticks;  ///< The pose on entering the world, and then one after each tick.
};
SAMESTEP_FIELDS(WalkOut, ticks);

}  // namespace samestep
