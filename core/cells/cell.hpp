/// The loaded world: land cells and rooms, gathered in landblocks. Immutable once loaded, and shared by all threads.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "core/cells/cell_list.hpp"
#include "core/cells/object.hpp"
#include "core/land/terrain.hpp"

namespace samestep {

/// A `LandCell` or, if its id is indoor, a `Room`.
struct Cell {
  CellId id{};
  std::vector<const Object*> statics;  ///< All that overlap it, in order of registration.
};

/// A convex indoor cell. Each storage has its own kind, which walks its own form of the portals.
class Room : public Cell {
 public:
  virtual ~Room() = default;

  /// For each portal that the spheres reach, adds the neighbour to `list`, or a placeholder if it is not in `visible`.
  /// Returns whether they reach an exit.
  virtual bool expand_by_spheres(std::span<const Sphere> spheres, CellList& list, Rules rules) const = 0;

  /// The same for the boxes of an object's parts.
  virtual bool expand_by_parts(std::span<const Part> parts, CellList& list, Rules rules) const = 0;

  /// Whether one of the parts of an outdoor object gets in through this room's portal number `portal`.
  [[nodiscard]] virtual bool admits_parts(std::size_t portal, std::span<const Part> parts, Rules rules) const = 0;

  [[nodiscard]] virtual bool contains(Vec point, Rules rules) const {
    return cell_tree->point_in_cell_tree(global_to_local(position.frame(), point), rules);
  }

  [[nodiscard]] virtual bool is_touched_by(const Sphere& sphere, Rules rules) const {
    const Sphere local{global_to_local(position.frame(), sphere.center), sphere.radius};
    return cell_tree->sphere_in_cell_tree(local, rules) != Containment::outside;
  }

  /// Called once, when `visible` is complete.
  virtual void finish_loading() {}

  Position position;
  bool seen_outside = false;
  const CellTree* cell_tree = nullptr;        ///< The derived class keeps both trees alive.
  const PhysicsTree* physics_tree = nullptr;  ///< Never null: a room without walls has an empty tree.

  /// The rooms that can be seen from here, in the order of its record. A portal leads only to a room in this table.
  /// The loader appends to it as those rooms finish loading, so until then it holds only the first few.
  std::vector<const Room*> visible;
};

struct Building {
  struct Entrance {
    ShortCellId room{};
    std::uint16_t portal = kNoPortal;  ///< The room's portal that it leads to.
  };

  std::uint32_t index = 0;  ///< Among its landblock's records.
  std::shared_ptr<const Model> model;
  Part shell;  ///< Part 0 of the model. It is solid inside.
  std::vector<Entrance> entrances;
};

struct LandCell : Cell {
  const Terrain* terrain = nullptr;
  const Building* building = nullptr;

  [[nodiscard]] const Patch& patch() const { return terrain->patch(land_cell_index(id)); }
};

[[nodiscard]] inline const Room& as_room(const Cell& cell) { return static_cast<const Room&>(cell); }
[[nodiscard]] inline const LandCell& as_land(const Cell& cell) { return static_cast<const LandCell&>(cell); }

struct Static {
  StaticName name;
  std::shared_ptr<const Model> model;
  Object object;
  std::vector<CellId> cells;  ///< Those it is registered in, in order.
};

/// A room's place in its landblock's array. It is huge for an id that is no room's.
[[nodiscard]] constexpr std::size_t room_index(ShortCellId cell) {
  return raw(cell) - std::size_t{raw(ShortCellId::first_room)};
}

/// It stands alone: it keeps alive whatever its cells point to, a neighbour's overhanging statics included.
struct Landblock {
  Landblock(const LandblockRecord& record, const LandHeights& land_heights);
  Landblock(const Landblock&) = delete;
  Landblock& operator=(const Landblock&) = delete;

  /// Null if it has no such room.
  [[nodiscard]] const Room* room(ShortCellId cell) const {
    const std::size_t index = room_index(cell);
    return index < rooms.size() ? rooms[index].get() : nullptr;
  }

  LandblockId id;
  Terrain terrain;
  std::array<LandCell, kLandCells> land;
  std::vector<std::unique_ptr<Room>> rooms;  ///< By `room_index`, with nulls in the gaps.
  std::vector<std::unique_ptr<Building>> buildings;
  std::vector<std::shared_ptr<const Static>> statics;  ///< Its own and those in its cells, in order of registration.
};

}  // namespace samestep
