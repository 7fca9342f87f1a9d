/// The inputs and outputs of the arithmetic ops.
#pragma once

#include "core/math/angles.hpp"
#include "core/math/matrix.hpp"
#include "harness/ops/core_fields.hpp"

namespace samestep {

struct VecIn {
  Vec a;
};
SAMESTEP_FIELDS(VecIn, a);

struct VecPairIn {
  Vec a;
  Vec b;
};
SAMESTEP_FIELDS(VecPairIn, a, b);

struct DivideIn {
  Vec a;
  float s = 0;
};
SAMESTEP_FIELDS(DivideIn, a, s);

struct LerpIn {
  Vec a;
  Vec b;
  float t = 0;
};
SAMESTEP_FIELDS(LerpIn, a, b, t);

struct DirectionIn {
  Vec v;
};
SAMESTEP_FIELDS(DirectionIn, v);

struct TryNormalizeOut {
  bool small = false;
  Vec v;
};
SAMESTEP_FIELDS(TryNormalizeOut, small, v);

struct QuatIn {
  Quat q;
};
SAMESTEP_FIELDS(QuatIn, q);

struct QuatPairIn {
  Quat a;
  Quat b;
};
SAMESTEP_FIELDS(QuatPairIn, a, b);

struct QuatLerpIn {
  Quat a;
  Quat b;
  float t = 0;
};
SAMESTEP_FIELDS(QuatLerpIn, a, b, t);

struct RotateIn {
  Vec v;
  Quat q;
};
SAMESTEP_FIELDS(RotateIn, v, q);

struct TransformIn {
  Vec v;
  Matrix m;
};
SAMESTEP_FIELDS(TransformIn, v, m);

struct MatrixPairIn {
  Matrix a;
  Matrix b;
};
SAMESTEP_FIELDS(MatrixPairIn, a, b);

struct AnglesIn {
  Vec angles;
};
SAMESTEP_FIELDS(AnglesIn, angles);

struct DegreesIn {
  float degrees = 0;
};
SAMESTEP_FIELDS(DegreesIn, degrees);

struct RadiansIn {
  float radians = 0;
};
SAMESTEP_FIELDS(RadiansIn, radians);

struct FramePointIn {
  Frame frame;
  Vec p;
};
SAMESTEP_FIELDS(FramePointIn, frame, p);

struct FramePairIn {
  Frame a;
  Frame b;
};
SAMESTEP_FIELDS(FramePairIn, a, b);

struct CombineScaledIn {
  Frame a;
  Frame b;
  Vec scale;
};
SAMESTEP_FIELDS(CombineScaledIn, a, b, scale);

struct SubtractFrameIn {
  Frame f;
  Frame g;
};
SAMESTEP_FIELDS(SubtractFrameIn, f, g);

struct OrientationIn {
  Quat orientation;
};
SAMESTEP_FIELDS(OrientationIn, orientation);

struct SpinIn {
  Quat orientation;
  Vec w;
};
SAMESTEP_FIELDS(SpinIn, orientation, w);

struct FaceVectorIn {
  Quat orientation;
  Vec v;
};
SAMESTEP_FIELDS(FaceVectorIn, orientation, v);

struct FaceDegreesIn {
  Quat orientation;
  float degrees = 0;
};
SAMESTEP_FIELDS(FaceDegreesIn, orientation, degrees);

struct BlockOffsetIn {
  CellId from{};
  CellId to{};
};
SAMESTEP_FIELDS(BlockOffsetIn, from, to);

struct PositionPairIn {
  Position a;
  Position b;
};
SAMESTEP_FIELDS(PositionPairIn, a, b);

struct PositionPointIn {
  Position a;
  Position b;
  Vec p;
};
SAMESTEP_FIELDS(PositionPointIn, a, b, p);

struct PositionPlaneIn {
  Position a;
  Position b;
  Plane plane;
};
SAMESTEP_FIELDS(PositionPlaneIn, a, b, plane);

struct PositionBoxIn {
  Position a;
  Position b;
  Box box;
};
SAMESTEP_FIELDS(PositionBoxIn, a, b, box);

struct PlaneSideIn {
  Plane plane;
  Vec p;
  float bias = 0;
};
SAMESTEP_FIELDS(PlaneSideIn, plane, p, bias);

struct PlaneBoxIn {
  Plane plane;
  Box box;
};
SAMESTEP_FIELDS(PlaneBoxIn, plane, box);

struct SnapIn {
  Plane plane;
  Vec v;
};
SAMESTEP_FIELDS(SnapIn, plane, v);

struct SetHeightIn {
  Plane plane;
  Vec p;
};
SAMESTEP_FIELDS(SetHeightIn, plane, p);

struct SetHeightOut {
  bool result = false;
  Vec p;
};
SAMESTEP_FIELDS(SetHeightOut, result, p);

struct RayPlaneIn {
  Plane plane;
  Vec point;
  Vec dir;
};
SAMESTEP_FIELDS(RayPlaneIn, plane, point, dir);

SAMESTEP_FIELDS(SinCos3, sin, cos);

}  // namespace samestep
