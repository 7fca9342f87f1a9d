#include "core/transition/state.hpp"

#include <algorithm>

namespace samestep {
namespace {

Vec unit_or_zero(Vec v) { return try_normalize(v).value_or(Vec{}); }

}  // namespace

void Path::init_sphere(std::span<const Sphere> spheres, float scale) {
  if (spheres.empty()) {
    init_sphere({&kDummySphere, 1}, 1);
    return;
  }
  num_sphere = spheres.size() > 1 ? 2 : 1;
  for (std::size_t i = 0; i < sphere_count(); ++i) local_sphere[i] = scaled(spheres[i], scale);
  local_low_point = local_sphere[kFoot].center;
  local_low_point.z -= local_sphere[kFoot].radius;
}

void Path::init_path(std::optional<CellId> cell, const std::optional<Position>& begin, const Position& end) {
  begin_cell = cur_cell = cell;
  begin_pos = begin;
  end_pos = end;
  insert_type = begin ? InsertType::transition : InsertType::placement;
  cur_pos = begin.value_or(end);
}

void Path::place_spheres() {
  for (std::size_t i = 0; i < sphere_count(); ++i) {
    global_sphere[i] = {local_to_global(check_pos.frame(), local_sphere[i].center), local_sphere[i].radius};
  }
  global_low_point = local_to_global(check_pos.frame(), local_low_point);
}

void Path::place_curr_centers() {
  for (std::size_t i = 0; i < sphere_count(); ++i) {
    global_curr_center[i] = local_to_global(cur_pos.frame(), local_sphere[i].center);
  }
}

void Path::adjust_check_pos(CellId cell) {
  if (!is_indoor(cell)) add_offset_to_check_pos(block_offset(cell, check_pos.cell));
  check_pos.cell = cell;
}

void Path::cache_local_space_sphere(const Position& position, float scale) {
  const float shrink = 1 / scale;
  for (std::size_t i = 0; i < sphere_count(); ++i) {
    const Sphere& own = local_sphere[i];
    local_space_curr_center[i] = point_to_local(position, cur_pos, own.center) * shrink;
    local_space_sphere[i] = scaled({point_to_local(position, check_pos, own.center), own.radius}, shrink);
  }
  local_space_pos = position;
  local_space_z = unrotate(kUp, position.orientation);
}

void Path::set_collide(Vec normal) {
  collide = true;
  save_check_pos();
  step_up_normal = normal;
  walk_interp = 1;
}

void Path::set_neg_poly_hit(bool answer_with_step_up, Vec normal, Rules rules) {
  neg_poly_hit = true;
  neg_step_up = answer_with_step_up;
  neg_collision_normal = rules.has(Rule::graze_normal_kept) ? normal : -normal;
}

void Contact::set_contact_plane(const Plane& plane, bool is_water) {
  contact_plane_valid = true;
  contact_plane = plane;
  contact_plane_is_water = is_water;
}

void Contact::set_collision_normal(Vec normal, Rules rules) {
  collision_normal_valid = true;
  if (rules.has(Rule::unit_collision_normal)) {
    collision_normal = unit_or_zero(normal);
  } else {
    collision_normal = length(normal) < kEpsilon ? Vec{} : normal;
  }
}

void Contact::set_sliding_normal(Vec normal, Rules rules) {
  sliding_normal_valid = true;
  const Vec level{normal.x, normal.y, 0};
  if (rules.has(Rule::unit_sliding_normal)) {
    sliding_normal = unit_or_zero(level);
  } else {
    sliding_normal = length(normal) < kEpsilon ? Vec{} : level;
  }
}

void Contact::add_object(ObjectId object, Outcome outcome) {
  if (std::ranges::find(collide_object, object) != collide_object.end()) return;
  collide_object.push_back(object);
  num_collide_object = static_cast<std::int32_t>(static_cast<std::uint32_t>(num_collide_object) + 1);
  if (outcome != Outcome::ok) last_collided_object = object;
}

void Contact::init_last_known_contact_plane(CellId cell, const Plane& plane, bool is_water) {
  last_known_contact_plane_valid = true;
  last_known_contact_plane = plane;
  last_known_contact_plane_cell_id = cell;
  last_known_contact_plane_is_water = is_water;
}

void Contact::init_contact_plane(CellId cell, const Plane& plane, bool is_water) {
  init_last_known_contact_plane(cell, plane, is_water);
  set_contact_plane(plane, is_water);
  contact_plane_cell_id = cell;
}

void Contact::init_sliding_normal(Vec normal) {
  sliding_normal_valid = true;
  sliding_normal = unit_or_zero(normal);
}

}  // namespace samestep
