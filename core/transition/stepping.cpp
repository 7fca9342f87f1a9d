/// Cutting a move into steps, bending each, and accepting it or taking it back.

#include "core/transition/steps.hpp"

namespace samestep {
namespace {

constexpr int kMaxSteps = 1000;
constexpr int kMaxStepsWhenTidy = 100'000;
constexpr int kAttemptsPerStep = 3;

struct StepPlan {
  Vec whole;
  float distance = 0;
  Vec each;
  int count = 0;
};

StepPlan calc_num_steps(const Transition& t) {
  const Vec whole = get_offset(*t.path.begin_pos, *t.path.end_pos);
  const float distance = length(whole);
  const float radii = distance / t.path.local_sphere[kFoot].radius;
  if (t.mover.has(MoverFlag::is_viewer)) {
    if (distance <= kEpsilon) return {whole, distance, {}, 0};
    // A count that saturates wraps round to a negative one, as in ACE.
    const auto count = static_cast<int>(static_cast<std::uint32_t>(to_int(std::floor(radii))) + 1);
    return {whole, distance, whole * (1 / radii), count};
  }
  if (radii > 1) {
    const int count = to_int(std::ceil(radii));
    return {whole, distance, whole * (1 / static_cast<float>(count)), count};
  }
  return {whole, distance, whole, is_exactly_zero(whole) ? 0 : 1};
}

/// Steps are equal, except that a viewer takes whole radii and then the remainder.
Vec step_number(const Transition& t, const StepPlan& plan, int i) {
  if (!t.mover.has(MoverFlag::is_viewer) || i != plan.count - 1 || !(plan.distance > kEpsilon)) return plan.each;
  const float remainder = plan.distance - (t.path.local_sphere[kFoot].radius * static_cast<float>(i));
  return (plan.whole * remainder) / plan.distance;
}

Vec along_ground(const Contact& contact, Vec step) {
  const Vec ground = contact.contact_plane.normal;
  if (contact.sliding_normal_valid) {
    const std::optional<Vec> crease = try_normalize(cross(ground, contact.sliding_normal));
    return crease ? *crease * dot(*crease, step) : Vec{};
  }
  const float away = dot(step, ground);
  return away <= 0 ? step - (ground * away) : snap_to_plane(contact.contact_plane, step);
}

/// Lifts a foot that has sunk into the contact plane.
void lift_foot(Path& path, const Contact& contact) {
  if (contact.contact_plane_cell_id == CellId::nowhere || contact.contact_plane_is_water) return;
  const auto [center, radius] = path.global_sphere[kFoot];
  const Vec shift = block_offset(path.check_pos.cell, contact.contact_plane_cell_id);
  const float height = plane_distance(contact.contact_plane, center - shift);
  if (height >= radius - kEpsilon) return;
  const float lift = (radius - height) / contact.contact_plane.normal.z;
  if (radius > std::abs(lift)) path.add_offset_to_check_pos({0, 0, lift});
}

/// Goes back to the last accepted position. Returns whether that still counts as progress: it does on good ground.
bool take_step_back(Transition& t) {
  Contact& contact = t.contact;
  bool stands = false;
  if (contact.last_known_contact_plane_valid) {
    t.stop_velocity = true;
    const float height = plane_distance(contact.last_known_contact_plane, t.path.global_curr_center[kFoot]);
    if (t.path.global_sphere[kFoot].radius + kEpsilon > std::abs(height)) {
      contact.set_contact_plane(contact.last_known_contact_plane, contact.last_known_contact_plane_is_water);
      contact.contact_plane_cell_id = contact.last_known_contact_plane_cell_id;
      stands = t.mover.has(MoverFlag::on_walkable);
    }
  }
  if (!contact.collision_normal_valid) t.set_collision_normal(kUp);
  t.revert_check_pos();
  build_cell_array(t);
  return stands;
}

/// A mover that is wedged in mid-air for a third step is given a floor.
void count_stationary_fall(Transition& t, bool progress) {
  Contact& contact = t.contact;
  if (progress) {
    contact.frames_stationary_fall = 0;
    return;
  }
  if (contact.frames_stationary_fall == 0 || contact.frames_stationary_fall == 1) {
    ++contact.frames_stationary_fall;
    return;
  }
  contact.frames_stationary_fall = 3;
  const Sphere& foot = t.path.global_sphere[kFoot];
  contact.set_contact_plane({kUp, foot.radius - foot.center.z}, false);
  contact.contact_plane_cell_id = t.path.check_pos.cell;
  if (!t.mover.has(MoverFlag::contact)) {
    t.set_collision_normal(kUp);
    contact.collided_with_environment = true;
  }
}

void carry_contact_to_next_step(Transition& t) {
  Contact& contact = t.contact;
  const bool rests = contact.contact_plane_valid;
  contact.last_known_contact_plane_valid = rests;
  if (rests) {
    contact.init_last_known_contact_plane(contact.contact_plane_cell_id, contact.contact_plane,
                                          contact.contact_plane_is_water);
  }
  t.mover.state.set(MoverFlag::contact, rests);
  t.mover.state.set(MoverFlag::on_walkable, rests && contact.contact_plane.normal.z >= floor_z(t.rules));
}

Outcome validate_transition(Transition& t, Outcome outcome) {
  return traced(t, {Step::validate_transition}, [&] {
    bool progress = false;
    if (outcome == Outcome::ok) {
      progress = !positions_equal(t.path.check_pos, t.path.cur_pos);
      t.accept_check_pos();
      t.revert_check_pos();
    } else if (outcome != Outcome::invalid) {
      progress = take_step_back(t);
    }
    // The flag is never cleared, so one hit supplies the sliding normal for all later steps.
    if (t.contact.collision_normal_valid) t.contact.set_sliding_normal(t.contact.collision_normal, t.rules);
    if (!t.mover.has(MoverFlag::is_viewer) && t.mover.has(ObjectFlag::gravity)) count_stationary_fall(t, progress);
    carry_contact_to_next_step(t);
    return outcome == Outcome::invalid ? Outcome::invalid : Outcome::ok;
  });
}

bool take_steps(Transition& t, const StepPlan& plan) {
  Path& path = t.path;
  Outcome last = Outcome::ok;
  for (int i = 0; i < plan.count; ++i) {
    path.global_offset = adjust_offset(t, step_number(t, plan, i));
    if (!t.mover.has(MoverFlag::is_viewer) && length_sq(path.global_offset) < kEpsilon * kEpsilon) {
      return i > 0 && last == Outcome::ok;  // So a move that is too short, or is aimed straight at a known wall, fails.
    }
    if (!t.mover.has(MoverFlag::free_rotate)) {
      // The spheres keep the last orientation until they are next placed afresh.
      const float done = static_cast<float>(i + 1) / static_cast<float>(plan.count);
      path.check_pos.orientation = quat_lerp(path.begin_pos->orientation, path.end_pos->orientation, done);
    }
    t.contact.sliding_normal_valid = false;
    t.contact.drop_contact();

    if (path.insert_type == InsertType::transition) {
      path.add_offset_to_check_pos(path.global_offset);
      last = validate_transition(t, transitional_insert(t, kAttemptsPerStep));
      if (t.contact.frames_stationary_fall > 0) break;
    } else {
      // Only after nested calls of `insert_as_placement` have overwritten the one saved insert type.
      last = validate_placement_transition(t, transitional_insert(t, kAttemptsPerStep));
      if (last == Outcome::ok || !path.placement_allows_sliding) break;
      path.add_offset_to_check_pos(path.global_offset);
    }
    if (t.mover.has(MoverFlag::path_clipped) && t.contact.collision_normal_valid) break;
  }
  return last == Outcome::ok;
}

}  // namespace

Vec adjust_offset(Transition& t, Vec step) {
  return traced(t, {Step::adjust_offset}, [&] {
    Contact& contact = t.contact;
    const float from_wall = dot(step, contact.sliding_normal);
    if (!(from_wall < 0)) contact.sliding_normal_valid = false;
    if (!contact.contact_plane_valid) {
      return contact.sliding_normal_valid ? step - (contact.sliding_normal * from_wall) : step;
    }
    lift_foot(t.path, contact);
    return along_ground(contact, step);
  });
}

bool find_transitional_position(Transition& t) {
  Path& path = t.path;
  if (!path.begin_cell) return false;
  const StepPlan plan = calc_num_steps(t);
  if (plan.count > (t.rules.has(Rule::tidy_transition) ? kMaxStepsWhenTidy : kMaxSteps)) return false;

  if (t.mover.has(MoverFlag::free_rotate)) path.cur_pos.orientation = quat_normalize(path.end_pos->orientation);
  t.revert_check_pos();
  if (plan.count > 0) return take_steps(t, plan);

  // A turn on the spot tests nothing.
  path.cur_pos.orientation = quat_normalize(path.end_pos->orientation);
  build_cell_array(t);
  return true;
}

}  // namespace samestep
