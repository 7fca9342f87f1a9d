/// What a flat tree does to a transition: the six paths of the dispatcher, and the initial placement.
#include "core/collide/responses.hpp"
#include "flat/kernels/spaces.hpp"
#include "flat/trees.hpp"

namespace samestep::flat {
namespace {

/// The tree under test, with its owner's name and scale.
struct Target {
  const FlatTree& tree;
  TreeId id;
  float scale;

  [[nodiscard]] Call call(Step step) const { return {.step = step, .cell = id.cell, .shape = id.shape}; }
};

Vec out_of_local_space(const Path& path, Vec v) {
  return vec_of(rotate_one(lanes_of(v), path.local_space_pos.orientation));
}
Vec global_normal(const Path& path, const Polygon& polygon) { return out_of_local_space(path, polygon.plane.normal); }
Footing footing_of(const Path& path) { return {path.local_space_z, path.walkable_allowance}; }

/// The foot's, which serves for the head too.
Vec movement_of(const Path& path) {
  return path.local_space_sphere[kFoot].center - path.local_space_curr_center[kFoot];
}

/// The solid inside of a building's shell does not count against a mover that is partly in one of its rooms.
bool center_counts(const Path& path) { return !path.building_check || !path.hits_interior_cell; }

Touching touch(const Transition& t, const Target& target, const Sphere& sphere) {
  return traced(t, target.call(Step::find_touching),
                [&] { return target.tree.find_touching(sphere, movement_of(t.path)); });
}

Outcome test_placement(const Transition& t, const Target& target) {
  const auto is_blocked = [&](std::size_t sphere) {
    return traced(t, target.call(Step::hits_solid),
                  [&] { return target.tree.hits_solid(t.path.local_space_sphere[sphere], center_counts(t.path)); });
  };
  if (is_blocked(kFoot)) return Outcome::collided;
  return t.path.has_head() && is_blocked(kHead) ? Outcome::collided : Outcome::ok;
}

Outcome test_for_ground(const Transition& t, const Target& target) {
  const bool is_supported = traced(t, target.call(Step::hits_walkable), [&] {
    return target.tree.hits_walkable(t.path.local_space_sphere[kFoot], footing_of(t.path), t.rules);
  });
  return is_supported ? Outcome::collided : Outcome::ok;
}

Plane ground_plane(const Transition& t, const Polygon& ground, float scale) {
  const Path& path = t.path;
  if (t.rules.has(Rule::scaled_contact_plane)) {
    const Vec normal = normalize(global_normal(path, ground));
    return {normal, -dot(normal, point_to_block(path.check_pos, path.local_space_pos, ground.vertices[0] * scale))};
  }
  const Lanes nearest = lanes_of(ground.plane.normal * -ground.plane.d);
  const Vec point = vec_of(point_in_block(path.check_pos.cell, path.local_space_pos, nearest));
  Plane plane = plane_through(point, global_normal(path, ground));
  plane.d *= scale;  // Quirk: the local d was meant to be scaled, before the conversion.
  return plane;
}

/// Both a step down and a landing: they differ only in the movement that is given back.
Outcome come_to_rest(Transition& t, const Target& target, Vec movement) {
  Path& path = t.path;
  const Sphere foot = path.local_space_sphere[kFoot];
  const auto [descent, ground] = traced(t, target.call(Step::find_walkable), [&] {
    Resting resting = target.tree.find_walkable({foot, path.walk_interp}, movement, footing_of(path));
    path.walk_interp = resting.descent.walk_interp;
    return resting;
  });
  if (!ground) return Outcome::ok;

  path.add_offset_to_check_pos(out_of_local_space(path, descent.sphere.center - foot.center) * target.scale);
  t.contact.set_contact_plane(ground_plane(t, *ground, target.scale), false);
  t.contact.contact_plane_cell_id = path.check_pos.cell;
  t.set_walkable(descent.sphere, *ground, target.id, target.scale);
  return Outcome::adjusted;
}

Outcome walk(Transition& t, const Target& target) {
  Path& path = t.path;
  const Touching low = touch(t, target, path.local_space_sphere[kFoot]);
  if (low.hit) return step_up_or_slide(t, global_normal(path, *low.polygon));
  if (!path.has_head()) return Outcome::ok;

  const Touching high = touch(t, target, path.local_space_sphere[kHead]);
  if (high.hit) return slide_along(t, kFoot, global_normal(path, *high.polygon));
  if (const std::optional<Polygon>& grazed = high.polygon ? high.polygon : low.polygon) {
    path.set_neg_poly_hit(!high.polygon, global_normal(path, *grazed), t.rules);
  }
  return Outcome::ok;
}

/// The centre of the foot at the last point of its move that is found free; none if the search gives up.
std::optional<Vec> find_last_free_point(const Transition& t, const Target& target, Plane plane) {
  constexpr int kMaxTries = 15;
  constexpr double kPrecision = 0.02;
  const float radius = t.path.local_space_sphere[kFoot].radius;
  const Vec start = t.path.local_space_curr_center[kFoot];
  const Vec movement = movement_of(t.path);
  const auto point_at = [&](double time) { return start + (movement * narrow(time)); };

  double free = 0;
  double stuck = 1;
  int tries = 0;
  for (; tries < kMaxTries; ++tries) {
    const double time = time_to_touch_near_side(plane, radius, start, movement);
    if (time == 1) break;
    const Touching touching = touch(t, target, {point_at(time), radius});
    (touching.hit ? stuck : free) = time;
    if (!touching.hit) break;
    plane = touching.polygon->plane;
  }
  if (tries == kMaxTries) return std::nullopt;

  for (; tries < kMaxTries; ++tries) {
    const double middle = (free + stuck) * 0.5;
    (touch(t, target, {point_at(middle), radius}).hit ? stuck : free) = middle;
    if (stuck - free < kPrecision) break;
  }
  return point_at(free);
}

Outcome clip_to_impact(Transition& t, const Target& target, const Polygon& obstacle) {
  Path& path = t.path;
  std::optional<Vec> stop;
  if (t.mover.has(MoverFlag::perfect_clip)) {
    // Quirk: ACE's own search never succeeds, and a failed search sets no normal.
    if (t.rules.has(Rule::camera_clips)) stop = find_last_free_point(t, target, obstacle.plane);
    if (!stop) return Outcome::collided;
  }
  t.set_collision_normal(global_normal(path, obstacle));
  if (!stop) return Outcome::collided;
  path.add_offset_to_check_pos(out_of_local_space(path, *stop - path.local_space_sphere[kFoot].center) * target.scale);
  return Outcome::adjusted;
}

/// In the air a graze counts as a hit.
Outcome fly(Transition& t, const Target& target) {
  const Path& path = t.path;
  const bool stops_at_first_hit = t.mover.has(MoverFlag::path_clipped);
  const Touching low = touch(t, target, path.local_space_sphere[kFoot]);
  if (low.polygon && stops_at_first_hit) return clip_to_impact(t, target, *low.polygon);
  if (low.polygon) return begin_landing(t, global_normal(path, *low.polygon));
  if (stops_at_first_hit && t.rules.has(Rule::obstacle_clip_slips)) return Outcome::ok;
  if (!path.has_head()) return Outcome::ok;

  const Touching high = touch(t, target, path.local_space_sphere[kHead]);
  if (high.polygon) t.set_collision_normal(global_normal(path, *high.polygon));
  return high.polygon ? Outcome::collided : Outcome::ok;
}

}  // namespace

Outcome FlatTree::find_collisions(Transition& t, TreeId id, float scale) const {
  const Target target{*this, id, scale};
  const Path& path = t.path;
  if (path.insert_type == InsertType::placement || path.obstruction_ethereal) return test_placement(t, target);
  if (path.check_walkable) return test_for_ground(t, target);
  if (path.step_down) {
    const float depth = path.step_down_amt * path.walk_interp;
    return come_to_rest(t, target, (path.local_space_z * -depth) * (1 / scale));
  }
  if (path.collide) return come_to_rest(t, target, movement_of(path));
  return t.mover.has(MoverFlag::contact) ? walk(t, target) : fly(t, target);
}

Outcome FlatTree::placement_insert(Transition& t) const {
  constexpr int kMaxRounds = 20;
  const bool check_center = center_counts(t.path);
  const std::size_t count = t.path.has_head() ? 2 : 1;
  PerSphere<Sphere> spheres = t.path.local_space_sphere;
  float radius = spheres[kFoot].radius;
  SolidSearch search;

  for (int round = 0; round < kMaxRounds; ++round) {
    search.center_solid = false;  // Quirk: the polygon is not forgotten with it.
    std::size_t stuck = 0;
    while (stuck < count && !search_solid(search, spheres[stuck], radius, check_center, t.rules)) ++stuck;

    if (stuck == count) {
      if (round == 0) return Outcome::ok;
      const Vec shift = spheres[kFoot].center - t.path.local_space_sphere[kFoot].center;
      t.path.add_offset_to_check_pos(out_of_local_space(t.path, shift));  // Quirk: it is not scaled.
      return Outcome::adjusted;
    }
    if (search.polygon) {
      const Vec push = push_out_of_polygon(search.polygon->plane, spheres[stuck].center, radius, search.center_solid,
                                           check_center, t.rules);
      for (Sphere& sphere : spheres) sphere.center += push;
      if (t.rules.has(Rule::placement_pushes_out)) {
        search = {};
        radius = spheres[kFoot].radius;
      }
    } else {
      radius *= 2;
    }
  }
  return Outcome::collided;
}

}  // namespace samestep::flat
