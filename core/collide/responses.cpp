#include "core/collide/responses.hpp"

namespace samestep {

Vec ground_normal(const Transition& t) {
  const Contact& contact = t.contact;
  if (contact.contact_plane_valid) return contact.contact_plane.normal;
  if (!contact.last_known_contact_plane_valid && t.rules.has(Rule::slide_without_ground)) return {};
  return contact.last_known_contact_plane.normal;
}

std::optional<Outcome> slide_along_crease(Transition& t, std::size_t sphere, Vec normal) {
  t.set_collision_normal(normal);
  const Vec crease = cross(normal, ground_normal(t));
  const float crease_sq = length_sq(crease);
  if (!(crease_sq >= kEpsilon)) return std::nullopt;

  const Vec step = t.path.step_of(sphere);
  const Vec along = (crease * dot(crease, step)) * (1 / crease_sq);
  if (length_sq(along) < kEpsilon) return Outcome::collided;  // On the square: this stops any slide below 14 mm.
  t.path.add_offset_to_check_pos(along - step);
  return Outcome::slid;
}

Outcome slide_sphere(Transition& t, std::size_t sphere, Vec& normal) {
  return traced(t, {.step = Step::slide_sphere, .index = static_cast<std::uint32_t>(sphere)}, [&] {
    Path& path = t.path;
    if (is_exactly_zero(normal)) {
      path.add_offset_to_check_pos((path.global_curr_center[sphere] - path.global_sphere[sphere].center) * 0.5F);
      return Outcome::adjusted;
    }
    if (const std::optional<Outcome> outcome = slide_along_crease(t, sphere, normal)) return *outcome;

    const Vec step = path.step_of(sphere);
    if (dot(normal, ground_normal(t)) >= 0) {
      path.add_offset_to_check_pos((-normal) * dot(normal, step));
      return Outcome::slid;
    }

    // The surface faces the ground. Quirk: ACE lets a mover that is wedged between the two go through.
    const std::optional<Vec> back = try_normalize(-step);
    normal = back.value_or(-step);
    if (back) t.set_collision_normal(normal);
    return t.rules.has(Rule::wedge_blocks) ? Outcome::collided : Outcome::ok;
  });
}

Outcome begin_landing(Transition& t, Vec normal) {
  t.path.set_collide(normal);
  t.path.walkable_allowance = kLandingZ;
  return Outcome::adjusted;
}

std::optional<float> remaining_interp(const Path& path, float given_back) {
  constexpr float kLeastInterp = -0.1F;
  const float interp = (1 - given_back) * path.walk_interp;
  if (interp >= path.walk_interp || interp < kLeastInterp) return std::nullopt;
  return interp;
}

}  // namespace samestep
