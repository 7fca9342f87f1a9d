#include "world/source.hpp"

#include <algorithm>

#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/validate.hpp"

namespace samestep::world {
namespace {

/// One of a world's lists, by id. Making it checks each record.
template <class Record>
class Index {
 public:
  using Id = decltype(Record::id);

  Index(const std::vector<Record>& records, const SourceInfo& info, const char* kind) {
    for (const Record& record : records) {
      try {
        validate(record);
        if (!records_.emplace(record.id, &record).second) throw Error("it appears twice");
      } catch (const Error& error) {
        throw error.within(formatted("{}: {} {}", info.name, kind, to_hex(record.id)));
      }
    }
  }

  [[nodiscard]] const Record* find(Id id) const {
    const auto found = records_.find(id);
    return found == records_.end() ? nullptr : found->second;
  }

  [[nodiscard]] std::vector<Id> ids(Id first = Id{}, Id last = static_cast<Id>(~0U >> (32 - (8 * sizeof(Id))))) const {
    std::vector<Id> ids;
    for (auto at = records_.lower_bound(first); at != records_.end() && at->first <= last; ++at)
      ids.push_back(at->first);
    return ids;
  }

 private:
  std::map<Id, const Record*> records_;
};

class MemorySource final : public Source {
 public:
  MemorySource(World world, SourceInfo info)
      : world_(std::make_shared<const World>(std::move(world))),
        info_(std::move(info)),
        shapes_(world_->shapes, info_, "shape"),
        setups_(world_->setups, info_, "setup"),
        environments_(world_->environments, info_, "environment"),
        landblocks_(world_->landblocks, info_, "landblock"),
        cells_(world_->cells, info_, "cell") {
    info_.provenance = world_->provenance;
    for (const CellRecord& cell : world_->cells) {
      if (landblocks_.find(landblock_of(cell.id)) != nullptr) continue;
      throw Error(formatted("{}: cell {}: its landblock {} does not exist", info_.name, to_hex(cell.id),
                            to_hex(landblock_of(cell.id))));
    }
  }

  const SourceInfo& info() const override { return info_; }
  const LandHeights& land_heights() const override { return world_->land_heights; }

  std::vector<ModelId> shape_ids() const override { return shapes_.ids(); }
  std::vector<ModelId> setup_ids() const override { return setups_.ids(); }
  std::vector<EnvironmentId> environment_ids() const override { return environments_.ids(); }
  std::vector<LandblockId> landblock_ids() const override { return landblocks_.ids(); }
  std::vector<CellId> cell_ids(LandblockId landblock) const override {
    return cells_.ids(cell_in(landblock, ShortCellId::first_room), cell_in(landblock, ShortCellId::last_room));
  }

  std::shared_ptr<const Shape> shape(ModelId id) const override { return shared(shapes_.find(id)); }
  std::shared_ptr<const SetupRecord> setup(ModelId id) const override { return shared(setups_.find(id)); }
  std::shared_ptr<const Environment> environment(EnvironmentId id) const override {
    return shared(environments_.find(id));
  }
  std::shared_ptr<const LandblockRecord> landblock(LandblockId id) const override {
    return shared(landblocks_.find(id));
  }
  std::shared_ptr<const CellRecord> cell(CellId id) const override { return shared(cells_.find(id)); }

  const World* whole() const override { return world_.get(); }

 private:
  /// A record keeps the whole world alive.
  template <class Record>
  std::shared_ptr<const Record> shared(const Record* record) const {
    return record == nullptr ? nullptr : std::shared_ptr<const Record>(world_, record);
  }

  std::shared_ptr<const World> world_;
  SourceInfo info_;
  Index<Shape> shapes_;
  Index<SetupRecord> setups_;
  Index<Environment> environments_;
  Index<LandblockRecord> landblocks_;
  Index<CellRecord> cells_;
};

}  // namespace

std::shared_ptr<const Source> source_of(World world, SourceInfo info) {
  auto source = std::make_shared<const MemorySource>(std::move(world), std::move(info));
  validate_references(*source);
  return source;
}

}  // namespace samestep::world
