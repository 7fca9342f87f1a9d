#include "core/collide/cell_collision.hpp"

#include <utility>

#include "core/scene/scene.hpp"

namespace samestep {
namespace {

Outcome collide_with_room(Transition& t, const Room& room) {
  t.path.obstruction_ethereal = false;
  t.kernels->enter_room(t, room);
  const Outcome outcome = query_tree(t, *room.physics_tree, {.cell = room.id}, 1);
  if (outcome != Outcome::ok) note_environment_hit(t);
  return outcome;
}

Outcome collide_with_building(Transition& t, const Building& building) {
  t.path.building_check = true;
  const Outcome outcome = collide_with_part(t, building.shell);
  t.path.building_check = false;
  if (outcome != Outcome::ok) note_environment_hit(t);
  return outcome;
}

Outcome collide_with_land(Transition& t, const LandCell& cell) {
  const Outcome outcome = collide_with_terrain(t, cell);
  return outcome == Outcome::ok && cell.building != nullptr ? collide_with_building(t, *cell.building) : outcome;
}

/// ACE tests the object that was registered last first: moved objects before resting ones, and those before statics.
Outcome collide_with_objects(Transition& t, const Cell& cell) {
  if (t.path.insert_type == InsertType::initial_placement) return Outcome::ok;
  const std::span<const Scene::Registration> dynamic = t.scene->objects_in(cell.id);
  const std::size_t statics = cell.statics.size();
  const std::size_t count = statics + dynamic.size();
  Box surroundings;
  bool may_have_moved = true;
  for (std::size_t tested = 0; tested < count; ++tested) {
    const std::size_t i = t.rules.has(Rule::objects_first_to_last) ? tested : count - 1 - tested;
    const Object& object = i < statics ? *cell.statics[i] : *dynamic[i - statics].object;
    if (object.id == t.mover.id) continue;  // So a mover with the id 0 passes through all statics.
    if (i < statics && landblock_of(object.position.cell) == landblock_of(t.path.check_pos.cell)) {
      if (std::exchange(may_have_moved, false)) surroundings = t.kernels->surroundings(t);
      if (are_apart(surroundings, object.extent)) continue;
    }

    may_have_moved = true;
    const Outcome outcome = collide_with_object(t, object);
    if (outcome == Outcome::ok) continue;
    const bool shares_place = t.path.insert_type == InsertType::placement && object.state.has(ObjectFlag::ethereal);
    if (!shares_place || t.rules.has(Rule::ethereal_blocks_placement)) return outcome;
  }
  return Outcome::ok;
}

}  // namespace

Outcome query_tree(Transition& t, const PhysicsTree& tree, TreeId id, float scale) {
  const bool pushing_out = t.path.insert_type == InsertType::initial_placement;
  const Step step = pushing_out ? Step::placement_insert : Step::find_collisions;
  return traced(t, {.step = step, .cell = id.cell, .shape = id.shape, .scale = scale},
                [&] { return pushing_out ? tree.placement_insert(t) : tree.find_collisions(t, id, scale); });
}

Outcome collide_with_part(Transition& t, const Part& part) {
  const Shape& shape = *part.shape;
  if (!shape.tree || !t.kernels->enter_part(t, part)) return Outcome::ok;
  return query_tree(t, *shape.tree, {.shape = shape.id}, part.scale);
}

Outcome collide_with_cell(Transition& t, const Cell& cell) {
  const Outcome outcome =
      is_indoor(cell.id) ? collide_with_room(t, as_room(cell)) : collide_with_land(t, as_land(cell));
  return outcome == Outcome::ok ? collide_with_objects(t, cell) : outcome;
}

}  // namespace samestep
