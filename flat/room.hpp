#pragma once

#include "core/cells/cell.hpp"
#include "flat/cell_tree.hpp"
#include "flat/kernels/spaces.hpp"
#include "flat/trees.hpp"

namespace samestep::flat {

/// A cell struct ready for use, shared by all the rooms that are built on it.
struct RoomGeometry {
  std::shared_ptr<const void> owner;  ///< Of the bytes that the rest views.
  FlatTree walls;
  FlatCellTree volume;
  std::span<const Plane> portal_planes;
};

/// A room whose portals carry their planes, and reach their neighbours by an index into `visible`.
class FlatRoom final : public Room {
 public:
  /// `owner` keeps the bytes of `cell` alive.
  FlatRoom(const CellAsset& cell, std::shared_ptr<const void> owner, std::shared_ptr<const RoomGeometry> geometry);

  bool expand_by_spheres(std::span<const Sphere> spheres, CellList& list, Rules rules) const override;
  bool expand_by_parts(std::span<const Part> parts, CellList& list, Rules rules) const override;
  [[nodiscard]] bool admits_parts(std::size_t portal, std::span<const Part> parts, Rules rules) const override;
  [[nodiscard]] bool contains(Vec point, Rules rules) const override;
  [[nodiscard]] bool is_touched_by(const Sphere& sphere, Rules rules) const override;

  [[nodiscard]] const LocalSpace& space() const { return space_; }

 private:
  /// Null for one that is not in `visible`, or not yet.
  [[nodiscard]] const FlatRoom* behind(const Portal& portal) const {
    return portal.neighbour < visible.size() ? static_cast<const FlatRoom*>(visible[portal.neighbour]) : nullptr;
  }

  LocalSpace space_;
  std::span<const Portal> portals_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const RoomGeometry> geometry_;
};

}  // namespace samestep::flat
