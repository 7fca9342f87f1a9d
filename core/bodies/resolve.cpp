/// A body's transition: setting it up, taking its result, and answering what it hit.

#include "core/bodies/motion.hpp"

namespace samestep {
namespace {

/// One report for each spell of contact. From then on a missile is an ordinary body.
bool report_environment(Body& body) {
  if (body.colliding_with_environment) return false;
  body.colliding_with_environment = true;
  body.object->state.clear(ObjectFlag::missile);
  return body.has(ObjectFlag::report_collisions);
}

/// The other object's motion is never affected: no momentum is exchanged.
bool report_object(Body& body, ObjectState other) {
  if (other.has(ObjectFlag::is_static) || other.has(ObjectFlag::report_collisions_as_environment)) {
    return report_environment(body);
  }
  const bool felt = !other.has(ObjectFlag::ignore_collisions);
  if (felt && body.has(ObjectFlag::missile)) {
    for (const ObjectFlag flag : {ObjectFlag::missile, ObjectFlag::align_path, ObjectFlag::path_clipped}) {
      body.object->state.clear(flag);
    }
  }
  return (felt && body.has(ObjectFlag::report_collisions)) ||
         (other.has(ObjectFlag::report_collisions) && !body.has(ObjectFlag::ignore_collisions));
}

void bounce(Body& body, Vec normal) {
  if (body.has(ObjectFlag::inelastic)) {
    body.velocity = {};
    report_environment(body);
  } else if (const float approach = dot(body.velocity, normal); approach < 0) {
    body.velocity += normal * -(approach * (body.elasticity + 1));
  }
}

void keep_stationary_count(TransientState& state, int count) {
  if (count == 1 || count == 2) {
    state.set(count == 1 ? TransientFlag::stationary_fall : TransientFlag::stationary_stop);
    return;
  }
  state.clear(TransientFlag::stationary_fall);
  state.clear(TransientFlag::stationary_stop);
  state.clear(TransientFlag::stationary_stuck);
}

}  // namespace

MoverState seed_contact(Contact& contact, const Body& body) {
  MoverState state;
  if (body.has(TransientFlag::contact)) {
    const bool water = body.has(TransientFlag::water_contact);
    if (dot(body.velocity, body.contact_plane.normal) > kEpsilon) {  // It is leaving the ground.
      contact.init_last_known_contact_plane(body.contact_plane_cell_id, body.contact_plane, water);
    } else {
      contact.init_contact_plane(body.contact_plane_cell_id, body.contact_plane, water);
      state.set(MoverFlag::contact);
      state.set(MoverFlag::on_walkable, body.has(TransientFlag::on_walkable));
    }
  }
  if (body.has(TransientFlag::sliding)) contact.init_sliding_normal(body.sliding_normal);
  if (body.has(TransientFlag::stationary_fall)) contact.frames_stationary_fall = 1;
  if (body.has(TransientFlag::stationary_stop)) contact.frames_stationary_fall = 2;
  if (body.has(TransientFlag::stationary_stuck)) contact.frames_stationary_fall = 3;
  return state;
}

void keep_contact(Body& body, const Contact& contact) {
  body.contact_plane = contact.contact_plane;
  body.contact_plane_cell_id = contact.contact_plane_cell_id;
  body.sliding_normal = contact.sliding_normal;
  body.transient_state.set(TransientFlag::contact, contact.contact_plane_valid);
  body.transient_state.set(TransientFlag::water_contact, contact.contact_plane_is_water);
  body.transient_state.set(TransientFlag::sliding, contact.sliding_normal_valid);
}

bool is_on_walkable(const Contact& contact, Rules rules) {
  return contact.contact_plane_valid && !(contact.contact_plane.normal.z < floor_z(rules));
}

void init_mover(Transition& t, const Object& object, MoverState state) {
  const SetupRecord& setup = object.model->setup;
  state.set(MoverFlag::is_player, is_player(object.kind));
  state.set(MoverFlag::is_impenetrable, object.kind == ObjectKind::player_impenetrable);
  state.set(MoverFlag::is_pk, object.kind == ObjectKind::player_pk);
  state.set(MoverFlag::is_pk_lite, object.kind == ObjectKind::player_pk_lite);
  t.mover = {object.id,       object.state, state, setup.step_up * object.scale, setup.step_down * object.scale,
             object.target_id};
  t.path.init_sphere(setup.spheres, object.scale);
}

bool resolve(Transition& t, Body& body) {
  const bool found = find_valid_position(t);
  if (t.stop_velocity) set_velocity(body, {});
  return found;
}

void travel(Engine& engine, Body& body, const Frame& target, float quantum) {
  DynamicObject& object = *body.object;
  const Engine::Lease t = engine.lease();
  MoverState state = seed_contact(t->contact, body);
  state.set(MoverFlag::edge_slide, body.has(ObjectFlag::edge_slide));
  state.set(MoverFlag::path_clipped, body.has(ObjectFlag::missile));
  state.set(MoverFlag::free_rotate, (object.model->setup.flags & SetupRecord::kFreeHeading) != 0);
  init_mover(*t, object, state);
  t->path.init_path(object.cell, object.position, position_in(object.position.cell, target));
  if (resolve(*t, body) && t->path.cur_cell) {
    body.cached_velocity = get_offset(object.position, t->path.cur_pos) / quantum;
    commit(body, *t);
  } else {
    // It stays where it is and only turns. Its contact stays too, and nothing is reported.
    object.position.orientation = target.orientation;
    object.update_parts();
  }
}

void commit(Body& body, const Transition& t) {
  DynamicObject& object = *body.object;
  const Contact& contact = t.contact;
  const bool was_on_walkable = body.has(TransientFlag::on_walkable);
  object.position.cell = object.cell == t.path.cur_cell ? t.path.cur_pos.cell : *t.path.cur_cell;
  object.cell = t.path.cur_cell;
  set_frame(body, t.path.cur_pos.frame());

  keep_contact(body, contact);
  calc_acceleration(body, t.rules);  // With the old `on_walkable`: going on to a steep slope loses the spin.
  set_on_walkable(body, is_on_walkable(contact, t.rules), t.rules);
  handle_collisions(body, t, was_on_walkable);

  if (body.has(ObjectFlag::has_physics_bsp)) {
    t.scene->update_cells(object);
  } else if (!t.cell_array.empty()) {
    t.scene->register_object(object, t.cell_array);  // Every cell that the move touched, not only those it ends in.
  }
}

bool handle_collisions(Body& body, const Transition& t, bool was_on_walkable) {
  const Contact& contact = t.contact;
  const bool on_walkable = body.has(TransientFlag::on_walkable);
  bool reported = false;
  for (const ObjectId id : contact.collide_object) {
    reported = report_object(body, t.scene->find_object(id)->state) || reported;
  }
  if (body.colliding_with_environment) {
    body.colliding_with_environment = contact.collided_with_environment;
  } else if (contact.collided_with_environment || (on_walkable && !was_on_walkable)) {
    reported = report_environment(body) || reported;
  }

  const bool walked_throughout = was_on_walkable && on_walkable && !body.has(ObjectFlag::sledding);
  if (contact.frames_stationary_fall > 1) {
    body.velocity = {};
  } else if (contact.collision_normal_valid && !walked_throughout) {
    bounce(body, contact.collision_normal);
  }
  keep_stationary_count(body.transient_state, contact.frames_stationary_fall);
  return reported;
}

}  // namespace samestep
