/// The inputs and outputs of the tree ops. Arguments are in the tree's own space.
#pragma once

#include "harness/ops/state.hpp"

namespace samestep {

struct CellTreePointIn {
  CellId cell{};
  Vec point;
};
SAMESTEP_FIELDS(CellTreePointIn, cell, point);

struct CellTreeSphereIn {
  CellId cell{};
  Sphere sphere;
};
SAMESTEP_FIELDS(CellTreeSphereIn, cell, sphere);

struct CellTreeBoxIn {
  CellId cell{};
  Box box;
};
SAMESTEP_FIELDS(CellTreeBoxIn, cell, box);

struct HitsSolidIn {
  TreeId tree;
  Sphere sphere;
  bool check_center = false;
};
SAMESTEP_FIELDS(HitsSolidIn, tree, sphere, check_center);

struct SolidPolygonIn {
  TreeId tree;
  Sphere sphere;
  float search_radius = 0;
  bool check_center = false;
};
SAMESTEP_FIELDS(SolidPolygonIn, tree, sphere, search_radius, check_center);

struct SolidPolygonOut {
  bool result = false;
  bool center_solid = false;
  std::optional<PolygonId> polygon;
};
SAMESTEP_FIELDS(SolidPolygonOut, result, center_solid, polygon);

/// The sphere is at the end of the movement for `find_touching`, and at its start for `time_of_impact`.
struct TreeMoveIn {
  TreeId tree;
  Sphere sphere;
  Vec movement;
};
SAMESTEP_FIELDS(TreeMoveIn, tree, sphere, movement);

struct TouchingOut {
  bool result = false;
  std::optional<PolygonId> polygon;
};
SAMESTEP_FIELDS(TouchingOut, result, polygon);

struct ImpactOut {
  bool result = false;
  PolygonId polygon{};
  Vec normal;
  float time = 0;  ///< The largest float without a hit.
};
SAMESTEP_FIELDS(ImpactOut, result, polygon, normal, time);

struct HitsWalkableIn {
  TreeId tree;
  Sphere sphere;
  Vec up;
  float walkable_allowance = 0;
};
SAMESTEP_FIELDS(HitsWalkableIn, tree, sphere, up, walkable_allowance);

struct FindWalkableIn {
  TreeId tree;
  Sphere sphere;
  Vec movement;
  Vec up;
  float walkable_allowance = 0;
  float walk_interp = 0;
};
SAMESTEP_FIELDS(FindWalkableIn, tree, sphere, movement, up, walkable_allowance, walk_interp);

struct ProbeWalkableIn {
  TreeId tree;
  Sphere sphere;
  Vec up;
  float distance = 0;
  float walkable_allowance = 0;
  float walk_interp = 0;
};
SAMESTEP_FIELDS(ProbeWalkableIn, tree, sphere, up, distance, walkable_allowance, walk_interp);

struct WalkableOut {
  bool result = false;
  std::optional<PolygonId> polygon;
  Sphere sphere;
  float walk_interp = 0;
};
SAMESTEP_FIELDS(WalkableOut, result, polygon, sphere, walk_interp);

struct StaticOverlapIn {
  TreeId tree;
  Sphere sphere;
};
SAMESTEP_FIELDS(StaticOverlapIn, tree, sphere);

struct OverlapOut {
  bool result = false;
  PolygonId polygon{};
  Vec normal;
};
SAMESTEP_FIELDS(OverlapOut, result, polygon, normal);

/// The local-space fields of `path` are given, and may put the tree anywhere.
struct FindCollisionsIn {
  TreeId tree;
  float scale = 0;
  Mover mover;
  Path path;
  Contact contact;
  std::vector<ListedCell> cell_array;
};
SAMESTEP_SPARSE_FIELDS(FindCollisionsIn, 5, tree, scale, mover, path, contact, cell_array);

struct PlacementInsertIn {
  TreeId tree;
  Mover mover;
  Path path;
  Contact contact;
  std::vector<ListedCell> cell_array;
};
SAMESTEP_SPARSE_FIELDS(PlacementInsertIn, 4, tree, mover, path, contact, cell_array);

/// Which of its six paths the dispatcher takes, from 1.
[[nodiscard]] int dispatcher_path(const Mover& mover, const Path& path);

}  // namespace samestep
