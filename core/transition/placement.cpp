/// Finding room for a mover that arrives without travelling.

#include <algorithm>
#include <numbers>

#include "core/math/angles.hpp"
#include "core/transition/steps.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

constexpr int kAttempts = 3;

Outcome insert_in_place(Transition& t) {
  const std::optional<CellId> cell = t.path.check_cell;
  const Outcome outcome = insert_into_cell(t, cell, kAttempts);
  return outcome == Outcome::ok ? check_other_cells(t, cell) : outcome;
}

bool accept_if_free(Transition& t, Outcome outcome) {
  if (!t.path.check_cell || outcome != Outcome::ok) return false;
  t.accept_check_pos();
  return true;
}

/// Lets rooms and buildings push the spheres out of their solids, with a second round if the first moved them.
bool push_out_of_solids(Transition& t) {
  Outcome outcome = insert_in_place(t);
  if (t.path.check_cell && (outcome == Outcome::adjusted || outcome == Outcome::slid)) outcome = insert_in_place(t);
  return accept_if_free(t, outcome);
}

/// Quirk: ACE meant to forget all of a refused try, but forgets only the list of objects.
void forget_refused_try(Transition& t) {
  Contact& contact = t.contact;
  if (!t.rules.has(Rule::placement_forgets)) {
    if (t.mover.target_id == ObjectId::none) contact.collide_object.clear();
    return;
  }
  contact.contact_plane_valid = contact.last_known_contact_plane_valid = false;
  contact.sliding_normal_valid = contact.collision_normal_valid = contact.collided_with_environment = false;
  contact.collide_object.clear();
  contact.last_collided_object.reset();
  contact.num_collide_object = contact.frames_stationary_fall = 0;
  contact.contact_plane_cell_id = CellId::nowhere;
}

bool candidate_fits(Transition& t) {
  t.contact.sliding_normal_valid = false;
  t.contact.drop_contact();
  return validate_placement_transition(t, transitional_insert(t, kAttempts)) == Outcome::ok;
}

/// Tries `count` places on a circle, clockwise from north. A contact plane left by one try bends the next.
bool try_ring(Transition& t, float distance, int count) {
  Path& path = t.path;
  const float turn = 360 / static_cast<float>(count);
  Quat heading;
  for (int i = 0; i < count; ++i) {
    t.revert_check_pos();
    heading = set_heading(heading, turn * static_cast<float>(i));
    path.global_offset = adjust_offset(t, get_vector_heading(heading) * distance);
    if (!(length(path.global_offset) >= kEpsilon)) continue;
    path.add_offset_to_check_pos(path.global_offset);
    if (candidate_fits(t)) return true;
  }
  return false;
}

/// Searches outwards in rings. It tests end points only, so it can put the mover on the far side of a wall.
bool search_for_room(Transition& t) {
  constexpr float kSmallRadius = 0.125F;
  constexpr float kLeastSpacing = 0.48F;  // Of the rings, for all but small movers.

  t.revert_check_pos();
  if (candidate_fits(t)) return true;
  if (!t.path.placement_allows_sliding) return false;

  const float foot_radius = t.path.local_sphere[kFoot].radius;
  const bool small = foot_radius < kSmallRadius;
  const float radius = small ? foot_radius : std::max(foot_radius, kLeastSpacing);
  const float reach = small ? 2 : 4;
  const float radii = small ? (4 / radius) * 0.5F : 4 / radius;
  if (radii <= 1) return false;

  const int rings = to_int(std::ceil(radii));
  const float gap = reach / static_cast<float>(rings);
  const float arc = narrow((std::numbers::pi * widen(gap)) / widen(radius));
  float distance = 0;
  float arcs = 0;
  float tries = 0;
  for (int ring = 0; ring < rings; ++ring) {
    distance += gap;
    arcs += arc;
    const float count = std::ceil(arcs) * 2;
    tries += count;
    if (tries > kMaxPlacementTries) {
      throw Refusal("no room for a mover this small was found in " + std::to_string(kMaxPlacementTries) +
                    " tries, which is the limit of the search");
    }
    if (try_ring(t, distance, to_int(count))) return true;
  }
  return false;
}

void settle_on_ground(Transition& t) {
  Path& path = t.path;
  GroundSearch search{t.mover.step_down_height, kLandingZ};
  path.walkable_allowance = search.least_z;
  path.save_check_pos();
  path.backup = path.insert_type;
  path.insert_type = InsertType::transition;
  if (!seek_ground(t, search)) {
    t.restore_check_pos();
    t.contact.drop_contact();
  }
  path.insert_type = path.backup;
  path.walkable.reset();
}

}  // namespace

Outcome validate_placement_transition(Transition& t, Outcome outcome) {
  if (!t.path.check_cell) return Outcome::collided;
  if (outcome == Outcome::ok) {
    t.accept_check_pos();
  } else if (outcome != Outcome::invalid && t.path.placement_allows_sliding) {
    forget_refused_try(t);
  }
  return outcome;
}

bool find_placement_position(Transition& t) {
  t.revert_check_pos();
  t.path.insert_type = InsertType::initial_placement;
  if (!push_out_of_solids(t)) return false;
  t.path.insert_type = InsertType::placement;
  if (!search_for_room(t)) return false;
  if (t.mover.follows_ground()) settle_on_ground(t);
  return accept_if_free(t, Outcome::ok);
}

}  // namespace samestep
