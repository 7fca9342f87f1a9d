/// What a storage's trees must answer. `oracle/` and `flat/` each implement all of it, and share none of it.
///
/// Queries work in the tree's own space and never change it. A missing child counts as a leaf without polygons.
/// Quirk: ACE loads the root of a physics tree as an inner node whatever it is, so a tree that is one leaf hits
/// nothing.
#pragma once

#include <optional>

#include "core/collide/polygon.hpp"
#include "core/math/box.hpp"
#include "core/transition/state.hpp"

namespace samestep {

struct Transition;

enum class Containment : std::uint8_t { outside, partly_inside, wholly_inside };

/// The space that belongs to a room: what is in front of every plane along the chain of positive children.
class CellTree {
 public:
  /// How much wider a sphere counts when it is held against a room.
  static constexpr float kSphereMargin = 0.01F;

  virtual ~CellTree() = default;

  [[nodiscard]] virtual bool point_in_cell_tree(Vec point, Rules rules) const = 0;

  /// Quirk: a leaf counts as a plane of zeros, so a chain that ends in one never gives `wholly_inside`.
  [[nodiscard]] virtual Containment sphere_in_cell_tree(const Sphere& sphere, Rules rules) const = 0;

  [[nodiscard]] virtual bool box_in_cell_tree(const Box& box) const = 0;
};

struct Touching {
  bool hit = false;
  std::optional<Polygon> polygon;  ///< The first that was hit; without a hit, the last that was grazed.
};

struct Resting {
  Descent descent;                 ///< The sphere, backed up on to everything that it was sunk in.
  std::optional<Polygon> polygon;  ///< The last that moved it.
};

struct SolidSearch {
  bool found = false;
  bool center_solid = false;
  std::optional<Polygon> polygon;
};

struct Impact {
  Polygon polygon;
  float time = 0;  ///< 0 or 1: only the two ends of the move are tested.
};

/// The collision polygons of a room or a shape.
class PhysicsTree {
 public:
  virtual ~PhysicsTree() = default;

  /// What a sphere at the end of `movement` overlaps. Distance plays no part: traversal order decides.
  [[nodiscard]] virtual Touching find_touching(const Sphere& sphere, Vec movement) const = 0;

  /// Backs a sphere at the end of `movement` up on to the ground that it overlaps.
  [[nodiscard]] virtual Resting find_walkable(const Descent& descent, Vec movement, const Footing& footing) const = 0;

  /// Whether the sphere overlaps ground that supports it.
  [[nodiscard]] virtual bool hits_walkable(const Sphere& sphere, const Footing& footing, Rules rules) const = 0;

  /// Whether the sphere overlaps a polygon or, with `check_center`, has its centre in a solid leaf.
  [[nodiscard]] virtual bool hits_solid(const Sphere& sphere, bool check_center) const = 0;

  /// Looks for a polygon to push the sphere out of, descending as if its radius were `search_radius`.
  [[nodiscard]] virtual SolidSearch find_solid_polygon(const Sphere& sphere, float search_radius, bool check_center,
                                                       Rules rules) const = 0;

  /// The first polygon that the sphere overlaps.
  [[nodiscard]] virtual std::optional<Polygon> static_overlap(const Sphere& sphere) const = 0;

  /// The earliest polygon that a sphere at the start of `movement` moves into; the first wins a tie.
  [[nodiscard]] virtual std::optional<Impact> time_of_impact(const Sphere& sphere, Vec movement) const = 0;

  /// The dispatcher: tests the candidate by the one of six paths that the transition's state calls for, and responds.
  /// The caller has run `cache_local_space_sphere`. `id` names this tree, whose owner has the given `scale`.
  virtual Outcome find_collisions(Transition& t, TreeId id, float scale) const = 0;

  /// Stands in for the dispatcher in an initial placement: tries to push the spheres out of the geometry.
  virtual Outcome placement_insert(Transition& t) const = 0;

  [[nodiscard]] virtual std::optional<Polygon> polygon(PolygonId id) const = 0;
};

}  // namespace samestep
