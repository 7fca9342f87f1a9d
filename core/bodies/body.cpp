#include "core/bodies/body.hpp"

#include "core/bodies/motion.hpp"
#include "core/bodies/time_slices.hpp"
#include "core/collide/cell_collision.hpp"
#include "core/math/angles.hpp"

namespace samestep {
namespace {

/// -0 equals +0, and a NaN equals a NaN.
bool is_same_velocity(Vec a, Vec b) {
  const auto same = [](float x, float y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  return same(a.x, b.x) && same(a.y, b.y) && same(a.z, b.z);
}

/// Whether `other`, where it stands, overlaps `object`.
bool check_collisions(Engine& engine, const DynamicObject& other, const Object& object) {
  const Engine::Lease t = engine.lease();
  init_mover(*t, other, {});
  if (other.model->setup.spheres.empty()) t->path.init_sphere({&kDummySphere, 1}, other.scale);
  t->path.init_path(other.cell, std::nullopt, other.position);
  t->revert_check_pos();
  return collide_with_object(*t, object) != Outcome::ok;
}

bool is_occupied(Engine& engine, const DynamicObject& object) {
  for (const CellId cell : object.cells) {
    for (const Registration& entry : engine.scene().objects_in(cell)) {
      if (entry.object == &object || entry.object->state.has(ObjectFlag::is_static)) continue;
      if (check_collisions(engine, static_cast<const DynamicObject&>(*entry.object), object)) return true;
    }
  }
  return false;
}

/// An ethereal body that is to become solid, such as a closing door, waits until nobody is inside it.
void try_to_solidify(Engine& engine, Body& body) {
  body.object->state.clear(ObjectFlag::ethereal);
  const bool occupied = is_occupied(engine, *body.object);
  body.object->state.set(ObjectFlag::ethereal, occupied);
  body.transient_state.set(TransientFlag::check_ethereal, occupied);
}

Quat facing_the_way(const Body& body, const Frame& target) {
  if (body.has(ObjectFlag::align_path)) {
    return set_vector_heading(target.orientation, normalize(target.origin - body.object->position.origin));
  }
  if (body.has(ObjectFlag::sledding) && !is_exactly_zero(body.velocity)) {
    return set_vector_heading(target.orientation, normalize(body.velocity));
  }
  return target.orientation;
}

/// The walk of a driven creature becomes its velocity. One that stood still keeps the velocity it has.
void leave_ground(Body& body) {
  if (!body.launch_velocity || !is_creature(body.object->kind) || !body.has(ObjectFlag::gravity)) return;
  const Quat orientation = body.object->position.orientation;
  const Vec local = is_zero(*body.launch_velocity) ? unrotate(body.velocity, orientation) : *body.launch_velocity;
  set_velocity(body, rotate(local, orientation));
}

}  // namespace

void come_to_rest(Body& body) {
  if (body.has(TransientFlag::on_walkable) && !body.launch_velocity) body.transient_state.clear(TransientFlag::active);
}

void update_quantum(Engine& engine, Body& body, const Frame& walk, float quantum) {
  const DynamicObject& object = *body.object;
  if (body.has(TransientFlag::check_ethereal)) try_to_solidify(engine, body);

  const Frame target = propose_frame(body, walk, quantum, engine.rules());
  body.cached_velocity = {};
  if (object.model->setup.spheres.empty()) {  // It only turns.
    come_to_rest(body);
    set_frame(body, {object.position.origin, target.orientation});
  } else if (frames_equal(target, object.position.frame())) {  // A tiny move and any turn are taken without a test.
    set_frame(body, target);
  } else {
    travel(engine, body, {target.origin, facing_the_way(body, target)}, quantum);
  }
}

void activate(Body& body) {
  if (body.has(ObjectFlag::is_static)) return;
  if (!body.has(TransientFlag::active)) body.update_time = body.now;
  body.transient_state.set(TransientFlag::active);
}

void set_velocity(Body& body, Vec velocity) {
  if (!is_same_velocity(velocity, body.velocity)) {
    body.velocity = length(velocity) > kMaxSpeed ? normalize(velocity) * kMaxSpeed : velocity;
  }
  activate(body);
}

void calc_acceleration(Body& body, Rules rules) {
  const bool slides_on = body.has(ObjectFlag::sledding) && rules.has(Rule::sleds_keep_gravity);
  if (body.has(TransientFlag::contact) && body.has(TransientFlag::on_walkable) && !slides_on) {
    body.acceleration = body.omega = {};
  } else {
    body.acceleration = body.has(ObjectFlag::gravity) ? Vec{0, 0, kGravity} : Vec{};
  }
}

void set_on_walkable(Body& body, bool on_walkable, Rules rules) {
  if (body.has(TransientFlag::on_walkable) && !on_walkable) leave_ground(body);
  body.transient_state.set(TransientFlag::on_walkable, on_walkable);
  calc_acceleration(body, rules);
}

void jump(Body& body, Vec local_velocity, Rules rules) {
  set_on_walkable(body, false, rules);
  set_velocity(body, rotate(local_velocity, body.object->position.orientation));
}

void set_frame(Body& body, Frame frame) {
  if (is_valid(frame.origin) && !quat_is_valid(frame.orientation)) frame.orientation = {0, 0, 0, 0};
  body.object->position = position_in(body.object->position.cell, frame);
  body.object->update_parts();
}

void face(Body& body, float degrees) {
  const Position& position = body.object->position;
  set_frame(body, {position.origin, set_heading(position.orientation, degrees)});
}

bool update_object(Engine& engine, Body& body, double now) {
  body.now = now;
  if (!body.object->cell || body.has(ObjectFlag::frozen)) {
    body.transient_state.clear(TransientFlag::active);
    return false;
  }
  const TimeSlices slices = subdivide_time(now - body.update_time, engine.rules());
  if (slices.fate != TimeSlices::Fate::simulated) {
    if (slices.fate == TimeSlices::Fate::dropped) body.update_time = now;
    return false;
  }
  double clock = body.update_time;
  for (const double quantum : slices) {
    clock += quantum;
    if (body.has(TransientFlag::active)) update_quantum(engine, body, walk_of(body, narrow(quantum)), narrow(quantum));
  }
  body.update_time = clock;  // Whatever `activate` wrote meanwhile.
  return true;
}

}  // namespace samestep
