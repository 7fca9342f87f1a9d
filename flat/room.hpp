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

  void finish_loading() override;

  /// `Kernels::keeps_to_itself`.
  [[nodiscard]] bool keeps(std::span<const Sphere> spheres, Rules rules) const;

  [[nodiscard]] const LocalSpace& space() const { return space_; }

 private:
  /// Null for one that is not in `visible`, or not yet.
  [[nodiscard]] const FlatRoom* behind(const Portal& portal) const {
    return portal.neighbour < visible.size() ? static_cast<const FlatRoom*>(visible[portal.neighbour]) : nullptr;
  }

  [[nodiscard]] Plane guard_of(std::size_t portal) const;
  [[nodiscard]] unsigned guards_passed(std::span<const Sphere> spheres) const;
  [[nodiscard]] bool expand_through(const Portal& portal, std::span<const Sphere> spheres, CellList& list,
                                    Rules rules) const;

  LocalSpace space_;

  /// For each of the first four portals, a plane in the landblock's coordinates such that a sphere which is well behind
  /// it does not get through. It is one of the planes that the portal's test reads. Zeros turn no sphere away.
  FourPlanes guards_ = FourPlanes::of({}, {}, {}, {});

  std::span<const Portal> portals_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const RoomGeometry> geometry_;
};

}  // namespace samestep::flat
