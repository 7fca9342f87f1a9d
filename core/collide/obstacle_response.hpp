/// What spheres and cylinders have in common: which response a touch calls for, and resting on top.
#pragma once

#include "core/collide/responses.hpp"

namespace samestep {

/// The kind of test that the transition's state asks of a sphere or cylinder.
enum class ObstacleTest : std::uint8_t {
  overlap,  ///< A placement, a probe or an ethereal obstacle: any touch is `collided`.
  settle,   ///< A search for ground.
  land,     ///< The second attempt of a landing.
  walk,
  clip,  ///< A mover that stops at its first hit. Its head is not tested.
  fly,
};

/// Unlike the tree dispatcher, this puts a step down before a probe, and takes `on_walkable` for contact.
[[nodiscard]] inline ObstacleTest obstacle_test(const Transition& t) {
  const Path& path = t.path;
  if (path.insert_type == InsertType::placement || path.obstruction_ethereal) return ObstacleTest::overlap;
  if (path.step_down) return ObstacleTest::settle;
  if (path.check_walkable) return ObstacleTest::overlap;
  if (path.collide) return ObstacleTest::land;
  if (t.mover.has(MoverFlag::contact) || t.mover.has(MoverFlag::on_walkable)) return ObstacleTest::walk;
  return t.mover.has(MoverFlag::path_clipped) ? ObstacleTest::clip : ObstacleTest::fly;
}

/// Runs the response of `obstacle` that the test and the touching sphere call for. Settling and landing work on the
/// foot even if only the head touches.
template <class Obstacle>
Outcome respond(const Path& path, ObstacleTest test, Obstacle& obstacle) {
  const bool foot = obstacle.touches(kFoot);
  const bool head = path.has_head() && obstacle.touches(kHead);
  if (!foot && !head) return Outcome::ok;
  switch (test) {
    case ObstacleTest::overlap: break;
    case ObstacleTest::settle: return obstacle.settle();
    case ObstacleTest::land: return obstacle.land();
    case ObstacleTest::walk: return foot ? obstacle.climb() : obstacle.slide(kHead);
    case ObstacleTest::clip: return foot ? obstacle.stop(kFoot) : Outcome::ok;
    case ObstacleTest::fly: return foot ? obstacle.first_contact() : obstacle.stop(kHead);
  }
  return Outcome::collided;
}

/// Begins a landing on a surface that faces `outward`, which may have any length.
inline Outcome land_facing(Transition& t, Vec outward) {
  const std::optional<Vec> normal = try_normalize(outward);
  return normal ? begin_landing(t, *normal) : Outcome::collided;
}

/// From the foot's candidate back to where it last stood.
[[nodiscard]] inline Vec step_back(const Path& path) {
  return (path.global_curr_center[kFoot] - path.global_sphere[kFoot].center) - path.step_block();
}

/// Moves the candidate by `offset`, on to `top`. Quirk: the top of every sphere and cylinder counts as water.
inline Outcome rest_on(Transition& t, const Plane& top, float interp, Vec offset) {
  t.contact.set_contact_plane(top, true);
  t.contact.contact_plane_cell_id = t.path.check_pos.cell;
  t.path.walk_interp = interp;
  t.path.add_offset_to_check_pos(offset);
  return Outcome::adjusted;
}

}  // namespace samestep
