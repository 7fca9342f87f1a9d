#include "harness/ops/movement.hpp"

#include "core/bodies/time_slices.hpp"
#include "core/math/angles.hpp"
#include "harness/ops/bodies.hpp"
#include "harness/ops/table.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

template <class Enum>
Type enumeration(std::string_view name, std::initializer_list<std::string_view> names) {
  return describe<Enum>(Kind::enumeration, name, names);
}

Type describe_events() {
  Type type = describe<WalkerEvents>(Kind::flags, "walker_events",
                                     {"jumped", "landed", "arrived", "placed", "no_room", "heartbeat"});
  type.names.resize(32);
  return type;
}

void open_object(Scene& scene, ObjectId id) {
  DynamicObject* object = scene.find_object(id);
  if (object == nullptr) throw Error("there is no object " + to_hex(id) + " to open");
  object->state.set(ObjectFlag::ethereal);
}

void run_tick(Engine& engine, Walker& walker, const WalkTick& tick) {
  if (tick.open) open_object(engine.scene(), *tick.open);
  if (tick.teleport) walker.begin_teleport(*tick.teleport);
  if (tick.arrive) walker.arrive(*tick.arrive);
  if (tick.force) walker.force(*tick.force);
  if (tick.face) walker.face(*tick.face);
  if (tick.turn) walker.face(get_heading(walker.position().orientation) + *tick.turn);
  walker.hold(tick.keys);
  if (tick.jump) walker.jump(*tick.jump);
  walker.update(tick.dt);
}

void run_walk(Engine& engine, const WalkIn& in, WalkOut& out) {
  if (in.ticks.size() > kMaxTicks) throw Error("a walk may have at most " + std::to_string(kMaxTicks) + " ticks");
  set_objects(engine.scene(), in.objects);
  Walker walker(engine, in.mover, in.settings, in.ground);
  out.ticks.clear();
  out.ticks.push_back(walker.take_pose());
  for (const WalkTick& tick : in.ticks) {
    run_tick(engine, walker, tick);
    out.ticks.push_back(walker.take_pose());
  }
}

std::string_view how_it_ends(const WalkOut& out) {
  constexpr std::array<std::string_view, 5> kEndings{"ends lost", "ends in portal space", "ends in the air",
                                                     "ends on a slope", "ends on the ground"};
  if (out.ticks.empty() || raw(out.ticks.back().stance) >= kEndings.size()) return "unknown";
  return kEndings[raw(out.ticks.back().stance)];
}

void add_sampler_ops(OpTable& table) {
  table.value<SampleTerrainIn>("sample_terrain_z", "The bilinear height of a landblock at a point.",
                               [](const auto& in) { return sample_terrain_z(in.heights, in.x, in.y); });
  table.function<PlanPointIn>("sampled_outdoor_cell", "The land cell of a point, clamped to its landblock.",
                              [](const auto& in) { return SampledCellOut{sampled_outdoor_cell(in.x, in.y)}; });
  table.procedure<BuildFloorIn, Result<std::vector<FloorTriangle>>>(
      "build_floor", "The triangles of those polygons that count as floor.",
      [](Engine& /*engine*/, const auto& in, auto& out) {
        out.result.clear();
        add_to_floor(out.result, in.vertices, in.polygons, in.min_normal_z);
      });
  table
      .value<SampleFloorIn>("sample_floor_z", "The height of a floor at a point.",
                            [](const auto& in) { return sample_floor_z(in.floor, in.x, in.y); })
      .outcome([](const auto& /*in*/, const auto& out) { return out.result ? "on it" : "beside it"; });
  table.function<CrossesPortalIn>(
      "crosses_portal", "Whether a move passes through a portal's plane.", [](const auto& in) {
        const PortalPlane portal = portal_plane(in.vertices, {}, {});
        return CrossesPortalOut{crosses_portal(portal, in.from, in.to, in.bounded), portal.plane};
      });
  table
      .function<ResolveSampledIn>("resolve_sampled", "One move over sampled ground.",
                                  [](const auto& in) {
                                    return resolve_sampled(in.ground, in.position, in.cell, in.delta, in.step_up_height,
                                                           in.settings);
                                  })
      .outcome([](const auto& /*in*/, const auto& out) {
        if (!out.on_ground) return "no ground";
        return is_indoor(out.cell) ? "ends indoors" : "ends outdoors";
      });
  table.function<StepHeightsIn>("step_heights", "How high a mover steps up and down.", [](const auto& in) {
    return step_heights({.id = in.setup, .step_up = in.step_up, .step_down = in.step_down}, in.scale, in.rule);
  });
}

