/// Makers of small meshes and rooms, for generated worlds and for tests.
#pragma once

#include <array>
#include <map>

#include "world/tree_builder.hpp"

namespace samestep::world {

/// Numbers points in the order in which they first appear. Points with equal bits share a number.
class VertexPool {
 public:
  /// Throws beyond 65,536 different points.
  [[nodiscard]] std::vector<std::uint16_t> add(std::span<const Vec> points);
  [[nodiscard]] const std::vector<Vec>& vertices() const { return vertices_; }

 private:
  std::vector<Vec> vertices_;
  std::map<std::array<std::uint32_t, 3>, std::uint16_t> numbers_;
};

/// Convex faces, each by its corners, counter-clockwise seen from the front.
using Mesh = std::vector<std::vector<Vec>>;

/// A shape with a built tree, whose polygons are numbered from 0.
[[nodiscard]] Shape make_shape(ModelId id, const Mesh& mesh, Solidity solidity = Solidity::if_closed);

/// The closed solid that a convex face sweeps out along `sweep`, which must point to the face's front.
[[nodiscard]] Mesh prism_mesh(std::span<const Vec> base, Vec sweep);

[[nodiscard]] Mesh box_mesh(const Box& box);

/// The half of a box that is under the slope from its bottom south edge up to its top north edge.
[[nodiscard]] Mesh ramp_mesh(const Box& box);

/// The treads and risers of stairs that climb northwards through the box. Its sides and back are open.
[[nodiscard]] Mesh stairs_mesh(const Box& box, int steps);

/// In counter-clockwise order. North is +y.
enum class Wall : std::uint8_t { south, east, north, west };

[[nodiscard]] constexpr Wall opposite(Wall wall) { return static_cast<Wall>((raw(wall) + 2) % 4); }

/// An opening that rises from the middle of a wall's foot. It may be as large as the wall. A wall has at most one.
struct Doorway {
  Wall wall = Wall::south;
  float width = 2;
  float height = 2.5F;
};

/// The outside of a box with doorways: a building's shell. Build it with `Solidity::always`.
[[nodiscard]] Mesh shell_mesh(const Box& box, std::span<const Doorway> doorways);

/// The inside of a box, with a portal for each doorway, in their order. The portals face into the room.
[[nodiscard]] CellStruct box_room(std::uint32_t id, const Box& box, std::span<const Doorway> doorways);

/// A room of that struct, each of whose portals is an exit until `join_rooms` says otherwise.
[[nodiscard]] CellRecord make_room(CellId id, EnvironmentId environment, const CellStruct& geometry,
                                   const Frame& frame);

/// Makes a portal of each room lead to the other, and lists each as visible from the other.
void join_rooms(CellRecord& a, std::uint16_t portal_of_a, CellRecord& b, std::uint16_t portal_of_b);

/// A building's portals: one for each exit of the room.
[[nodiscard]] std::vector<BuildingPortalRecord> entrances_to(const CellRecord& room);

}  // namespace samestep::world
