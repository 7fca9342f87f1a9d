#include "core/collide/obstacle_response.hpp"
#include "core/collide/obstacles.hpp"

namespace samestep {
namespace {

constexpr Vec kDown{0, 0, -1};

/// The face of a cylinder through which a sphere came.
struct Entry {
  Vec normal;            ///< Not normalized.
  bool certain = false;  ///< False when it could have been either the side or an end.
};

struct Hit {
  float time = 0;
  Vec normal;
};

/// A straight move, seen from above, against a circle.
class SideCrossing {
 public:
  SideCrossing(Vec from, Vec move, float radius)
      : a_(length_sq_xy(move)),
        b_(-dot_xy(move, from)),
        discriminant_(widen(b_ * b_) - ((length_sq_xy(from) - widen(radius * radius)) * a_)) {}

  [[nodiscard]] bool is_still() const { return a_ < widen(kEpsilon); }
  [[nodiscard]] bool misses() const { return discriminant_ < 0; }
  [[nodiscard]] bool crosses() const { return discriminant_ >= 0 && a_ > widen(kEpsilon); }

  [[nodiscard]] float time() const {
    const float spread = narrow(std::sqrt(discriminant_));
    return narrow(widen(b_ - spread < 0 ? spread + b_ : b_ - spread) / a_);
  }

 private:
  double a_;
  float b_;
  double discriminant_;
};

/// A cylinder in the coordinates of the candidate's landblock. The foot's radius serves for the head too.
class CylinderObstacle {
 public:
  CylinderObstacle(Transition& t, const Cylinder& cylinder)
      : t_(t),
        path_(t.path),
        base_(cylinder.base),
        height_(cylinder.height),
        reach_((cylinder.radius - kEpsilon) + radius(kFoot)) {}

  [[nodiscard]] bool touches(std::size_t k) const {
    const Vec at = now(k);
    return dot_xy(at, at) <= reach_ * reach_ && is_level(k, at.z);
  }

  Outcome settle() {
    const float drop = path_.step_down_amt * path_.walk_interp;
    if (std::abs(drop) < kEpsilon) return Outcome::collided;
    const float rise = rise_to_top();
    const std::optional<float> interp = remaining_interp(path_, rise / drop);
    if (!interp) return Outcome::collided;

    const Vec foot = path_.global_sphere[kFoot].center;
    const CellId stale_cell = t_.contact.contact_plane_cell_id;
    rest_on(t_, plane_through({foot.x, foot.y, foot.z + (rise - radius(kFoot))}, kUp), *interp, {0, 0, rise});
    // Quirk: ACE leaves the plane's cell as it was.
    if (!t_.rules.has(Rule::obstacle_contact_slips)) t_.contact.contact_plane_cell_id = stale_cell;
    return Outcome::adjusted;
  }

  Outcome land() {
    const Vec back = step_back(path_);
    if (std::abs(back.z) < kEpsilon) return Outcome::collided;
    const float given_back = rise_to_top() / back.z;
    const Vec offset = back * given_back;
    if (is_outside_radius(offset + now(kFoot))) return Outcome::ok;
    const std::optional<float> interp = remaining_interp(path_, given_back);
    if (!interp) return Outcome::collided;

    Vec sole = path_.global_sphere[kFoot].center + offset;
    sole.z -= radius(kFoot);
    return rest_on(t_, plane_through(sole, kUp), *interp, offset);
  }

  /// Quirk: the normal is global already, so turning it makes a failed step slide the wrong way off a turned object.
  Outcome climb() {
    if (t_.mover.step_up_height < rise_to_top()) return slide(kFoot);
    const std::optional<Vec> normal = try_normalize(entry(kFoot, now(kFoot).z).normal);
    if (!normal) return Outcome::collided;
    return step_up_or_slide(t_, rotate(*normal, path_.local_space_pos.orientation));
  }

  /// Quirk: ACE takes the foot's height for the head too.
  Outcome slide(std::size_t k) {
    const float z = now(t_.rules.has(Rule::obstacle_contact_slips) ? k : kFoot).z;
    const std::optional<Vec> normal = try_normalize(entry(k, z).normal);
    return normal ? slide_along(t_, k, *normal) : Outcome::collided;
  }

  Outcome first_contact() { return land_facing(t_, entry(kFoot, now(kFoot).z).normal); }

  Outcome stop(std::size_t k) {
    const Entry came = entry(k, now(k).z);
    const std::optional<Vec> normal = try_normalize(came.normal);
    if (!normal) return Outcome::collided;
    if (t_.mover.has(MoverFlag::perfect_clip)) return advance_to_impact(k, {*normal, came.certain});
    t_.set_collision_normal(*normal);
    return Outcome::collided;
  }

