/// What a walker does at the brink of a drop, or of ground that is too steep.

#include "core/collide/responses.hpp"
#include "core/transition/steps.hpp"

namespace samestep {
namespace {

void go_back(Transition& t) {
  t.restore_check_pos();
  t.contact.drop_contact();
}

/// Slides along the line where the steep ground meets the last known plane.
Outcome cliff_slide(Transition& t) {
  return traced(t, {Step::cliff_slide}, [&] {
    const Vec brink = cross(t.contact.contact_plane.normal, t.contact.last_known_contact_plane.normal);
    const std::optional<Vec> across = try_normalize({0 - brink.y, brink.x, 0});
    if (!across) return Outcome::ok;
    const float crossed = dot(*across, t.path.step_of(kFoot));
    const bool is_against = crossed <= 0;
    // Quirk: the first of these offsets has the wrong sign.
    t.path.add_offset_to_check_pos(*across * (is_against ? crossed : -crossed));
    t.set_collision_normal(is_against ? *across : -*across);
    return Outcome::adjusted;
  });
}

/// Slides along the edge of the ground polygon that the foot has passed.
Outcome precipice_slide(Transition& t) {
  return traced(t, {Step::precipice_slide}, [&] {
    Path& path = t.path;
    const std::optional<Vec> edge =
        find_crossed_edge(t.walkable_polygon, path.walkable_check_pos.center, path.walkable_up);
    path.walkable.reset();
    if (!edge) return Outcome::collided;
    path.step_up = false;
    const Vec normal = rotate(*edge, path.walkable_pos->orientation);
    return slide_along(t, kFoot, dot(normal, path.step_of(kFoot)) > 0 ? -normal : normal);
  });
}

EdgeSlide done_if_collided(Outcome outcome) { return {outcome == Outcome::collided, outcome}; }

// Quirk: in the next two, ACE slides first and goes back afterwards, which undoes all of the slide but its normal.

EdgeSlide at_steep_ground(Transition& t) {
  const bool moves = t.rules.has(Rule::edge_slide_moves);
  t.path.walkable.reset();
  if (moves) t.restore_check_pos();
  const Outcome outcome = cliff_slide(t);
  if (!moves) t.restore_check_pos();
  t.contact.drop_contact();
  return {false, outcome};
}

EdgeSlide hanging_on_edge(Transition& t) {
  const bool moves = t.rules.has(Rule::edge_slide_moves);
  if (moves) go_back(t);
  const Outcome outcome = precipice_slide(t);
  if (!moves) go_back(t);
  return done_if_collided(outcome);
}

/// Nothing is below, so look for the polygon that the mover came from.
EdgeSlide over_the_void(Transition& t, GroundSearch search) {
  Path& path = t.path;
  path.add_offset_to_check_pos(path.global_curr_center[kFoot] - path.global_sphere[kFoot].center);
  step_down(t, search);
  go_back(t);
  if (!path.walkable) return {true, Outcome::collided};
  path.cache_local_space_sphere(*path.walkable_pos, path.walkable_scale);
  path.walkable_check_pos = path.local_space_sphere[kFoot];
  return done_if_collided(precipice_slide(t));
}

}  // namespace

EdgeSlide edge_slide(Transition& t, GroundSearch search) {
  return traced(t, {Step::edge_slide}, [&] {
    const Contact& contact = t.contact;
    if (t.mover.has(MoverFlag::on_walkable) && t.mover.has(MoverFlag::edge_slide)) {
      if (contact.contact_plane_valid && contact.contact_plane.normal.z < search.least_z) return at_steep_ground(t);
      if (t.path.walkable) return hanging_on_edge(t);
      if (!contact.contact_plane_valid) return over_the_void(t, search);
    }
    // It walks off.
    t.path.walkable.reset();
    go_back(t);
    return EdgeSlide{true, Outcome::ok};
  });
}

}  // namespace samestep
