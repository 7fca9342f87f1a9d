/// Finding ground: stepping up, stepping down and landing.

#include "core/collide/responses.hpp"
#include "core/transition/steps.hpp"

namespace samestep {
namespace {

/// How high a mover on a steep slope steps, up or down.
constexpr float kAirStep = 0.04F;
constexpr int kAttemptsPerStepDown = 5;

GroundSearch search_from_footing(const Transition& t, float height_on_floor) {
  if (t.mover.has(MoverFlag::on_walkable)) return {height_on_floor, floor_z(t.rules)};
  return {kAirStep, kLandingZ};
}

/// A lone sphere is dropped by half its radius, if the whole height would be more than its diameter.
float drop_height(const Path& path, float height) {
  const float radius = path.global_sphere[kFoot].radius;
  return !path.has_head() && height > radius * 2 ? radius * 0.5F : height;
}

/// Whether anything to stand on lies below the candidate.
bool probe_below(Transition& t, float least_z) {
  Path& path = t.path;
  const Position position = path.check_pos;
  const std::optional<CellId> cell = path.check_cell;
  // Quirk: this overwrites what the caller saved, who then goes back to the lowered position.
  if (!t.rules.has(Rule::own_walkable_backup)) path.save_check_pos();
  path.walkable_allowance = least_z;
  path.check_walkable = true;

  float height = drop_height(path, t.mover.step_down_height);
  if (height > path.global_sphere[kFoot].radius * 2) height *= 0.5F;
  path.add_offset_to_check_pos({0, 0, -height});
  const bool hit = transitional_insert(t, 1) != Outcome::ok;

  path.check_walkable = false;
  if (t.rules.has(Rule::own_walkable_backup)) {
    t.set_check_pos(position, cell);
  } else {
    t.restore_check_pos();
  }
  return hit;
}

/// Whether the mover is well supported, rather than hanging on an edge by the rim of its foot.
bool check_walkable(Transition& t, float least_z) {
  return traced(t, {Step::check_walkable}, [&] {
    Path& path = t.path;
    if (!t.mover.has(MoverFlag::on_walkable) || !path.walkable) return true;  // Terrain has no edge to hang on.
    const Sphere inner{path.walkable_check_pos.center, path.walkable_check_pos.radius * 0.5F};
    if (t.rules.has(Rule::support_at_corners)) path.walkable_check_pos = inner;
    return check_walkable(t.walkable_polygon, inner, path.walkable_up, Support::full_radius, t.rules) ||
           probe_below(t, least_z);
  });
}

}  // namespace

bool step_down(Transition& t, GroundSearch search) {
  return traced(t, {Step::step_down}, [&] {
    Path& path = t.path;
    path.neg_poly_hit = false;
    path.step_down = true;
    path.step_down_amt = search.height;
    path.walk_interp = 1;
    if (!path.step_up) {
      path.check_pos.origin.z -= search.height;
      path.shift_spheres({0, 0, -search.height});
    }
    const Outcome outcome = transitional_insert(t, kAttemptsPerStepDown);
    path.step_down = false;

    const bool found =
        outcome == Outcome::ok && t.contact.contact_plane_valid && t.contact.contact_plane.normal.z >= search.least_z;
    if (!found) return false;
    if (t.mover.has(MoverFlag::edge_slide) && !path.step_up && !check_walkable(t, search.least_z)) return false;
    return insert_as_placement(t, 1) == Outcome::ok;
  });
}

bool seek_ground(Transition& t, GroundSearch& search) {
  search.height = drop_height(t.path, search.height);
  if (t.path.global_sphere[kFoot].radius * 2 >= search.height) return step_down(t, search);
  search.height *= 0.5F;
  if (step_down(t, search)) return true;
  return step_down(t, search);  // The second half carries on from where the first left the candidate.
}

EdgeSlide regain_ground(Transition& t) {
  GroundSearch search = search_from_footing(t, t.mover.step_down_height);
  if (t.rules.has(Rule::air_step_full)) search.height = t.mover.step_down_height;
  t.path.walkable_allowance = search.least_z;
  t.path.save_check_pos();
  if (!seek_ground(t, search)) return edge_slide(t, search);
  t.path.walkable.reset();
  return {true, Outcome::ok};
}

bool step_up(Transition& t, Vec normal) {
  return traced(t, {Step::step_up}, [&] {
    Path& path = t.path;
    const GroundSearch search = search_from_footing(t, t.mover.step_up_height);
    t.contact.drop_contact();
    path.step_up = true;
    path.step_up_normal = normal;
    path.walkable_allowance = search.least_z;
    path.save_check_pos();

    const bool found = step_down(t, search);
    path.step_up = false;
    path.walkable.reset();
    if (!found) t.restore_check_pos();
    return found;
  });
}

Outcome step_up_or_slide(Transition& t, Vec normal) {
  if (step_up(t, normal)) return Outcome::ok;
  t.contact.drop_contact();  // So the slide keeps to the last known plane.
  return slide_sphere(t, kFoot, t.path.step_up_normal);
}

Outcome resolve_landing(Transition& t, int attempts) {
  Contact& contact = t.contact;
  t.path.collide = false;
  const bool holds =
      contact.contact_plane_valid && check_walkable(t, kLandingZ) && insert_as_placement(t, attempts) == Outcome::ok;
  t.path.walkable.reset();
  if (holds) return Outcome::ok;

  t.restore_check_pos();
  contact.drop_contact();
  if (contact.last_known_contact_plane_valid) {
    contact.last_known_contact_plane_valid = false;
    t.stop_velocity = true;
  } else {
    t.set_collision_normal(t.path.step_up_normal);
  }
  return Outcome::collided;
}

}  // namespace samestep
