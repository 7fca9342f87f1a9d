#include "harness/ops/bodies.hpp"

#include <algorithm>

#include "harness/ops/table.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

ObjectSpec object_of(const BodySpec& spec) {
  return {spec.id, spec.kind, spec.setup, spec.scale, spec.state, spec.position, spec.target_id};
}

Body set_up(Engine& engine, const std::vector<ObjectSpec>& objects, const BodySpec& spec) {
  set_objects(engine.scene(), objects);
  return put_body(engine.scene(), spec);
}

void run_trajectory(Engine& engine, const TrajectoryIn& in, TrajectoryOut& out) {
  if (in.ticks.size() > kMaxTicks)
    throw Refusal("a trajectory may have at most " + std::to_string(kMaxTicks) + " ticks");
  Body body = set_up(engine, in.objects, in.body);
  out.ticks.resize(in.ticks.size());
  for (std::size_t i = 0; i < in.ticks.size(); ++i) {
    run_tick(engine, body, in.ticks[i]);
    save_body(body, out.ticks[i]);
  }
}

std::string_view how_it_ends(const TrajectoryOut& out) {
  if (out.ticks.empty()) return "no ticks";
  const TransientState last = out.ticks.back().transient_state;
  if (last.has(TransientFlag::sliding)) return "ends sliding";
  if (last.has(TransientFlag::on_walkable)) return "ends on the ground";
  return last.has(TransientFlag::contact) ? "ends on a slope" : "ends in the air";
}

}  // namespace

Body put_body(Scene& scene, const BodySpec& spec) {
  return {.object = &scene.put_object(object_of(spec)),
          .transient_state = spec.transient_state,
          .velocity = spec.velocity,
          .acceleration = spec.acceleration,
          .omega = spec.omega,
          .friction = spec.friction,
          .elasticity = spec.elasticity,
          .contact_plane = spec.contact_plane,
          .contact_plane_cell_id = spec.contact_plane_cell_id,
          .sliding_normal = spec.sliding_normal};
}

void run_tick(Engine& engine, Body& body, const Tick& tick) {
  body.walk_velocity = tick.walk_velocity;
  body.walk_omega = tick.walk_omega;
  if (tick.activate) activate(body);
  if (tick.set_heading) face(body, *tick.set_heading);
  if (tick.jump) jump(body, *tick.jump, engine.rules());
  if (tick.set_velocity) set_velocity(body, *tick.set_velocity);
  update_object(engine, body, body.now + tick.dt);
}

void save_body(const Body& body, BodyState& state) {
  const DynamicObject& object = *body.object;
  state = {.in_world = object.cell.has_value(),
           .cell = object.position.cell,
           .origin = object.position.origin,
           .orientation = object.position.orientation,
           .state = object.state,
           .transient_state = body.transient_state,
           .velocity = body.velocity,
           .acceleration = body.acceleration,
           .omega = body.omega,
           .cached_velocity = body.cached_velocity,
           .contact_plane = body.contact_plane,
           .contact_plane_cell_id = body.contact_plane_cell_id,
           .sliding_normal = body.sliding_normal,
           .colliding_with_environment = body.colliding_with_environment,
           .update_time = body.update_time,
           .cells = std::move(state.cells)};
  state.cells = object.cells;
  std::ranges::sort(state.cells);
}

void add_body_ops(OpTable& table) {
  table.begin(Layer::placements, Reads::storage);
  table.procedure<EnterWorldIn, EnterWorldOut>("enter_world", "Places a new body.",
                                               [](Engine& engine, const auto& in, auto& out) {
                                                 set_objects(engine.scene(), in.objects);
                                                 Body body{&engine.scene().add_object(object_of(in.body))};
                                                 out.result = enter_world(engine, body, in.position);
                                                 save_body(body, out.body);
                                               });
  table.procedure<SetPositionIn, SetPositionOut>("set_position", "Teleports a body.",
                                                 [](Engine& engine, const auto& in, auto& out) {
                                                   Body body = set_up(engine, in.objects, in.body);
                                                   out.result = set_position(engine, body, in.position, in.slide);
                                                   save_body(body, out.body);
                                                 });

  table.begin(Layer::trajectories, Reads::storage);
  table
      .procedure<TrajectoryIn, TrajectoryOut>(
          "trajectory", "A body's state after each of many ticks.",
          [](Engine& engine, const auto& in, auto& out) { run_trajectory(engine, in, out); })
      .outcome([](const auto& /*in*/, const auto& out) { return how_it_ends(out); })
      .baseline([](Engine& engine, const auto& in, auto& out) {
        out.ticks.resize(1);
        save_body(set_up(engine, in.objects, in.body), out.ticks.front());
      });
}

}  // namespace samestep