 private:
  /// From the base to where a sphere of the mover wants to be, and to where it last stood.
  [[nodiscard]] Vec now(std::size_t k) const { return path_.global_sphere[k].center - base_; }
  [[nodiscard]] Vec was(std::size_t k) const { return path_.global_curr_center[k] - base_; }

  [[nodiscard]] float radius(std::size_t k) const { return path_.global_sphere[k].radius; }
  [[nodiscard]] float wide() const { return reach_ + kEpsilon; }
  [[nodiscard]] float rise_to_top() const { return (height_ + radius(kFoot)) - now(kFoot).z; }
  [[nodiscard]] bool is_outside_radius(Vec at) const { return reach_ * reach_ < dot_xy(at, at); }

  /// Whether a sphere at `z` above the base is neither over the cylinder nor under it.
  [[nodiscard]] bool is_level(std::size_t k, float z) const {
    return (radius(k) - kEpsilon) + (height_ * 0.5F) >= std::abs((height_ * 0.5F) - z);
  }

  [[nodiscard]] Entry entry(std::size_t k, float z) const {
    const Vec from = was(k);
    if (is_outside_radius(from)) return {{from.x, from.y, 0}, is_level(k, from.z) || std::abs(from.z - z) <= kEpsilon};
    return {z - from.z <= 0 ? kUp : kDown, true};
  }

  /// Quirks: the move starts at the foot even for the head, and in ACE an uncertain hit is approached backwards.
  Outcome advance_to_impact(std::size_t k, const Entry& came) {
    const Vec start = path_.global_curr_center[kFoot];
    const Vec move = (path_.global_sphere[k].center - start) + path_.step_block();
    const std::optional<Hit> hit = came.certain ? certain_hit(k, move, came.normal) : uncertain_hit(k, move);
    if (!hit || hit->time < 0 || hit->time > 1) return Outcome::collided;

    const bool forwards = came.certain || t_.rules.has(Rule::obstacle_clip_slips);
    const Vec impact = forwards ? start + (move * hit->time) : start - (move * hit->time);
    path_.add_offset_to_check_pos(impact - path_.global_sphere[k].center);
    t_.set_collision_normal(hit->normal);
    return Outcome::adjusted;
  }

  [[nodiscard]] std::optional<Hit> certain_hit(std::size_t k, Vec move, Vec normal) const {
    if (normal.z != 0) {
      if (std::abs(move.z) < kEpsilon) return std::nullopt;
      return Hit{end_time(k, move, was(kFoot).z), normal};
    }
    const SideCrossing side(was(kFoot), move, wide());
    if (side.misses() || side.is_still()) return std::nullopt;
    return side_hit(move, side.time());
  }

  /// An end, unless the sphere is outside the radius when it gets level with that.
  /// Quirk: ACE takes the move's own z for the height at which it starts.
  [[nodiscard]] std::optional<Hit> uncertain_hit(std::size_t k, Vec move) const {
    if (std::abs(move.z) < kEpsilon) return std::nullopt;
    const float time = end_time(k, move, t_.rules.has(Rule::obstacle_clip_slips) ? was(kFoot).z : move.z);
    const Vec level = (move * time) + was(kFoot);
    if (!(dot_xy(level, level) >= wide() * wide())) return Hit{time, move.z > 0 ? kDown : kUp};

    const SideCrossing side(was(kFoot), move, wide());
    if (side.is_still()) return std::nullopt;
    return side_hit(move, side.crosses() ? side.time() : time);
  }

  [[nodiscard]] float end_time(std::size_t k, Vec move, float from_z) const {
    return move.z > 0 ? -((from_z + radius(k)) / move.z) : ((radius(k) + height_) - from_z) / move.z;
  }

  [[nodiscard]] Hit side_hit(Vec move, float time) const {
    const Vec outward = (((move * time) + path_.global_curr_center[kFoot]) - base_) / wide();
    return {time, {outward.x, outward.y, 0}};
  }

  Transition& t_;
  Path& path_;
  Vec base_;
  float height_;
  float reach_;  ///< The distance from the axis at which the two touch.
};

}  // namespace

Outcome collide_with_cylinder(Transition& t, const Cylinder& cylinder, const Position& owner, float scale) {
  t.kernels->enter_cylinder(t, owner);
  const Vec base = t.kernels->place_point(t.path.check_pos, owner, cylinder.base * scale);
  CylinderObstacle obstacle(t, {base, cylinder.radius * scale, cylinder.height * scale});
  return respond(t.path, obstacle_test(t), obstacle);
}

}  // namespace samestep
