#include "core/collide/obstacle_response.hpp"
#include "core/collide/obstacles.hpp"

namespace samestep {
namespace {

/// A sphere in the coordinates of the candidate's landblock. The foot's radius serves for the head too.
class SphereObstacle {
 public:
  SphereObstacle(Transition& t, const Sphere& sphere)
      : t_(t),
        path_(t.path),
        sphere_(sphere),
        reach_((path_.global_sphere[kFoot].radius + sphere.radius) - kEpsilon),
        wide_(reach_ + kEpsilon) {}

  [[nodiscard]] bool touches(std::size_t k) const { return length_sq(now(k)) <= reach_ * reach_; }

  /// If only a head that is not above the foot touches, the root can be NaN, which then reaches the position.
  Outcome settle() {
    const float drop = path_.step_down_amt * path_.walk_interp;
    if (std::abs(drop) < kEpsilon) return Outcome::collided;
    const Vec foot = now(kFoot);
    const double top = std::sqrt(widen((wide_ * wide_) - dot_xy(foot, foot)));
    const float given_back = narrow(top - widen(foot.z)) / drop;
    const std::optional<float> interp = remaining_interp(path_, given_back);
    if (!interp) return Outcome::collided;

    const float rise = drop * given_back;
    const Vec normal = Vec{foot.x, foot.y, foot.z + rise} * (1 / wide_);
    if (normal.z <= path_.walkable_allowance) return Outcome::ok;
    return rest_on(t_, plane_through((normal * sphere_.radius) + sphere_.center, normal), *interp, {0, 0, rise});
  }

  /// Quirks: the root is compared with 1 before it is divided, and the plane goes through a point from before the
  /// offset.
  Outcome land() {
    const Vec back = step_back(path_);
    const float back_sq = length_sq(back);
    if (back_sq < kEpsilon) return Outcome::collided;
    const Vec foot = now(kFoot);
    const float b = -dot(back, foot);
    double root = std::sqrt(widen((b * b) - ((length_sq(foot) - (wide_ * wide_)) * back_sq))) + widen(b);
    if (root > 1) root = widen(b * 2) - root;
    const float given_back = narrow(root) / back_sq;
    const std::optional<float> interp = remaining_interp(path_, given_back);
    if (!interp) return Outcome::collided;

    const Vec offset = back * given_back;
    const Vec normal = (foot + offset) / wide_;
    if (!(normal.z > path_.walkable_allowance)) return Outcome::ok;  // A miss ends here, as NaN.
    const auto [center, radius] = path_.global_sphere[kFoot];
    return rest_on(t_, plane_through(center - (normal * radius), normal), *interp, offset);
  }

  Outcome climb() {
    const Vec foot = now(kFoot);
    if (!(t_.mover.step_up_height < wide_ - foot.z)) return step_up_or_slide(t_, was(kFoot));

    const std::optional<Vec> normal = try_normalize(was(kFoot));
    if (!normal) return Outcome::collided;
    if (const std::optional<Outcome> outcome = slide_along_crease(t_, kFoot, *normal)) return *outcome;
    if (dot(ground_normal(t_), foot) < 0) return Outcome::collided;
    path_.add_offset_to_check_pos((-*normal) * dot(*normal, path_.step_of(kFoot)));
    return Outcome::slid;
  }

  Outcome slide(std::size_t k) {
    const std::optional<Vec> normal = try_normalize(was(k));
    return normal ? slide_along(t_, k, *normal) : Outcome::collided;
  }

  Outcome first_contact() { return land_facing(t_, was(kFoot)); }

  Outcome stop(std::size_t k) {
    if (t_.mover.has(MoverFlag::perfect_clip)) return advance_to_impact(k);
    if (const std::optional<Vec> normal = try_normalize(was(k))) t_.set_collision_normal(*normal);
    return Outcome::collided;
  }

 private:
  /// From the obstacle's centre to where a sphere of the mover wants to be, and to where it last stood.
  [[nodiscard]] Vec now(std::size_t k) const { return path_.global_sphere[k].center - sphere_.center; }
  [[nodiscard]] Vec was(std::size_t k) const { return path_.global_curr_center[k] - sphere_.center; }

  /// Quirk: ACE offsets the candidate by its place on the obstacle, instead of by the unused part of the step.
  Outcome advance_to_impact(std::size_t k) {
    const Vec step = path_.step_of(k);
    const double time = sphere_collision_time(step, was(k), wide_, t_.rules);
    if (time < widen(kEpsilon) || time > 1) return Outcome::collided;
    const Vec unused = (step * narrow(time)) - step;
    const Vec impact = (unused + path_.global_sphere[k].center) - sphere_.center;
    const bool corrected = t_.rules.has(Rule::obstacle_clip_slips);
    t_.set_collision_normal(impact * (1 / (corrected ? wide_ : reach_)));
    path_.add_offset_to_check_pos(corrected ? unused : impact);
    return Outcome::adjusted;
  }

  Transition& t_;
  Path& path_;
  Sphere sphere_;
  float reach_;  ///< The distance between centres at which the two touch.
  float wide_;   ///< The sum of the radii, but for rounding.
};

}  // namespace

double sphere_collision_time(Vec move, Vec from, float reach, Rules rules) {
  const float a = length_sq(move);
  const float c = length_sq(from) - (reach * reach);
  if (a < kEpsilon || c < kEpsilon) return -1;
  const float b = -dot(from, move);
  const float discriminant = (b * b) - (c * a);
  if (discriminant < 0) return -1;
  const double spread = std::sqrt(widen(discriminant));
  const double root = widen(b) - spread < 0 ? spread + widen(b) : widen(b) - spread;
  return (rules.has(Rule::obstacle_clip_slips) ? root : -root) / widen(a);
}

Outcome collide_with_sphere(Transition& t, const Sphere& sphere, const Position& owner, float scale, bool is_creature) {
  const ObstacleTest test = obstacle_test(t);
  const Vec center = t.kernels->place_point(t.path.check_pos, owner, sphere.center * scale);
  if (is_creature && (test == ObstacleTest::settle || test == ObstacleTest::land)) return Outcome::ok;
  SphereObstacle obstacle(t, {center, sphere.radius * scale});
  // Quirk: a mover without a head lands without touching, and can be stopped by a sphere that is nowhere near.
  if (test == ObstacleTest::land && !t.path.has_head() && !t.rules.has(Rule::obstacle_contact_slips)) {
    return obstacle.land();
  }
  return respond(t.path, test, obstacle);
}

}  // namespace samestep
