#include "oracle/storage.hpp"

#include <algorithm>

#include "core/scene/shelf.hpp"
#include "oracle/room.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep::oracle {
namespace {

class GraphStorage final : public Storage {
 public:
  explicit GraphStorage(std::shared_ptr<const world::Source> source) : source_(std::move(source)) {}

  const LandHeights& land_heights() const override { return source_->land_heights(); }
  std::vector<CellId> room_ids(LandblockId landblock) const override { return source_->cell_ids(landblock); }
  std::optional<LoadOrder> load_order() const override { return load_order_of(*source_); }

  std::optional<LandblockRecord> landblock(LandblockId id) const override {
    const auto record = source_->landblock(id);
    return record ? std::optional(*record) : std::nullopt;
  }

  RoomPlan room(CellId id) const override {
    const auto record = source_->cell(id);
    if (!record) throw Error(missing("cell " + to_hex(id)));
    auto geometry = geometry_of(*record);
    const auto is_exit = [](const PortalRecord& portal) { return portal.other_cell == ShortCellId::outdoors; };
    try {
      return {std::make_unique<GraphRoom>(*record, std::move(geometry)), record->visible, record->statics,
              std::any_of(record->portals.begin(), record->portals.end(), is_exit)};
    } catch (const Error& error) {
      throw error.within(formatted("{}: cell {}", source_->info().name, to_hex(id)));
    }
  }

  Shape shape(ModelId id) const override {
    const auto record = source_->shape(id);
    if (!record) throw Refusal(missing("shape " + to_hex(id)));
    const auto graph = std::make_shared<const ShapeGraph>(load_shape(*record));
    Shape shape{id, graph->bound(), graph->box()};
    if (graph->has_tree()) shape.tree = {graph, &graph->physics};
    return shape;
  }

  SetupRecord setup(ModelId id) const override {
    const auto record = source_->setup(id);
    if (!record) throw Refusal(missing("setup " + to_hex(id)));
    return *record;
  }

 private:
  std::shared_ptr<const CellStructGraph> geometry_of(const CellRecord& cell) const {
    return structs_.get({cell.environment, cell.cell_struct}, [&] {
      const auto record = find_cell_struct(*source_, cell.environment, cell.cell_struct);
      if (!record) {
        throw Error(missing(formatted("struct {} of environment {}", cell.cell_struct, to_hex(cell.environment))));
      }
      return std::make_shared<const CellStructGraph>(load_cell_struct(*record));
    });
  }

  std::string missing(const std::string& what) const {
    return formatted("{}: {} does not exist", source_->info().name, what);
  }

  std::shared_ptr<const world::Source> source_;
  Shelf<std::pair<EnvironmentId, std::uint32_t>, CellStructGraph> structs_;
};

}  // namespace

std::shared_ptr<const Storage> open_storage(std::shared_ptr<const world::Source> source) {
  return std::make_shared<const GraphStorage>(std::move(source));
}

std::optional<LoadOrder> load_order_of(const world::Source& source) {
  const world::World* whole = source.whole();
  if (whole == nullptr) return std::nullopt;
  LoadOrder order;
  for (const LandblockRecord& landblock : whole->landblocks) order.landblocks.push_back(landblock.id);
  for (const CellRecord& cell : whole->cells) order.rooms.push_back(cell.id);
  return order;
}

std::shared_ptr<const world::CellStruct> find_cell_struct(const world::Source& source, EnvironmentId environment,
                                                          std::uint32_t id) {
  const auto owner = source.environment(environment);
  if (!owner) return nullptr;
  for (const world::CellStruct& each : owner->structs) {
    if (each.id == id) return {owner, &each};
  }
  return nullptr;
}

}  // namespace samestep::oracle
