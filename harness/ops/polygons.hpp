/// The inputs and outputs of the polygon ops. A polygon's plane is `make_plane` of its vertices.
#pragma once

#include "core/collide/polygon.hpp"
#include "harness/ops/core_fields.hpp"

namespace samestep {

using Vertices = std::vector<Vec>;

struct MakePlaneIn {
  Vertices vertices;
};
SAMESTEP_FIELDS(MakePlaneIn, vertices);

struct MakePlaneOut {
  Plane plane;
};
SAMESTEP_FIELDS(MakePlaneOut, plane);

struct PolygonSphereIn {
  Vertices vertices;
  Sphere sphere;
};
SAMESTEP_FIELDS(PolygonSphereIn, vertices, sphere);

struct PolygonSphereOut {
  bool result = false;
  Vec contact_point;
};
SAMESTEP_FIELDS(PolygonSphereOut, result, contact_point);

struct MovingSphereIn {
  Vertices vertices;
  Sphere sphere;
  Vec movement;
};
SAMESTEP_FIELDS(MovingSphereIn, vertices, sphere, movement);

struct MovingSphereOut {
  bool result = false;
  bool hit_polygon = false;  ///< It was hit or grazed.
};
SAMESTEP_FIELDS(MovingSphereOut, result, hit_polygon);

struct WalkableHitsIn {
  Vertices vertices;
  Sphere sphere;
  Vec up;
  float walkable_allowance = 0;
};
SAMESTEP_FIELDS(WalkableHitsIn, vertices, sphere, up, walkable_allowance);

struct CheckWalkableIn {
  Vertices vertices;
  Sphere sphere;
  Vec up;
  bool small = false;
};
SAMESTEP_FIELDS(CheckWalkableIn, vertices, sphere, up, small);

struct CrossedEdgeIn {
  Vertices vertices;
  Sphere sphere;
  Vec up;
};
SAMESTEP_FIELDS(CrossedEdgeIn, vertices, sphere, up);

struct CrossedEdgeOut {
  bool result = false;
  Vec normal;
};
SAMESTEP_FIELDS(CrossedEdgeOut, result, normal);

struct AdjustSphereIn {
  Vertices vertices;
  Sphere sphere;
  Vec movement;
  float walk_interp = 0;
};
SAMESTEP_FIELDS(AdjustSphereIn, vertices, sphere, movement, walk_interp);

struct AdjustSphereOut {
  bool result = false;
  Sphere sphere;
  float walk_interp = 0;
};
SAMESTEP_FIELDS(AdjustSphereOut, result, sphere, walk_interp);

struct TimeToTouchIn {
  Vertices vertices;
  float radius = 0;
  Vec start;
  Vec movement;
};
SAMESTEP_FIELDS(TimeToTouchIn, vertices, radius, start, movement);

struct TimeOut {
  double time = 0;
};
SAMESTEP_FIELDS(TimeOut, time);

struct PushOutIn {
  Vertices vertices;
  Sphere sphere;
  std::optional<Sphere> companion;
  float radius = 0;
  bool center_solid = false;
  bool check_center = false;
};
SAMESTEP_FIELDS(PushOutIn, vertices, sphere, companion, radius, center_solid, check_center);

struct PushOutOut {
  Sphere sphere;
  std::optional<Sphere> companion;
};
SAMESTEP_FIELDS(PushOutOut, sphere, companion);

struct PointInPolygonXyIn {
  Vertices vertices;
  Vec point;
  Facing facing{};
};
SAMESTEP_FIELDS(PointInPolygonXyIn, vertices, point, facing);

struct PointInPolygonIn {
  Vertices vertices;
  Vec point;
};
SAMESTEP_FIELDS(PointInPolygonIn, vertices, point);

struct PolygonRayIn {
  Vertices vertices;
  std::int32_t sides = 0;
  Vec point;
  Vec dir;
};
SAMESTEP_FIELDS(PolygonRayIn, vertices, sides, point, dir);

struct RayOut {
  bool result = false;
  float time = 0;
};
SAMESTEP_FIELDS(RayOut, result, time);

}  // namespace samestep
