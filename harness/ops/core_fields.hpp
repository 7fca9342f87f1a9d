/// The field lists of the core's own records, which many ops carry.
#pragma once

#include "core/math/box.hpp"
#include "core/scene/scene.hpp"
#include "core/transition/state.hpp"
#include "harness/schema/fields.hpp"

namespace samestep {

SAMESTEP_FIELDS(Frame, origin, orientation);
SAMESTEP_FIELDS(Position, cell, origin, orientation);
SAMESTEP_FIELDS(Box, min, max);
SAMESTEP_FIELDS(Cylinder, base, radius, height);
SAMESTEP_FIELDS(StaticName, owner, index);
SAMESTEP_SPARSE_FIELDS(TreeId, 0, shape, cell);
SAMESTEP_SPARSE_FIELDS(PolygonRef, 1, polygon, shape, cell);
SAMESTEP_SPARSE_FIELDS(ObjectSpec, 6, id, kind, setup, scale, state, position, target_id);
SAMESTEP_SPARSE_FIELDS(Mover, 5, id, object_state, state, step_up_height, step_down_height, target_id);

SAMESTEP_SPARSE_FIELDS(Path, 0, num_sphere, local_sphere, local_low_point, global_sphere, global_low_point,
                       global_curr_center, local_space_sphere, local_space_curr_center, local_space_pos, local_space_z,
                       begin_cell, begin_pos, end_pos, cur_cell, cur_pos, check_cell, check_pos, backup_cell,
                       backup_check_pos, global_offset, insert_type, backup, step_up, step_up_normal, step_down,
                       step_down_amt, walk_interp, walkable_allowance, collide, check_walkable, walkable,
                       walkable_check_pos, walkable_up, walkable_pos, walkable_scale, neg_poly_hit, neg_step_up,
                       neg_collision_normal, obstruction_ethereal, hits_interior_cell, building_check,
                       placement_allows_sliding);

SAMESTEP_SPARSE_FIELDS(Contact, 0, contact_plane_valid, contact_plane, contact_plane_cell_id, contact_plane_is_water,
                       last_known_contact_plane_valid, last_known_contact_plane, last_known_contact_plane_cell_id,
                       last_known_contact_plane_is_water, sliding_normal_valid, sliding_normal, collision_normal_valid,
                       collision_normal, collide_object, num_collide_object, last_collided_object,
                       collided_with_environment, frames_stationary_fall);

/// An entry of a cell list. It is written as its key, with a "?" after a placeholder's.
struct ListedCell {
  CellId key{};
  bool placeholder = false;
};
SAMESTEP_FIELDS(ListedCell, key, placeholder);

/// The output of an op that only returns a value.
template <class T>
struct Result {
  T result{};
};

template <class T>
struct FieldList<Result<T>> {
  SAMESTEP_FIELD_LIST_BODY("Result", Result<T>, 1, result)
};

}  // namespace samestep
