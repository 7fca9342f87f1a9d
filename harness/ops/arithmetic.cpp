#include "harness/ops/arithmetic.hpp"

#include "harness/ops/polygons.hpp"
#include "harness/ops/table.hpp"

namespace samestep {
namespace {

void add_vector_ops(OpTable& table) {
  table.value<VecPairIn>("dot", "The dot product, which is never -0.", [](const auto& in) { return dot(in.a, in.b); });
  table.value<VecPairIn>("cross", "The cross product.", [](const auto& in) { return cross(in.a, in.b); });
  table.value<VecPairIn>("dot_xy", "The dot product in plan view.", [](const auto& in) { return dot_xy(in.a, in.b); });
  table.value<VecIn>("length", "The length.", [](const auto& in) { return length(in.a); });
  table.value<VecIn>("length_sq", "The squared length.", [](const auto& in) { return length_sq(in.a); });
  table.value<VecIn>("length_sq_xy", "The squared length in plan view, widened.",
                     [](const auto& in) { return length_sq_xy(in.a); });
  table.value<VecIn>("normalize", "Divides by the length.", [](const auto& in) { return normalize(in.a); });
  table.value<VecIn>("negate", "Flips the sign bits.", [](const auto& in) { return -in.a; });
  table.value<VecIn>("is_zero", "Whether it is within an epsilon of zero.",
                     [](const auto& in) { return is_zero(in.a); });
  table.value<DivideIn>("divide", "Divides each component.", [](const auto& in) { return in.a / in.s; });
  table.value<LerpIn>("lerp", "Interpolates.", [](const auto& in) { return lerp(in.a, in.b, in.t); });
  table.function<DirectionIn>("try_normalize", "Normalizes unless the vector is small.", [](const auto& in) {
    const std::optional<Vec> unit = try_normalize(in.v);
    return TryNormalizeOut{!unit, unit.value_or(in.v)};
  });
}

void add_rotation_ops(OpTable& table) {
  table.value<QuatPairIn>("quat_mul", "The rotation b followed by a.",
                          [](const auto& in) { return quat_mul(in.a, in.b); });
  table.value<QuatPairIn>("quat_dot", "The dot product.", [](const auto& in) { return quat_dot(in.a, in.b); });
  table.value<QuatLerpIn>("quat_lerp", "Interpolates and normalizes.",
                          [](const auto& in) { return quat_lerp(in.a, in.b, in.t); });
  table.value<QuatIn>("quat_length", "The length.", [](const auto& in) { return quat_length(in.q); });
  table.value<QuatIn>("quat_normalize", "Divides by the length.", [](const auto& in) { return quat_normalize(in.q); });
  table.value<QuatIn>("quat_inverse", "The inverse, or zeros.", [](const auto& in) { return quat_inverse(in.q); });
  table.value<QuatIn>("quat_is_valid", "Whether the length is near 1.",
                      [](const auto& in) { return quat_is_valid(in.q); });
  table.value<RotateIn>("rotate", "Turns a vector, by quaternion products.",
                        [](const auto& in) { return rotate(in.v, in.q); });
  table.value<RotateIn>("unrotate", "Turns a vector back, by the matrix.",
                        [](const auto& in) { return unrotate(in.v, in.q); });
  table.value<QuatIn>("matrix_from_quat", "The rotation matrix, for row vectors.",
                      [](const auto& in) { return matrix_from_quat(in.q); });
  table.value<MatrixPairIn>("matrix_mul", "The matrix product.", [](const auto& in) { return matrix_mul(in.a, in.b); });
  table.value<TransformIn>("transform", "A point times a matrix.",
                           [](const auto& in) { return transform(in.v, in.m); });
}

void add_angle_ops(OpTable& table) {
  table.function<AnglesIn>("sincos3", "Three sines and cosines, as .NET has them.",
                           [](const auto& in) { return sincos3(in.angles); });
  table.value<AnglesIn>("quat_from_yaw_pitch_roll", "An orientation from yaw, pitch and roll.",
                        [](const auto& in) { return quat_from_yaw_pitch_roll(in.angles.x, in.angles.y, in.angles.z); });
  table.value<DegreesIn>("to_radians", "Degrees to radians.", [](const auto& in) { return to_radians(in.degrees); });
  table.value<RadiansIn>("to_degrees", "Radians to degrees.", [](const auto& in) { return to_degrees(in.radians); });
  table.value<DirectionIn>("vector_heading", "Degrees clockwise from north.",
                           [](const auto& in) { return vector_heading(in.v); });
  table.value<OrientationIn>("get_heading", "The heading that an orientation faces.",
                             [](const auto& in) { return get_heading(in.orientation); });
  table.value<OrientationIn>("get_vector_heading", "The local y axis.",
                             [](const auto& in) { return get_vector_heading(in.orientation); });
  table.value<SpinIn>("grotate", "Spins an orientation.", [](const auto& in) { return grotate(in.orientation, in.w); });
  table.value<SpinIn>("rotate_local", "Spins it about its own axes.",
                      [](const auto& in) { return rotate_local(in.orientation, in.w); });
  table.value<FaceVectorIn>("set_vector_heading", "Faces along a vector.",
                            [](const auto& in) { return set_vector_heading(in.orientation, in.v); });
  table.value<FaceDegreesIn>("set_heading", "Faces a heading.",
                             [](const auto& in) { return set_heading(in.orientation, in.degrees); });
}

void add_frame_ops(OpTable& table) {
  table.value<FramePointIn>("local_to_global", "A point out of a frame.",
                            [](const auto& in) { return local_to_global(in.frame, in.p); });
  table.value<FramePointIn>("global_to_local", "A point into a frame.",
                            [](const auto& in) { return global_to_local(in.frame, in.p); });
  table.value<FramePairIn>("combine", "Frame b, given within a, from outside.",
                           [](const auto& in) { return combine(in.a, in.b); });
  table.value<CombineScaledIn>("combine_scaled", "The same, with b's origin scaled.",
                               [](const auto& in) { return combine_scaled(in.a, in.b, in.scale); });
  table.value<SubtractFrameIn>("subtract_frame", "Takes frame g off f.",
                               [](const auto& in) { return subtract_frame(in.f, in.g); });
  table.value<FramePairIn>("frames_equal", "Whether the origins are within an epsilon.",
                           [](const auto& in) { return frames_equal(in.a, in.b); });
  table.value<BlockOffsetIn>("block_offset", "From one cell's landblock to another's.",
                             [](const auto& in) { return block_offset(in.from, in.to); });
  table.value<PositionPairIn>("get_offset", "The displacement from a to b.",
                              [](const auto& in) { return get_offset(in.a, in.b); });
  table.value<PositionPairIn>("distance", "The distance from a to b.",
                              [](const auto& in) { return distance(in.a, in.b); });
  table.value<PositionPairIn>("heading_to", "The heading from a to b.",
                              [](const auto& in) { return vector_heading(get_offset(in.a, in.b)); });
  table.value<PositionPointIn>("point_to_block", "A point local to b, in a's landblock.",
                               [](const auto& in) { return point_to_block(in.a, in.b, in.p); });
  table.value<PositionPointIn>("point_to_local", "A point local to b, made local to a.",
                               [](const auto& in) { return point_to_local(in.a, in.b, in.p); });
}

void add_plane_and_box_ops(OpTable& table) {
  table.value<PlaneSideIn>("plane_side", "The side of a plane that a point is on.",
                           [](const auto& in) { return plane_side(in.plane, in.p, in.bias); });
  table.value<PositionPlaneIn>("plane_to_block", "A plane local to b, in a's landblock.",
                               [](const auto& in) { return plane_to_block(in.a, in.b, in.plane); });
  table.value<SnapIn>("snap_to_plane", "Makes a displacement run along a plane.",
                      [](const auto& in) { return snap_to_plane(in.plane, in.v); });
  table.function<SetHeightIn>("set_height", "Puts a point on a plane.", [](const auto& in) {
    const std::optional<Vec> point = set_height(in.plane, in.p);
    return SetHeightOut{point.has_value(), point.value_or(in.p)};
  });
  table.function<RayPlaneIn>("ray_plane_time", "When a ray meets a plane.", [](const auto& in) {
    const std::optional<float> time = ray_plane_time(in.plane, in.point, in.dir);
    return RayOut{time && *time >= 0, time.value_or(0)};
  });
  table.value<PositionBoxIn>("box_to_block", "A box local to b, in a's landblock.", [](const auto& in, Engine& engine) {
    return box_to_block(in.a, in.b, in.box, engine.rules());
  });
  table.value<PositionBoxIn>("box_to_local", "A box local to b, made local to a.", [](const auto& in, Engine& engine) {
    return box_to_local(in.a, in.b, in.box, engine.rules());
  });
  table.value<PlaneBoxIn>(
      "plane_box_side", "The side of a plane that a box is on.",
      [](const auto& in, Engine& engine) { return plane_box_side(in.plane, in.box, engine.rules()); });
}

}  // namespace

void add_arithmetic_ops(OpTable& table) {
  table.begin(Layer::arithmetic, Reads::nothing);
  add_vector_ops(table);
  add_rotation_ops(table);
  add_angle_ops(table);
  add_frame_ops(table);
  add_plane_and_box_ops(table);
}

}  // namespace samestep
