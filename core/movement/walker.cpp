#include "core/movement/walker.hpp"

#include <algorithm>
#include <utility>

#include "core/bodies/motion.hpp"
#include "core/bodies/time_slices.hpp"
#include "core/math/angles.hpp"
#include "core/movement/predictor.hpp"

namespace samestep {

Walker::Walker(Engine& engine, const ObjectSpec& mover, const WalkerSettings& settings, const SampledGround& ground)
    : engine_(engine),
      ground_(ground),
      settings_(settings),
      body_{.object = &engine.scene().add_object(mover), .friction = settings.friction, .launch_velocity = Vec{}},
      steps_(step_heights(body_.object->model->setup, mover.scale, settings.step_rule)),
      run_rate_(run_rate(settings.run_skill, settings.burden, engine.rules())) {
  steps_.down = settings.ledge_drop.value_or(steps_.down);
  if (settings.ground == GroundModel::sampled) {
    place(mover.position);
  } else if (!enter_world(engine, body_, mover.position)) {
    events_.set(WalkerEvent::no_room);
  }
  heartbeat_.sent = {position(), body_.contact_plane};
}

void Walker::hold(Keys keys) {
  body_.walk_velocity = command_velocity(keys, run_rate_, settings_);
  body_.walk_omega = {0, 0, command_turn(keys, settings_)};
  body_.launch_velocity = body_.walk_velocity;
}

void Walker::face(float degrees) {
  if (takes_input()) samestep::face(body_, degrees);
}

void Walker::jump(float extent) {
  if (!takes_input() || !body_.has(TransientFlag::on_walkable)) return;
  events_.set(WalkerEvent::jumped);
  if (settings_.integrator == Integrator::first_order) {
    wants_to_jump_ = true;
    return;
  }
  const Vec walk = body_.walk_velocity;
  body_.launch_velocity = Vec{walk.x, walk.y, jump_speed(settings_.jump_skill, settings_.burden, extent)};
  set_on_walkable(body_, false, engine_.rules());
  body_.launch_velocity = walk;
}

void Walker::begin_teleport(Sequence sequence) {
  if (!is_newer(sequence, teleport_)) return;
  teleport_ = sequence;
  in_portal_space_ = true;
  body_.cached_velocity = {};
}

void Walker::arrive(const ServerPosition& arrival) {
  if (!in_portal_space_ || arrival.sequence != teleport_) return;
  in_portal_space_ = wants_to_jump_ = false;
  place(arrival.position);
  body_.velocity = body_.cached_velocity = {};
  body_.update_time = body_.now;
  correction_ = {.sequence = correction_.sequence};
  events_.set(WalkerEvent::arrived);
}

void Walker::force(const ServerPosition& forced) {
  if (in_portal_space_) return;
  const Ownership local = is_player(body_.object->kind) ? Ownership::player : Ownership::non_player;
  if (force_position(correction_, position(), settings_.remote ? Ownership::remote : local, forced) == Forced::placed) {
    events_.set(WalkerEvent::placed);
    place(forced.position);
  }
}

void Walker::update(double dt) {
  body_.now += dt;
  if (!takes_input()) {
    body_.update_time = body_.now;
    return;
  }
  const Position before = position();
  DisplayFrame frame{.dt = narrow(dt), .intent = rotate(body_.walk_velocity, before.orientation)};
  if (run_slices()) frame.moved = body_.object->cell ? get_offset(before, position()) : Vec{};
  frame.velocity = body_.cached_velocity;
  lead_ = predict(settings_.predictor, lead_, frame);
  if (heartbeat(heartbeat_, {position(), body_.contact_plane}, body_.now)) events_.set(WalkerEvent::heartbeat);
}

Pose Walker::take_pose() {
  return {.time = body_.now,
          .pose_time = body_.update_time,
          .stance = stance(),
          .cell = position().cell,
          .origin = position().origin,
          .orientation = position().orientation,
          .velocity = body_.cached_velocity,
          .body_velocity = body_.velocity,
          .contact_plane = body_.contact_plane,
          .lead = lead_,
          .events = std::exchange(events_, {})};
}

Stance Walker::stance() const {
  if (in_portal_space_) return Stance::portal_space;
  if (!body_.object->cell) return Stance::lost;
  if (body_.has(TransientFlag::on_walkable)) return Stance::ground;
  const bool steep = body_.contact_plane.normal.z < floor_z(engine_.rules());  // A jump keeps its contact for a slice.
  return body_.has(TransientFlag::contact) && steep ? Stance::slope : Stance::air;
}

Altitude Walker::altitude() const {
  return {position().origin.z, body_.velocity.z, !body_.has(TransientFlag::on_walkable)};
}

void Walker::place(const Position& target) {
  lead_ = {};
  if (settings_.ground == GroundModel::swept) {
    if (set_position(engine_, body_, target, true) != PlacementError::ok) events_.set(WalkerEvent::no_room);
    return;
  }
  put_on_samples(target, false);
  move_over_samples(target.frame(), 1,
                    [&](std::optional<float> ground) { return meet_ground({target.origin.z}, ground, steps_.down); });
  body_.cached_velocity = {};
}

/// Returns whether there were any.
bool Walker::run_slices() {
  const double elapsed = body_.now - body_.update_time;
  const TimeSlices slices = settings_.subdivide ? subdivide_time(elapsed, engine_.rules())
                                                : TimeSlices{.quanta = {elapsed}, .count = elapsed > 0 ? 1U : 0U};
  double clock = slices.fate == TimeSlices::Fate::dropped ? body_.now : body_.update_time;
  for (const double slice : slices) {
    clock += slice;
    if (body_.object->cell) run_slice(narrow(slice));
  }
  body_.update_time = settings_.subdivide ? clock : body_.now;
  return slices.count > 0;
}

void Walker::run_slice(float slice) {
  const bool exact = settings_.integrator == Integrator::exact;
  const bool was_airborne = !body_.has(TransientFlag::on_walkable);
  Frame walk = walk_of(body_, slice);
  if (!exact) walk.origin = (body_.walk_velocity * slice) * (was_airborne ? settings_.air_control : 1);

  const Stride stride{position(), body_.has(TransientFlag::contact), walk.origin, slice, top_speed()};
  const CorrectedStride corrected = correct_offset(correction_, stride, engine_.rules());
  walk.origin = corrected.offset;
  if (corrected.place_at) {
    events_.set(WalkerEvent::placed);
    place(*corrected.place_at);
    if (!body_.object->cell) return;
  }

  if (exact) {
    step_exactly(walk, slice);
  } else {
    step_in_first_order(walk, slice);
  }
  if (was_airborne && body_.has(TransientFlag::on_walkable)) events_.set(WalkerEvent::landed);
}

void Walker::step_exactly(const Frame& walk, float slice) {
  if (settings_.ground == GroundModel::swept) {
    update_quantum(engine_, body_, walk, slice);
    return;
  }
  const Frame target = propose_frame(body_, walk, slice, engine_.rules());
  Altitude proposed = altitude();
  if (proposed.airborne) proposed.z = target.origin.z;
  move_over_samples(target, slice,
                    [&](std::optional<float> ground) { return meet_ground(proposed, ground, steps_.down); });
}

void Walker::step_in_first_order(const Frame& walk, float slice) {
  Frame target = combine(position().frame(), walk);
  target.orientation = quat_normalize(target.orientation);
  Altitude before = altitude();
  if (settings_.subdivide) before.vz = std::clamp(before.vz, -kMaxSpeed, kMaxSpeed);
  const bool jumps = std::exchange(wants_to_jump_, false);
  const auto step = [&](std::optional<float> ground) {
    return step_first_order(before, ground, jumps, slice, steps_.down, settings_);
  };

  if (settings_.ground == GroundModel::sampled) {
    move_over_samples(target, slice, step);
  } else {
    // It is the transition that lands the mover or finds the ledge, so until then the ground is where it was.
    const Altitude after = step(before.airborne ? std::nullopt : std::optional(before.z));
    if (after.airborne) set_on_walkable(body_, false, engine_.rules());
    body_.velocity = {0, 0, after.vz};
    body_.cached_velocity = {};
    target.origin.z = after.z;
    if (frames_equal(target, position().frame())) {
      set_frame(body_, target);
    } else {
      travel(engine_, body_, target, slice);
    }
  }
  body_.velocity = {0, 0, body_.has(TransientFlag::on_walkable) ? 0 : body_.velocity.z};
}

template <class Settle>
void Walker::move_over_samples(const Frame& target, float slice, Settle settle) {
  const Position from = position();
  const Vec start = from.origin + offset_of(ground_, landblock_of(from.cell));
  const SampledMove move =
      resolve_sampled(ground_, start, from.cell, target.origin - from.origin, steps_.up, settings_);
  const Altitude after = settle(move.on_ground ? std::optional(move.position.z) : std::nullopt);
  const Vec end{move.position.x, move.position.y, after.z};
  put_on_samples({move.cell, end - offset_of(ground_, landblock_of(move.cell)), target.orientation}, after.airborne);
  body_.velocity.z = after.vz;
  body_.cached_velocity = (end - start) / slice;
}

/// To the integrator, sampled ground is always level.
void Walker::put_on_samples(const Position& target, bool airborne) {
  body_.object->cell = body_.object->position.cell = target.cell;
  set_frame(body_, target.frame());
  body_.contact_plane = airborne ? Plane{} : Plane{kUp, -target.origin.z};
  body_.transient_state.set(TransientFlag::contact, !airborne);
  set_on_walkable(body_, !airborne, engine_.rules());
}

}  // namespace samestep