void add_speed_ops(OpTable& table) {
  table.procedure<SubdivideTimeIn, SubdivideTimeOut>(
      "subdivide_time", "Cuts elapsed time into slices.", [](Engine& engine, const auto& in, auto& out) {
        const TimeSlices slices = subdivide_time(in.elapsed, engine.rules());
        out.slices.assign(slices.begin(), slices.end());
        out.carry = slices.carry;
      });
  table.value<RunRateIn>("run_rate", "What running multiplies speeds by.",
                         [](const auto& in, Engine& engine) { return run_rate(in.skill, in.burden, engine.rules()); });
  table.value<JumpSpeedIn>("jump_speed", "The upward speed of a jump.",
                           [](const auto& in) { return jump_speed(in.skill, in.burden, in.extent); });
  table.function<CommandIn>(
      "command_velocity", "The velocity and the turn that held keys ask for.", [](const auto& in) {
        return CommandOut{command_velocity(in.keys, in.run_rate, in.settings), command_turn(in.keys, in.settings)};
      });
  table
      .function<FirstOrderIn>("step_first_order", "One step of rising or falling, in first order.",
                              [](const auto& in) {
                                return step_first_order(in.altitude, in.ground, in.jump, in.dt, in.ledge_drop,
                                                        in.settings);
                              })
      .outcome([](const auto& /*in*/, const auto& out) { return out.airborne ? "in the air" : "on the ground"; });
}

void add_server_ops(OpTable& table) {
  table.function<ForcePositionIn>("force_position", "Takes a position from the server.", [](const auto& in) {
    Correction correction = in.correction;
    const Forced result = force_position(correction, in.position, in.ownership, in.forced);
    return ForcePositionOut{result, correction};
  });
  table
      .function<CorrectOffsetIn>("correct_offset", "The pull and the leash in one slice.",
                                 [](const auto& in, Engine& engine) {
                                   Correction correction = in.correction;
                                   const CorrectedStride corrected =
                                       correct_offset(correction, in.stride, engine.rules());
                                   return CorrectOffsetOut{corrected.offset, corrected.place_at, correction};
                                 })
      .outcome([](const auto& /*in*/, const auto& out) {
        if (out.place_at) return "blocked";
        return out.correction.target ? "pending" : "free";
      });
  table.function<HeartbeatIn>("heartbeat", "Whether the pose is to be sent now.", [](const auto& in) {
    Heartbeat gate = in.gate;
    const bool sends = heartbeat(gate, in.pose, in.now);
    return HeartbeatOut{sends, gate};
  });
  table.value<PredictIn>("predict", "How far the shown pose is from the true one after a frame.",
                         [](const auto& in) { return predict(in.predictor, in.lead, in.frame); });
}

}  // namespace

SAMESTEP_DESCRIBE(ShortCellId, describe<ShortCellId>(Kind::id, "short_cell_id"))
SAMESTEP_DESCRIBE(Sequence, describe<Sequence>(Kind::integer, "sequence"))
SAMESTEP_DESCRIBE(Integrator, enumeration<Integrator>("integrator", {"exact", "first_order"}))
SAMESTEP_DESCRIBE(GroundModel, enumeration<GroundModel>("ground_model", {"swept", "sampled"}))
SAMESTEP_DESCRIBE(StepRule, enumeration<StepRule>("step_rule", {"scaled", "unscaled"}))
SAMESTEP_DESCRIBE(IndoorRule, enumeration<IndoorRule>("indoor_rule", {"portals", "nearest_floor"}))
SAMESTEP_DESCRIBE(Predictor, enumeration<Predictor>("predictor", {"none", "flat_speed", "velocity", "ease"}))
SAMESTEP_DESCRIBE(Ownership, enumeration<Ownership>("ownership", {"player", "non_player", "remote"}))
SAMESTEP_DESCRIBE(Forced, enumeration<Forced>("forced", {"stale", "close", "pulled", "placed"}))
SAMESTEP_DESCRIBE(Stance, enumeration<Stance>("stance", {"lost", "portal_space", "air", "slope", "ground"}))
SAMESTEP_DESCRIBE(WalkerEvents, describe_events())
SAMESTEP_DESCRIBE(WalkerSettings, derive_type<WalkerSettings>())
SAMESTEP_DESCRIBE(Keys, derive_type<Keys>())

void add_movement_ops(OpTable& table) {
  table.begin(Layer::movement, Reads::nothing);
  add_sampler_ops(table);
  add_speed_ops(table);
  add_server_ops(table);
  table
      .procedure<WalkIn, WalkOut>("walk", "A player's pose after each of many ticks of input.",
                                  [](Engine& engine, const auto& in, auto& out) { run_walk(engine, in, out); })
      .reads(Reads::storage)
      .outcome([](const auto& /*in*/, const auto& out) { return how_it_ends(out); });
}

}  // namespace samestep
