/// Keeping the mover on or above the ground.

#include "core/collide/cell_collision.hpp"
#include "core/collide/responses.hpp"

namespace samestep {
namespace {

/// The triangle under the mover.
struct Ground {
  const Plane& plane;
  CellId cell{};
  bool is_water = false;
  float depth = 0;  ///< How far the mover may sink.
};

void note_ground_hit(Transition& t, const Plane& plane) {
  t.set_collision_normal(plane.normal);
  t.contact.collided_with_environment = true;
}

/// Pulls a camera back along its motion until it touches the plane.
/// Quirk: ACE does so to one that started outdoors however high it is, and to NaN if it moves parallel to the plane.
Outcome pull_viewer_back(Transition& t, const Sphere& foot, const Plane& plane) {
  Path& path = t.path;
  const bool corrected = t.rules.has(Rule::camera_clears_terrain);
  const bool from_indoors = path.begin_pos && is_indoor(path.begin_pos->cell);
  const float clearance = plane_distance(plane, foot.center) - foot.radius;
  if (clearance > -kEpsilon && (from_indoors || corrected)) return Outcome::ok;

  const Vec motion = corrected ? path.step_of(kFoot) : foot.center - path.global_curr_center[kFoot];
  const float excess = clearance / dot(motion, plane.normal);
  if ((excess <= 0 || excess > 1) && from_indoors) return Outcome::ok;
  note_ground_hit(t, plane);
  if (corrected && !(excess > 0 && excess <= 1)) return Outcome::collided;
  path.add_offset_to_check_pos(motion * -excess);
  return Outcome::adjusted;
}

/// Lifts the mover until the lowest point of its foot is on the plane, so on a slope the foot cuts into the ground.
Outcome lift_on_to_ground(Transition& t, const Sphere& foot, const Ground& ground) {
  Path& path = t.path;
  const Vec sole{foot.center.x, foot.center.y, foot.center.z - foot.radius};
  const float clearance = plane_distance(ground.plane, sole) + ground.depth;
  if (clearance > kEpsilon) return Outcome::ok;
  const bool sunk = !(clearance >= -kEpsilon);
  if (sunk && path.check_walkable) return Outcome::collided;

  const bool accepts =
      path.step_down || !t.mover.has(MoverFlag::on_walkable) || ground.plane.normal.z >= floor_z(t.rules);
  if (accepts) {
    t.contact.set_contact_plane(ground.plane, ground.is_water);
    t.contact.contact_plane_cell_id = ground.cell;
  }
  if (accepts && sunk) {
    const float below = clearance / ground.plane.normal.z;
    if (path.step_down) {
      const std::optional<float> interp =
          remaining_interp(path, (-1 / (path.step_down_amt * path.walk_interp)) * below);
      if (!interp) return Outcome::collided;
      path.walk_interp = *interp;
    }
    path.add_offset_to_check_pos({0, 0, -below});
  }
  if (!t.mover.has(MoverFlag::contact) && !path.step_down) note_ground_hit(t, ground.plane);

  // Quirk: in ACE a walker at too steep a slope is "adjusted" without moving, until its attempts run out.
  return sunk && (accepts || !t.rules.has(Rule::steep_terrain_glides)) ? Outcome::adjusted : Outcome::ok;
}

/// The open sea is a wall of unlimited height to all but cameras and missiles.
bool is_barred_by_sea(const Transition& t, const Terrain& terrain) {
  return terrain.water_type() == WaterType::entirely_water && !t.mover.has(MoverFlag::is_viewer) &&
         !t.mover.has(ObjectFlag::missile) && !t.rules.has(Rule::sea_is_walkable);
}

}  // namespace

Outcome collide_with_terrain(Transition& t, const LandCell& cell) {
  const Patch& patch = cell.patch();
  const Vec shift = block_offset(t.path.check_pos.cell, cell.id);
  const Vec low_point = t.path.global_low_point - shift;
  const Plane* ground = t.kernels->find_ground(patch, low_point);
  if (ground == nullptr) return Outcome::ok;
  if (is_barred_by_sea(t, *cell.terrain)) return Outcome::collided;

  return traced(t, {.step = Step::validate_walkable, .cell = cell.id}, [&] {
    const Sphere foot{t.path.global_sphere[kFoot].center - shift, t.path.global_sphere[kFoot].radius};
    if (t.mover.has(MoverFlag::is_viewer) && !t.rules.has(Rule::camera_walks_terrain)) {
      return pull_viewer_back(t, foot, *ground);
    }
    const bool is_water = patch.water_type() != WaterType::not_water;
    return lift_on_to_ground(t, foot, {*ground, cell.id, is_water, patch.water_depth(low_point)});
  });
}

}  // namespace samestep
