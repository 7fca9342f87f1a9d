/// The inputs and outputs of the ops on spheres and cylinders. Cell ids serve only for block offsets.
#pragma once

#include "harness/ops/state.hpp"

namespace samestep {

struct SpheresIn {
  Sphere a;
  Sphere b;
};
SAMESTEP_FIELDS(SpheresIn, a, b);

struct CollisionTimeIn {
  Vec move;
  Vec from;
  float s = 0;  ///< The sum of the radii.
};
SAMESTEP_FIELDS(CollisionTimeIn, move, from, s);

struct SlideSphereIn {
  std::int32_t sphere_num = 0;
  Vec normal;
  Mover mover;
  Path path;
  Contact contact;
  std::vector<ListedCell> cell_array;
};
SAMESTEP_SPARSE_FIELDS(SlideSphereIn, 5, sphere_num, normal, mover, path, contact, cell_array);

struct SlideSphereOut {
  Outcome result{};
  Vec normal;
  Path path;
  Contact contact;
  Mover mover;
  std::vector<ListedCell> cell_array;
  bool stop_velocity = false;
};
SAMESTEP_SPARSE_FIELDS(SlideSphereOut, 4, result, normal, path, contact, mover, cell_array, stop_velocity);

struct SphereObstacleIn {
  Sphere sphere;
  Position position;  ///< Of its owner, as is the scale.
  float scale = 0;
  bool is_creature = false;
  Mover mover;
  Path path;
  Contact contact;
  std::vector<ListedCell> cell_array;
};
SAMESTEP_SPARSE_FIELDS(SphereObstacleIn, 7, sphere, position, scale, is_creature, mover, path, contact, cell_array);

struct CylinderObstacleIn {
  Cylinder cylinder;
  Position position;
  float scale = 0;
  Mover mover;
  Path path;
  Contact contact;
  std::vector<ListedCell> cell_array;
};
SAMESTEP_SPARSE_FIELDS(CylinderObstacleIn, 6, cylinder, position, scale, mover, path, contact, cell_array);

}  // namespace samestep
