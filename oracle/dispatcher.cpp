/// The six paths of the dispatcher, and the initial placement, as docs/physics/trees.md has them.
#include "core/collide/responses.hpp"
#include "oracle/graph.hpp"

namespace samestep::oracle {
namespace {

Vec to_global(const Path& path, Vec v) { return rotate(v, path.local_space_pos.orientation); }

/// A building's shell is solid inside, so a mover that is partly in one of its rooms is not rejected for its centre.
bool checks_center(const Path& path) { return !(path.building_check && path.hits_interior_cell); }

/// One call of the dispatcher.
class Dispatcher {
 public:
  Dispatcher(const PhysicsGraph& tree, Transition& t, TreeId id, float scale)
      : tree_(tree),
        t_(t),
        path_(t.path),
        id_(id),
        scale_(scale),
        foot_(path_.local_space_sphere[kFoot]),
        head_(path_.local_space_sphere[kHead]),
        start_(path_.local_space_curr_center[kFoot]),
        movement_(foot_.center - start_) {}

  Outcome run() {
    if (path_.insert_type == InsertType::placement || path_.obstruction_ethereal) return look_for_room();
    if (path_.check_walkable) return probe_for_ground();
    if (path_.step_down) return step_down();
    if (path_.collide) return settle(movement_);
    if (t_.mover.has(MoverFlag::contact)) return move_on_ground();
    return move_through_air();
  }

 private:
  /// Path 1.
  Outcome look_for_room() {
    return hits_solid(foot_) || (path_.has_head() && hits_solid(head_)) ? Outcome::collided : Outcome::ok;
  }

  /// Path 2. `collided` means that ground was found.
  Outcome probe_for_ground() {
    const bool found =
        traced(t_, call(Step::hits_walkable), [&] { return tree_.hits_walkable(foot_, footing(), t_.rules); });
    return found ? Outcome::collided : Outcome::ok;
  }

  /// Path 3.
  Outcome step_down() {
    return settle((path_.local_space_z * -(path_.step_down_amt * path_.walk_interp)) * (1 / scale_));
  }

  /// Path 4, and the rest of path 3: backs the foot up along `drop` on to the ground.
  Outcome settle(Vec drop) {
    const Resting rest = traced(t_, call(Step::find_walkable), [&] {
      const Resting found = tree_.find_walkable({foot_, path_.walk_interp}, drop, footing());
      path_.walk_interp = found.descent.walk_interp;
      return found;
    });
    if (!rest.polygon) return Outcome::ok;

    path_.add_offset_to_check_pos(to_global(path_, rest.descent.sphere.center - foot_.center) * scale_);
    t_.contact.set_contact_plane(contact_plane_of(*rest.polygon), false);
    t_.contact.contact_plane_cell_id = path_.check_pos.cell;
    t_.set_walkable(rest.descent.sphere, *rest.polygon, id_, scale_);
    return Outcome::adjusted;
  }

  [[nodiscard]] Plane contact_plane_of(const Polygon& ground) const {
    if (t_.rules.has(Rule::scaled_contact_plane)) {
      const Vec corner = point_to_block(path_.check_pos, path_.local_space_pos, ground.vertices[0] * scale_);
      return plane_through(corner, normalize(normal_of(ground)));
    }
    // Quirk: this also scales the part of d that comes from the owner's position.
    const Plane plane = plane_to_block(path_.check_pos, path_.local_space_pos, ground.plane);
    return {plane.normal, plane.d * scale_};
  }

  /// Path 5.
  Outcome move_on_ground() {
    const Touching foot = find_touching(foot_);
    if (foot.hit) return step_up_or_slide(t_, normal_of(*foot.polygon));
    if (!path_.has_head()) return Outcome::ok;

    const Touching head = find_touching(head_);
    if (head.hit) return slide_along(t_, kFoot, normal_of(*head.polygon));
    if (head.polygon) {
      path_.set_neg_poly_hit(false, normal_of(*head.polygon), t_.rules);
    } else if (foot.polygon) {
      path_.set_neg_poly_hit(true, normal_of(*foot.polygon), t_.rules);
    }
    return Outcome::ok;
  }

  /// Path 6, where a graze counts as a hit.
  Outcome move_through_air() {
    const bool is_clipped = t_.mover.has(MoverFlag::path_clipped);
    if (const std::optional<Polygon> met = find_touching(foot_).polygon) {
      return is_clipped ? clip_to_impact(*met) : begin_landing(t_, normal_of(*met));
    }
    if (!path_.has_head() || (is_clipped && t_.rules.has(Rule::obstacle_clip_slips))) return Outcome::ok;

    const std::optional<Polygon> met = find_touching(head_).polygon;
    if (!met) return Outcome::ok;
    t_.set_collision_normal(normal_of(*met));
    return Outcome::collided;
  }

