#include "flat/bake/assets.hpp"

#include "flat/bake/flatten.hpp"
#include "oracle/storage.hpp"
#include "platform/error.hpp"

namespace samestep::bake {
namespace {

using flat::AssetKey;
using flat::AssetKind;

class FlattenedSource final : public flat::AssetSource {
 public:
  FlattenedSource(std::shared_ptr<const world::Source> source, const Fault* fault)
      : source_(std::move(source)), fault_(fault != nullptr ? *fault : Fault{}) {}

  const std::string& name() const override { return source_->info().name; }

  std::optional<flat::Blob> find(const AssetKey& key) const override {
    std::optional<Bytes> bytes = make(key);
    if (!bytes) return std::nullopt;
    const auto owner = std::make_shared<const Bytes>(std::move(*bytes));
    return flat::Blob{*owner, owner};
  }

 private:
  std::optional<Bytes> make(const AssetKey& key) const {
    switch (key.kind) {
      case AssetKind::world: return flatten_as(key, source_->land_heights(), oracle::load_order_of(*source_));
      case AssetKind::shape:
        if (const auto shape = source_->shape(ModelId{key.id})) {
          return flatten_as(key, spoiled(oracle::load_shape(*shape)));
        }
        break;
      case AssetKind::setup:
        if (const auto setup = source_->setup(ModelId{key.id})) return flatten_as(key, spoiled(*setup));
        break;
      case AssetKind::cell_struct:
        if (const auto geometry = oracle::find_cell_struct(*source_, EnvironmentId{key.id}, key.part)) {
          return flatten_as(key, spoiled(oracle::load_cell_struct(*geometry)));
        }
        break;
      case AssetKind::landblock:
        if (const auto landblock = source_->landblock(static_cast<LandblockId>(key.id))) {
          return flatten_as(key, *landblock, source_->cell_ids(landblock->id));
        }
        break;
      case AssetKind::cell:
        if (const auto cell = source_->cell(CellId{key.id})) return make_cell(key, *cell);
        break;
    }
    return std::nullopt;
  }

  Bytes make_cell(const AssetKey& key, CellRecord cell) const {
    const auto geometry = oracle::find_cell_struct(*source_, cell.environment, cell.cell_struct);
    if (!geometry) {
      const AssetKey missing{AssetKind::cell_struct, raw(cell.environment), cell.cell_struct};
      throw Error(name() + ": " + to_string(missing) + " does not exist");
    }
    if (fault_.spoil_cell != nullptr) fault_.spoil_cell(cell);
    return flatten_as(key, cell, *geometry);
  }

  template <class Graph>
  Graph spoiled(Graph graph) const {
    if (fault_.spoil_tree != nullptr) fault_.spoil_tree(graph.physics);
    return graph;
  }

  SetupRecord spoiled(SetupRecord setup) const {
    if (fault_.spoil_setup != nullptr) fault_.spoil_setup(setup);
    return setup;
  }

  /// The source's own errors say where they happened; the flattener's do not.
  Bytes flatten_as(const AssetKey& key, const auto&... records) const {
    try {
      return flatten(records...);
    } catch (const Error& error) {
      throw error.within(name() + ": " + to_string(key));
    }
  }

  std::shared_ptr<const world::Source> source_;
  Fault fault_;
};

}  // namespace

std::shared_ptr<const flat::AssetSource> flatten_on_demand(std::shared_ptr<const world::Source> source,
                                                           const Fault* fault) {
  return std::make_shared<const FlattenedSource>(std::move(source), fault);
}

}  // namespace samestep::bake
