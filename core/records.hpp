/// What a world says about where things stand, before any of it is loaded. None of it depends on how trees are stored.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <vector>

#include "core/math/position.hpp"
#include "core/math/solids.hpp"

namespace samestep {

/// The height in metres of each height byte.
using LandHeights = std::array<float, 256>;

/// A landblock's terrain has 9 by 9 vertices, indexed by 9 x + y.
inline constexpr std::size_t kVerticesPerSide = 9;
inline constexpr std::size_t kLandVertices = kVerticesPerSide * kVerticesPerSide;

/// The deepest tree that may be traversed, since traversals recurse. The game's deepest has 193 levels.
inline constexpr std::size_t kMaxTreeDepth = 2000;

/// An object made of several shapes, or of spheres or cylinders.
struct SetupRecord {
  static constexpr std::uint32_t kFreeHeading = 4;  ///< Takes its end orientation at once.
  static constexpr std::uint32_t kHasTree = 8;      ///< Says that some part has a physics tree. Never trusted.

  ModelId id{};
  std::uint32_t flags = 0;
  std::vector<ModelId> parts;
  std::vector<Frame> part_frames;  ///< One for each part.
  std::vector<Vec> part_scales;    ///< One for each part, or empty for scale 1.
  std::vector<Cylinder> cylinders;
  std::vector<Sphere> spheres;
  float height = 0;
  float radius = 0;
  float step_up = 0;
  float step_down = 0;
  Sphere sorting_sphere;
};

/// A model at a frame in its landblock's coordinates, even when a room owns it.
struct Placement {
  ModelId model{};
  Frame frame;
};

/// A tree, rock or bush that the terrain gives rise to. Its cells and the offsets of its parts are those of scale 1.
struct SceneryPlacement {
  ModelId model{};
  Position position;
  float scale = 1;
};

/// `other_portal` of a portal that has no partner.
inline constexpr std::uint16_t kNoPortal = 0xFFFF;

struct PortalRecord {
  static constexpr std::uint16_t kExactMatch = 1;
  static constexpr std::uint16_t kRoomInFront = 2;  ///< The room is on the positive side of the portal's plane.
  static constexpr std::uint16_t kExit = 4;         ///< Set on every exit, though only `other_cell` is consulted.

  std::uint16_t flags = 0;
  PolygonId polygon{};       ///< Among the drawn polygons of the room's cell struct.
  ShortCellId other_cell{};  ///< `outdoors` makes it an exit.
  std::uint16_t other_portal = kNoPortal;
};

/// A room: an indoor cell.
struct CellRecord {
  static constexpr std::uint32_t kSeenOutside = 1;
  static constexpr std::uint32_t kHasStatics = 2;

  CellId id{};
  std::uint32_t flags = 0;
  EnvironmentId environment{};
  std::uint32_t cell_struct = 0;
  Frame frame;
  std::vector<PortalRecord> portals;
  std::vector<ShortCellId> visible;
  std::vector<Placement> statics;
};

/// A way into a building from outdoors.
struct BuildingPortalRecord {
  std::uint16_t flags = 0;
  ShortCellId other_cell{};
  std::uint16_t other_portal = kNoPortal;
  std::vector<ShortCellId> visible;
};

struct BuildingRecord {
  ModelId model{};
  Frame frame;
  std::vector<BuildingPortalRecord> portals;
};

/// Names a static by its owner and its index there: "0xA9B40100/0" for a room's, "0xA9B4/3" for a landblock's.
/// A landblock owns under the short id `outdoors`, and numbers its scenery on from its listed statics.
struct StaticName {
  CellId owner{};
  std::uint32_t index = 0;

  friend constexpr auto operator<=>(const StaticName&, const StaticName&) = default;
};

/// The outcome of loading for one landblock: the statics that its cells hold, whoever owns them, in the order in which
/// they were registered. It lets a piece of a world behave as it did within the whole.
struct ResolvedStatic {
  StaticName name;
  ModelId model{};
  Position position;
  float scale = 1;            ///< Applied after the parts are placed, as for scenery.
  std::vector<CellId> cells;  ///< All that it is registered in, in this landblock or not.
};

struct LandblockRecord {
  LandblockId id{};
  std::array<std::uint8_t, kLandVertices> heights{};
  std::array<std::uint16_t, kLandVertices> terrain{};  ///< Road in bits 0-1, type in 2-6, scenery class in 11-15.
  std::uint32_t cell_count = 0;                        ///< As stored. It can be wrong, and is never trusted.
  std::vector<Placement> statics;
  std::vector<BuildingRecord> buildings;
  std::vector<SceneryPlacement> scenery;

  /// When present, this is all that the landblock's cells hold: `statics` and `scenery`, here and in its rooms, are
  /// not placed, and no static of another landblock is added.
  std::optional<std::vector<ResolvedStatic>> resolved;
};

}  // namespace samestep
