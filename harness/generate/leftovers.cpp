#include "harness/generate/leftovers.hpp"

#include <algorithm>

namespace samestep::generate {
namespace {

bool is_on_steep_ground(const Transition& t) {
  return t.contact.contact_plane_valid && t.contact.contact_plane.normal.z < floor_z(t.rules);
}

/// Whether `edge_slide` is about to give up the polygon that the search found, rather than slide along its edge.
bool gives_up_ground(const Transition& t) {
  return t.path.walkable && t.mover.has(MoverFlag::edge_slide) &&
         (is_on_steep_ground(t) || !t.mover.has(MoverFlag::on_walkable));
}

/// The other calls depend on what happens to be near, and not on any leftover.
bool is_decision(Step step) { return step <= Step::precipice_slide || step == Step::slide_sphere; }

}  // namespace

void Leftovers::enter(const Call& call, const Transition& t) {
  const Path& path = t.path;
  // What is cleared just before a call counts for it, since it may be the reason for the call.
  if ((has_old_graze_ || has_old_ground_) && is_decision(call.step)) {
    if (call.step == Step::adjust_offset) age_ = std::min(age_ + 1, kAges - 1);
    const std::size_t footing = t.mover.has(MoverFlag::on_walkable) ? 1 : 0;
    situations_.set((((2 * age_) + footing) * kKindsOfCall) + raw(call.step));
  }
  has_old_graze_ = path.neg_poly_hit && (has_old_graze_ || call.step == Step::validate_transition);

  // A landing and a step up forget the polygon, and so does a search that succeeds: it ends in a placement.
  if (path.collide || path.step_up || path.insert_type == InsertType::placement) has_old_ground_ = false;
  if (call.step == Step::adjust_offset) found_slope_ = false;
  if (call.step == Step::step_down) found_polygon_ = false;
  if (call.step == Step::edge_slide) has_old_ground_ = gives_up_ground(t);
  if (call.step == Step::check_walkable && path.walkable && !found_polygon_) has_old_ground_ = true;
  if (has_old_ground_ && path.walkable) {
    overhangs_ = find_crossed_edge(t.walkable_polygon, path.walkable_check_pos.center, path.walkable_up).has_value();
  }
}

int Leftovers::reach() const {
  const int situations = static_cast<int>(situations_.count());
  return (overhangs_ ? 2 * situations : situations) + (met_two_grounds_ ? 1 : 0);
}

void Leftovers::leave(const Returned& result, const Transition& t) {
  if (const auto* resting = std::get_if<Resting>(&result); resting != nullptr && resting->polygon) {
    found_polygon_ = true;
    has_old_ground_ = false;
  }
  if (t.path.step_down && !t.path.step_up && t.mover.has(MoverFlag::edge_slide) &&
      t.mover.has(MoverFlag::on_walkable)) {
    found_slope_ = found_slope_ || is_on_steep_ground(t);
    met_two_grounds_ = met_two_grounds_ || (found_slope_ && t.path.walkable);
  }
  const auto* touching = std::get_if<Touching>(&result);
  if (touching != nullptr && touching->polygon && t.mover.has(MoverFlag::contact)) has_old_graze_ = false;
}

}  // namespace samestep::generate
