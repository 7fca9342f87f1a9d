#include "world/tiled.hpp"

#include <algorithm>

#include "core/land/grid.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep::world {
namespace {

class TiledSource final : public Source {
 public:
  TiledSource(std::shared_ptr<const Source> pattern, TiledSize size)
      : pattern_(std::move(pattern)),
        info_{.name = pattern_->info().name + ", tiled", .provenance = pattern_->info().provenance},
        count_(size.landblocks) {
    std::size_t rooms = 0;
    for (const LandblockId id : pattern_->landblock_ids()) {
      const std::size_t own = pattern_->cell_ids(id).size();
      (own == 0 ? bare_ : with_rooms_).push_back(id);
      rooms += own;
    }
    if (bare_.empty() && with_rooms_.empty()) throw Error(pattern_->info().name + ": has no landblock to tile");
    if (rooms > 0)
      count_with_rooms_ = bare_.empty() ? count_ : std::min(count_, size.cells * with_rooms_.size() / rooms);
    while (side_ * side_ < count_) ++side_;
  }

  const SourceInfo& info() const override { return info_; }
  const LandHeights& land_heights() const override { return pattern_->land_heights(); }
  const World* whole() const override { return nullptr; }

  std::vector<ModelId> shape_ids() const override { return pattern_->shape_ids(); }
  std::vector<ModelId> setup_ids() const override { return pattern_->setup_ids(); }
  std::vector<EnvironmentId> environment_ids() const override { return pattern_->environment_ids(); }
  std::shared_ptr<const Shape> shape(ModelId id) const override { return pattern_->shape(id); }
  std::shared_ptr<const SetupRecord> setup(ModelId id) const override { return pattern_->setup(id); }
  std::shared_ptr<const Environment> environment(EnvironmentId id) const override { return pattern_->environment(id); }

  std::vector<LandblockId> landblock_ids() const override {
    std::vector<LandblockId> ids(count_);
    for (std::size_t i = 0; i < count_; ++i)
      ids[i] = landblock_at(static_cast<int>(i / side_), static_cast<int>(i % side_));
    return ids;
  }

  std::vector<CellId> cell_ids(LandblockId landblock) const override {
    const std::optional<LandblockId> original = original_of(landblock);
    std::vector<CellId> ids = original ? pattern_->cell_ids(*original) : std::vector<CellId>{};
    for (CellId& id : ids) id = cell_in(landblock, short_id(id));
    return ids;
  }

  std::shared_ptr<const LandblockRecord> landblock(LandblockId id) const override {
    const std::optional<LandblockId> original = original_of(id);
    if (!original) return nullptr;
    auto copy = std::make_shared<LandblockRecord>(*pattern_->landblock(*original));
    copy->id = id;
    copy->resolved.reset();
    for (SceneryPlacement& object : copy->scenery) object.position.cell = cell_in(id, short_id(object.position.cell));
    // What stands outside its own landblock is never placed, and at the edge of the square could be off the map.
    const auto is_off_map = [outdoors = cell_in(id, ShortCellId::outdoors)](const auto& placed) {
      return adjust_to_outside(outdoors, placed.frame.origin).cell == CellId::nowhere;
    };
    std::erase_if(copy->statics, is_off_map);
    std::erase_if(copy->buildings, is_off_map);
    return copy;
  }

  std::shared_ptr<const CellRecord> cell(CellId id) const override {
    const std::optional<LandblockId> original = original_of(landblock_of(id));
    const auto room = original ? pattern_->cell(cell_in(*original, short_id(id))) : nullptr;
    if (!room) return nullptr;
    auto copy = std::make_shared<CellRecord>(*room);
    copy->id = id;
    return copy;
  }

 private:
  /// The pattern's landblock that `id` is a copy of.
  std::optional<LandblockId> original_of(LandblockId id) const {
    const auto row = static_cast<std::size_t>(row_of(id));
    const std::size_t index = (static_cast<std::size_t>(column_of(id)) * side_) + row;
    if (row >= side_ || index >= count_) return std::nullopt;
    const std::size_t earlier_with_rooms = index * count_with_rooms_ / count_;
    const bool has_rooms = (index + 1) * count_with_rooms_ / count_ > earlier_with_rooms;
    if (has_rooms) return with_rooms_[earlier_with_rooms % with_rooms_.size()];
    return bare_[(index - earlier_with_rooms) % bare_.size()];
  }

  std::shared_ptr<const Source> pattern_;
  SourceInfo info_;
  std::vector<LandblockId> bare_;
  std::vector<LandblockId> with_rooms_;
  std::size_t count_;
  std::size_t count_with_rooms_ = 0;
  std::size_t side_ = 1;
};

}  // namespace

std::shared_ptr<const Source> tiled(std::shared_ptr<const Source> pattern, TiledSize size) {
  if (size.landblocks == 0 || size.landblocks > kRetailSize.landblocks) {
    throw Error(formatted("a tiled world has 1 to {} landblocks, not {}", kRetailSize.landblocks, size.landblocks));
  }
  return std::make_shared<const TiledSource>(std::move(pattern), size);
}

}  // namespace samestep::world
