#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/cells/kernels.hpp"

namespace samestep {

/// A room that is ready to be loaded, and what loading it involves.
struct RoomPlan {
  std::unique_ptr<Room> room;  ///< Complete but for its `visible` table and its statics.
  std::vector<ShortCellId> visible;
  std::vector<Placement> statics;
  bool has_exit = false;
};

/// The order in which a world that is loaded at once takes its landblocks and rooms. It decides the order of statics.
struct LoadOrder {
  std::vector<LandblockId> landblocks;
  std::vector<CellId> rooms;
};

/// One way of holding a world's geometry: the object graph, or flat arrays. The rest of the core is the same for both.
/// It is safe to use from many threads. Asking for a shape, setup or room that the world lacks throws.
class Storage {
 public:
  virtual ~Storage() = default;

  [[nodiscard]] virtual const LandHeights& land_heights() const = 0;
  [[nodiscard]] virtual std::optional<LandblockRecord> landblock(LandblockId id) const = 0;
  [[nodiscard]] virtual std::vector<CellId> room_ids(LandblockId landblock) const = 0;  ///< In ascending order.
  [[nodiscard]] virtual RoomPlan room(CellId id) const = 0;

  /// Makes them afresh: the caller shares them.
  [[nodiscard]] virtual Shape shape(ModelId id) const = 0;
  [[nodiscard]] virtual SetupRecord setup(ModelId id) const = 0;

  /// None for a world that is loaded on demand, which behaves as if loaded in ascending order of id.
  [[nodiscard]] virtual std::optional<LoadOrder> load_order() const = 0;

  /// New kernels for one thread.
  [[nodiscard]] virtual std::unique_ptr<Kernels> kernels() const { return std::make_unique<Kernels>(); }
};

}  // namespace samestep
