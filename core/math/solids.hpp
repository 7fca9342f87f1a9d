/// Spheres and cylinders.
#pragma once

#include "core/math/vec.hpp"

namespace samestep {

struct Sphere {
  Vec center;
  float radius = 0;
};

/// It stays upright however its owner is turned.
struct Cylinder {
  Vec base;  ///< The centre of its bottom face.
  float radius = 0;
  float height = 0;
};

/// Touching is not enough.
[[nodiscard]] constexpr bool spheres_overlap(const Sphere& a, const Sphere& b) {
  const float reach = a.radius + b.radius;
  return length_sq(b.center - a.center) < reach * reach;
}

[[nodiscard]] constexpr Sphere scaled(const Sphere& sphere, float scale) {
  return {sphere.center * scale, sphere.radius * scale};
}

}  // namespace samestep
