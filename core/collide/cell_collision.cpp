#include "core/collide/cell_collision.hpp"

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

Outcome collide_with_objects(Transition& t, const Cell& cell) {
  if (t.path.insert_type == InsertType::initial_placement) return Outcome::ok;
  const Occupants objects(cell, t.scene->objects_in(cell.id), t.rules);
  for (std::size_t turn = 0; turn < objects.size(); ++turn) {
    turn = t.kernels->next_in_reach(t, objects, turn);
    if (turn == objects.size()) break;
    const Object& object = objects[turn];
    if (object.id == t.mover.id) continue;  // So a mover with the id 0 passes through all statics.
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
