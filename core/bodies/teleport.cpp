/// Putting a body somewhere without travelling there.

#include "core/bodies/motion.hpp"
#include "core/cells/cell_search.hpp"

namespace samestep {
namespace {

enum class Arrival : std::uint8_t { teleport, entering_world };

void put_untested(Body& body, const Position& position) {
  const Position adjusted = is_indoor(position.cell) ? position : adjust_to_outside(position);
  body.object->position.cell = adjusted.cell;
  set_frame(body, adjusted.frame());
}

/// Whether a placement that may not slide ended where it was asked to. Quirk: the distances keep their signs.
bool stayed_put(const Position& found, const AdjustedPosition& start) {
  constexpr float kTolerance = 0.05F;
  const Vec moved = found.origin - start.position.origin;
  return found.cell == start.cell->id && moved.x < kTolerance && moved.y < kTolerance;
}

PlacementError place(Engine& engine, Body& body, const Position& position, bool slide, Arrival arrival) {
  DynamicObject& object = *body.object;
  const Engine::Lease t = engine.lease();
  init_mover(*t, object, {});
  if (!object.cell) {
    body.update_time = body.now;
    activate(body);
  }

  const AdjustedPosition start =
      adjust_position(engine.scene(), position, t->path.local_sphere[kFoot].center, t->rules);
  if (arrival == Arrival::entering_world) object.position = start.position;  // It stays even if the placement fails.
  if (start.cell == nullptr) {  // The body is lost, which ACE calls success.
    object.cell.reset();
    engine.scene().unregister_object(object);
    put_untested(body, start.position);
    body.transient_state.clear(TransientFlag::active);
    return PlacementError::ok;
  }

  t->path.init_path(start.cell->id, std::nullopt, start.position);
  t->path.placement_allows_sliding = slide;
  if (!resolve(*t, body) || !(slide || stayed_put(t->path.cur_pos, start))) {
    return handle_collisions(body, *t, false) ? PlacementError::collided : PlacementError::no_valid_position;
  }
  if (arrival == Arrival::entering_world && landblock_of(t->path.cur_pos.cell) != landblock_of(start.position.cell)) {
    return PlacementError::no_valid_position;
  }
  commit(body, *t);
  return PlacementError::ok;
}

}  // namespace

PlacementError set_position(Engine& engine, Body& body, const Position& position, bool slide) {
  return place(engine, body, position, slide, Arrival::teleport);
}

bool enter_world(Engine& engine, Body& body, const Position& position) {
  put_untested(body, position);
  body.update_time = body.now;
  const bool slide = body.object->target_id == ObjectId::none;
  if (place(engine, body, Position{body.object->position}, slide, Arrival::entering_world) != PlacementError::ok)
    return false;
  if (!body.has(ObjectFlag::is_static)) body.transient_state.set(TransientFlag::active);
  return true;
}

}  // namespace samestep
