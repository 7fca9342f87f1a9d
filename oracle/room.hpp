#pragma once

#include "core/cells/cell.hpp"
#include "oracle/graph.hpp"

namespace samestep::oracle {

/// A room that looks each portal's polygon, and its neighbour, up by id whenever it needs them.
class GraphRoom final : public Room {
 public:
  /// Throws if a portal names a polygon that the geometry lacks.
  GraphRoom(const CellRecord& record, std::shared_ptr<const CellStructGraph> geometry);

  bool expand_by_spheres(std::span<const Sphere> spheres, CellList& list, Rules rules) const override;
  bool expand_by_parts(std::span<const Part> parts, CellList& list, Rules rules) const override;
  [[nodiscard]] bool admits_parts(std::size_t portal, std::span<const Part> parts, Rules rules) const override;

 private:
  /// Null unless it is in the visible table.
  [[nodiscard]] const Room* neighbour_of(const PortalRecord& portal) const;

  std::shared_ptr<const CellStructGraph> geometry_;
  std::vector<PortalRecord> portals_;
};

}  // namespace samestep::oracle
