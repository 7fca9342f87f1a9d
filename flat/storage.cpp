#include "flat/storage.hpp"

#include <algorithm>

#include "core/scene/shelf.hpp"
#include "flat/kernels/kernels.hpp"
#include "flat/room.hpp"
#include "flat/validate.hpp"
#include "platform/error.hpp"

namespace samestep::flat {
namespace {

/// A validated view, with what keeps its bytes alive.
template <class Asset>
struct Held {
  Asset view;
  std::shared_ptr<const void> owner;
};

template <class T>
std::vector<T> copy_of(std::span<const T> array) {
  return {array.begin(), array.end()};
}

LandblockRecord record_of(const LandblockAsset& asset) {
  LandblockRecord record{.id = asset.head.id, .cell_count = asset.head.cell_count};
  std::copy(asset.heights.begin(), asset.heights.end(), record.heights.begin());
  std::copy(asset.terrain.begin(), asset.terrain.end(), record.terrain.begin());
  record.statics = copy_of(asset.statics);
  record.scenery = copy_of(asset.scenery);
  for (const auto& [placement, entrances] : asset.buildings) {
    record.buildings.push_back({placement.model, placement.frame});
    for (const LandblockAsset::Entrance& entrance : entrances.of(asset.entrances)) {
      record.buildings.back().portals.push_back({static_cast<std::uint16_t>(entrance.flags), entrance.other_cell,
                                                 entrance.other_portal, copy_of(entrance.visible.of(asset.visible))});
    }
  }
  if (asset.head.is_resolved != 0) record.resolved.emplace();
  for (const auto& [name, model, position, scale, cells] : asset.resolved) {
    record.resolved->push_back({name, model, position, scale, copy_of(cells.of(asset.cells))});
  }
  return record;
}

class FlatStorage final : public Storage {
 public:
  explicit FlatStorage(std::shared_ptr<const AssetSource> assets)
      : assets_(std::move(assets)), world_(get<WorldAsset>({AssetKind::world})) {}

  const LandHeights& land_heights() const override { return world_.view.land_heights; }

  std::optional<LoadOrder> load_order() const override {
    if (world_.view.has_load_order == 0) return std::nullopt;
    return LoadOrder{copy_of(world_.view.landblocks), copy_of(world_.view.rooms)};
  }

  std::optional<LandblockRecord> landblock(LandblockId id) const override {
    const auto asset = find<LandblockAsset>({AssetKind::landblock, raw(id)});
    return asset ? std::optional(record_of(asset->view)) : std::nullopt;
  }

  std::vector<CellId> room_ids(LandblockId landblock) const override {
    std::vector<CellId> ids;
    if (const auto asset = find<LandblockAsset>({AssetKind::landblock, raw(landblock)})) {
      for (const ShortCellId room : asset->view.rooms) ids.push_back(cell_in(landblock, room));
    }
    return ids;
  }

  RoomPlan room(CellId id) const override {
    auto [cell, owner] = get<CellAsset>({AssetKind::cell, raw(id)});
    const auto is_exit = [](const Portal& portal) { return portal.other_cell == ShortCellId::outdoors; };
    return {std::make_unique<FlatRoom>(cell, owner, geometry_of(cell.head)), copy_of(cell.visible),
            copy_of(cell.statics), std::any_of(cell.portals.begin(), cell.portals.end(), is_exit)};
  }

  Shape shape(ModelId id) const override {
    auto [asset, owner] = get<ShapeAsset>({AssetKind::shape, raw(id)});
    if (asset.tree.faces.empty()) return {id, asset.bound, asset.box};
    const auto tree = std::make_shared<const Held<FlatTree>>(Held<FlatTree>{FlatTree(asset.tree), std::move(owner)});
    return {id, asset.bound, asset.box, {tree, &tree->view}};
  }

  SetupRecord setup(ModelId id) const override {
    const auto [asset, owner] = get<SetupAsset>({AssetKind::setup, raw(id)});
    return {.id = id,
            .flags = asset.head.flags,
            .parts = copy_of(asset.parts),
            .part_frames = copy_of(asset.part_frames),
            .part_scales = copy_of(asset.part_scales),
            .cylinders = copy_of(asset.cylinders),
            .spheres = copy_of(asset.spheres),
            .height = asset.head.height,
            .radius = asset.head.radius,
            .step_up = asset.head.step_up,
            .step_down = asset.head.step_down,
            .sorting_sphere = asset.head.sorting_sphere};
  }

  std::unique_ptr<Kernels> kernels() const override { return tuned_kernels(); }

 private:
  template <class Asset>
  std::optional<Held<Asset>> find(const AssetKey& key) const {
    std::optional<Blob> blob = assets_->find(key);
    if (!blob) return std::nullopt;
    try {
      Held<Asset> asset{view_of<Asset>(blob->bytes), std::move(blob->owner)};
      validate(asset.view, key);
      return asset;
    } catch (const Error& error) {
      throw error.within(assets_->name() + ": " + to_string(key));
    }
  }

  template <class Asset>
  Held<Asset> get(const AssetKey& key) const {
    std::optional<Held<Asset>> asset = find<Asset>(key);
    if (asset) return std::move(*asset);
    const std::string message = assets_->name() + ": " + to_string(key) + " does not exist";
    // Any question may name a model, but only the world's own records name the other kinds.
    if (key.kind == AssetKind::shape || key.kind == AssetKind::setup) throw Refusal(message);
    throw Error(message);
  }

  std::shared_ptr<const RoomGeometry> geometry_of(const CellAsset::Head& cell) const {
    const AssetKey key{AssetKind::cell_struct, raw(cell.environment), cell.cell_struct};
    return structs_.get(key, [&] {
      auto [asset, owner] = get<CellStructAsset>(key);
      return std::make_shared<const RoomGeometry>(
          RoomGeometry{std::move(owner), FlatTree(asset.tree), FlatCellTree(asset.cell_nodes), asset.portal_planes});
    });
  }

  std::shared_ptr<const AssetSource> assets_;
  Held<WorldAsset> world_;
  Shelf<AssetKey, RoomGeometry> structs_;
};

}  // namespace

std::shared_ptr<const Storage> open_storage(std::shared_ptr<const AssetSource> assets) {
  return std::make_shared<const FlatStorage>(std::move(assets));
}

}  // namespace samestep::flat
