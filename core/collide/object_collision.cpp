/// Whether an object stands in the mover's way, and what is noted when it does.

#include "core/collide/cell_collision.hpp"
#include "core/collide/obstacles.hpp"

namespace samestep {
namespace {

bool is_players_id(ObjectId id) { return raw(id) >= 0x50000001 && raw(id) <= 0x5FFFFFFF; }

bool players_pass(const Mover& mover, const Object& object) {
  if (!is_player(object.kind) || !mover.has(MoverFlag::is_player)) return false;
  const bool blocks = mover.has(MoverFlag::is_impenetrable) || object.kind == ObjectKind::player_impenetrable ||
                      (mover.has(MoverFlag::is_pk) && object.kind == ObjectKind::player_pk) ||
                      (mover.has(MoverFlag::is_pk_lite) && object.kind == ObjectKind::player_pk_lite);
  return !blocks;
}

bool missile_passes(const Mover& mover, const Object& object, Rules rules) {
  if (object.state.has(ObjectFlag::missile)) {
    const bool aimed_here = object.target_id == ObjectId::none || object.target_id == mover.id;
    return rules.has(Rule::missiles_never_block) || !is_players_id(mover.id) || !aimed_here;
  }
  if (!mover.has(ObjectFlag::missile) || object.id == mover.target_id) return false;
  return object.state.has(ObjectFlag::ethereal) || (is_creature(object.kind) && mover.target_id != ObjectId::none);
}

bool counts_as_creature(const Object& object) {
  return is_creature(object.kind) || object.state.has(ObjectFlag::missile);
}

/// Tests members 0, 1, ... until one is not `ok`.
template <class Test>
Outcome first_hit(std::size_t count, Test test) {
  Outcome outcome = Outcome::ok;
  for (std::uint32_t i = 0; outcome == Outcome::ok && i < count; ++i) outcome = test(i);
  return outcome;
}

/// Exactly one kind of geometry is used: a door with a tree and a cylinder blocks by its tree alone.
Outcome collide_with_geometry(Transition& t, const Object& object) {
  if (object.state.has(ObjectFlag::has_physics_bsp)) {
    return first_hit(object.parts.size(), [&](std::uint32_t i) { return collide_with_part(t, object.parts[i]); });
  }
  const SetupRecord& setup = object.model->setup;
  if (!setup.cylinders.empty()) {
    return first_hit(setup.cylinders.size(), [&](std::uint32_t i) {
      return traced(t, {.step = Step::collide_with_cylinder, .object = &object, .index = i},
                    [&] { return collide_with_cylinder(t, setup.cylinders[i], object.position, object.scale); });
    });
  }
  return first_hit(setup.spheres.size(), [&](std::uint32_t i) {
    return traced(t, {.step = Step::collide_with_sphere, .object = &object, .index = i}, [&] {
      return collide_with_sphere(t, setup.spheres[i], object.position, object.scale, counts_as_creature(object));
    });
  });
}

/// A hit that does not block is still noted, and whatever its test did to the path stays.
Outcome report_hit(Transition& t, const Object& object, Outcome outcome, bool soft) {
  if (object.state.has(ObjectFlag::is_static)) {
    note_environment_hit(t);
    return outcome;
  }
  if (soft || (counts_as_creature(object) && t.mover.has(MoverFlag::ignore_creatures))) {
    t.contact.collision_normal_valid = false;
    outcome = Outcome::ok;
  }
  t.contact.add_object(object.id, outcome);
  return outcome;
}

}  // namespace

Outcome collide_with_object(Transition& t, const Object& object) {
  return traced(t, {.step = Step::collide_with_object, .object = &object}, [&] {
    const bool ethereal = object.state.has(ObjectFlag::ethereal);
    if (ethereal && object.state.has(ObjectFlag::ignore_collisions)) return Outcome::ok;
    if (t.mover.has(MoverFlag::is_viewer) && is_creature(object.kind)) return Outcome::ok;
    const bool soft = ethereal || (!object.state.has(ObjectFlag::is_static) && t.mover.has(ObjectFlag::ethereal));
    if (soft && t.path.step_down) return Outcome::ok;

    t.path.obstruction_ethereal = soft;
    const bool passes = players_pass(t.mover, object) || missile_passes(t.mover, object, t.rules);
    Outcome outcome = passes ? Outcome::ok : collide_with_geometry(t, object);
    if (outcome != Outcome::ok && !t.path.step_down) outcome = report_hit(t, object, outcome, soft);
    t.path.obstruction_ethereal = false;
    return outcome;
  });
}

}  // namespace samestep
