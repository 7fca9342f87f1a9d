#pragma once

#include "core/cells/kernels.hpp"

namespace samestep {

/// Looks cells up by id, in a world that is loaded or in one that is still loading.
class CellFinder {
 public:
  explicit CellFinder(std::unique_ptr<Kernels> kernels) : kernels_(std::move(kernels)) {}
  virtual ~CellFinder() = default;

  [[nodiscard]] Kernels& kernels() { return *kernels_; }

  /// Null if it is missing.
  [[nodiscard]] const Landblock* landblock(LandblockId id) {
    Recent& recent = recent_[((column_of(id) % kRecentSide) * kRecentSide) + (row_of(id) % kRecentSide)];
    if (recent.id != raw(id)) recent = {raw(id), find_landblock(id)};
    return recent.landblock;
  }

  /// Null if the landblock is missing or the id names no land cell. Throws for a room that its landblock lacks.
  [[nodiscard]] const Cell* cell(CellId id) {
    if (id != last_id_) {
      last_cell_ = look_up(id);
      last_id_ = id;
    }
    return last_cell_;
  }

 protected:
  [[nodiscard]] virtual const Landblock* find_landblock(LandblockId id) = 0;

  /// Called for a room that its landblock does not hold, or not yet. Throws unless it is overridden.
  virtual const Room& load_room(CellId id);

  void forget_landblocks() {
    recent_ = {};
    last_id_ = CellId::nowhere;
    last_cell_ = nullptr;
  }

 private:
  /// A square of landblocks this wide fits in the table without a clash.
  static constexpr int kRecentSide = 4;

  struct Recent {
    int id = -1;
    const Landblock* landblock = nullptr;
  };

  [[nodiscard]] const Cell* look_up(CellId id);

  CellId last_id_ = CellId::nowhere;  ///< A move asks for the same cell again and again.
  const Cell* last_cell_ = nullptr;
  std::unique_ptr<Kernels> kernels_;
  std::array<Recent, std::size_t{kRecentSide} * kRecentSide> recent_;
};

}  // namespace samestep
