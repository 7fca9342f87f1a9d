/// Trees for geometry that comes without them. They are valid, but they are not the game's: since the order of
/// polygons decides ties, a query can give another polygon than the game's tree would.
#pragma once

#include <span>

#include "core/math/box.hpp"
#include "world/world.hpp"

namespace samestep::world {

/// When the space behind the polygons is marked solid.
enum class Solidity : std::uint8_t {
  if_closed,  ///< When every edge has its reverse and the polygons face outwards. So never for a room.
  always,     ///< For a building's shell, which is solid though it has doorways.
};

/// The positions of a polygon's vertices. Throws if it names one that does not exist.
[[nodiscard]] std::vector<Vec> outline_of(const Polygon& polygon, std::span<const Vec> vertices);

/// The least box that holds the points; zero for none.
[[nodiscard]] Box box_around(std::span<const Vec> points);

/// A sphere that holds the points with 0.01 to spare, as the game's bounding spheres do.
[[nodiscard]] Sphere sphere_around(std::span<const Vec> points);

/// A physics tree in which a sphere's descent reaches every polygon that the sphere overlaps.
///
/// The root is an inner node and every inner node has both children. A polygon is listed on both sides of a plane that
/// it crosses, touches or lies in, and each leaf keeps the order of `polygons`. A polygon with a coordinate that is not
/// finite, or is beyond a million kilometres, is in no leaf. Size and depth are bounded whatever the input: where
/// splitting would pass the bounds, a larger leaf is left, and is not solid.
[[nodiscard]] Tree build_physics_tree(std::span<const Vec> vertices, std::span<const Polygon> polygons,
                                      Solidity solidity = Solidity::if_closed);

/// The cell tree of the convex space in front of all the planes. Repeated planes and those that are not finite are
/// left out. Throws if the rest need more than `kMaxTreeDepth` levels.
[[nodiscard]] Tree build_cell_tree(std::span<const Plane> planes);

/// A shape with a built tree, or with none if it has no faces.
[[nodiscard]] Shape make_shape(ModelId id, std::vector<Vec> vertices, std::vector<Polygon> faces,
                               Solidity solidity = Solidity::if_closed);

}  // namespace samestep::world