  Outcome clip_to_impact(const Polygon& met) {
    if (!t_.mover.has(MoverFlag::perfect_clip)) {
      t_.set_collision_normal(normal_of(met));
      return Outcome::collided;
    }
    // Quirk: ACE's search for the last free point fails for every input, and leaves no normal.
    if (!t_.rules.has(Rule::camera_clips)) return Outcome::collided;

    const std::optional<double> time = last_free_time(met);
    if (!time) return Outcome::collided;
    t_.set_collision_normal(normal_of(met));
    path_.add_offset_to_check_pos(to_global(path_, foot_at(*time).center - foot_.center) * scale_);
    return Outcome::adjusted;
  }

  /// Backs off from polygon to polygon until the foot is free, then bisects. The two loops share their rounds.
  std::optional<double> last_free_time(Polygon obstacle) {
    constexpr int kRounds = 15;
    constexpr double kCloseEnough = 0.02;
    double free = 0;
    double stuck = 1;
    int round = 0;
    for (;;) {
      const double time = time_to_touch_near_side(obstacle.plane, foot_.radius, start_, movement_);
      if (time == 1) break;
      const Touching there = find_touching(foot_at(time));
      if (!there.hit) {
        free = time;
        break;
      }
      obstacle = *there.polygon;
      stuck = time;
      if (++round == kRounds) return std::nullopt;
    }
    for (; round < kRounds; ++round) {
      const double time = (free + stuck) * 0.5;
      if (find_touching(foot_at(time)).hit) {
        stuck = time;
      } else {
        free = time;
      }
      if (stuck - free < kCloseEnough) break;
    }
    return free;
  }

  bool hits_solid(const Sphere& sphere) {
    return traced(t_, call(Step::hits_solid), [&] { return tree_.hits_solid(sphere, checks_center(path_)); });
  }

  /// The head is tested with the foot's movement too.
  Touching find_touching(const Sphere& sphere) {
    return traced(t_, call(Step::find_touching), [&] { return tree_.find_touching(sphere, movement_); });
  }

  [[nodiscard]] Sphere foot_at(double time) const { return {start_ + (movement_ * narrow(time)), foot_.radius}; }
  [[nodiscard]] Vec normal_of(const Polygon& polygon) const { return to_global(path_, polygon.plane.normal); }
  [[nodiscard]] Footing footing() const { return {path_.local_space_z, path_.walkable_allowance}; }
  [[nodiscard]] Call call(Step step) const { return {.step = step, .cell = id_.cell, .shape = id_.shape}; }

  const PhysicsGraph& tree_;
  Transition& t_;
  Path& path_;
  TreeId id_;
  float scale_;
  Sphere foot_;
  Sphere head_;
  Vec start_;
  Vec movement_;
};

}  // namespace

Outcome PhysicsGraph::find_collisions(Transition& t, TreeId id, float scale) const {
  return Dispatcher(*this, t, id, scale).run();
}

Outcome PhysicsGraph::placement_insert(Transition& t) const {
  constexpr int kRounds = 20;
  Path& path = t.path;
  const bool check_center = checks_center(path);
  Sphere foot = path.local_space_sphere[kFoot];
  Sphere head = path.local_space_sphere[kHead];
  float search_radius = foot.radius;
  SolidSearch search;  // Quirk: its polygon lasts from round to round, and cuts later descents short.

  for (int round = 0; round < kRounds; ++round) {
    search.center_solid = false;
    search = resume_solid_search(search, foot, search_radius, check_center, t.rules);
    const bool foot_is_stuck = search.found;
    if (!foot_is_stuck && path.has_head()) {
      search = resume_solid_search(search, head, search_radius, check_center, t.rules);
    }

    if (!search.found) {
      if (round == 0) return Outcome::ok;
      // Quirk: the offset is not multiplied by the owner's scale.
      path.add_offset_to_check_pos(to_global(path, foot.center - path.local_space_sphere[kFoot].center));
      return Outcome::adjusted;
    }
    if (!search.polygon) {
      search_radius *= 2;
      continue;
    }
    const Vec push = push_out_of_polygon(search.polygon->plane, (foot_is_stuck ? foot : head).center, search_radius,
                                         search.center_solid, check_center, t.rules);
    foot.center += push;
    head.center += push;
    if (t.rules.has(Rule::placement_pushes_out)) {
      search.polygon.reset();
      search_radius = foot.radius;
    }
  }
  return Outcome::collided;
}

}  // namespace samestep::oracle
