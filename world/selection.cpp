#include "world/selection.hpp"

#include <algorithm>
#include <set>

#include "core/land/scenery.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep::world {
namespace {

[[noreturn]] void fail_missing(const Source& source, LandblockId id) {
  const auto distance = [id](LandblockId other) {
    const int east = column_of(other) - column_of(id);
    const int north = row_of(other) - row_of(id);
    return (east * east) + (north * north);
  };
  const std::vector<LandblockId> all = source.landblock_ids();
  const auto nearest =
      std::min_element(all.begin(), all.end(), [&](auto a, auto b) { return distance(a) < distance(b); });
  const std::string hint =
      nearest == all.end() ? "" : formatted("; did you mean {}, the nearest on the map?", to_hex(*nearest));
  throw Error(formatted("{}: it has no landblock {}{}", source.info().name, to_hex(id), hint));
}

/// Gathers what landblocks refer to.
class Needs {
 public:
  explicit Needs(const Source& source) : source_(source) {}

  void add_landblock(LandblockId id) {
    const auto landblock = source_.landblock(id);
    add_models(landblock->statics);
    add_models(landblock->buildings);
    add_models(landblock->scenery);
    if (landblock->resolved) add_models(*landblock->resolved);
    for (const CellId cell_id : source_.cell_ids(id)) {
      const auto cell = source_.cell(cell_id);
      add_models(cell->statics);
      if (environments_.insert(cell->environment).second)
        require(source_.environment(cell->environment), cell->environment);
    }
  }

  void add_scenes(const SceneTables& tables) {
    for (const auto& [id, scene] : tables.scenes) {
      for (const SceneEntry& entry : scene) {
        // An entry that is never placed may name anything.
        if (source_.setup(entry.model) || source_.shape(entry.model)) add_model(entry.model);
      }
    }
  }

  [[nodiscard]] Selection selection(std::vector<LandblockId> landblocks) const {
    const auto first_setup = std::find_if(models_.begin(), models_.end(), is_setup);
    return {std::move(landblocks),
            {models_.begin(), first_setup},
            {first_setup, models_.end()},
            {environments_.begin(), environments_.end()}};
  }

 private:
  template <class Placed>
  void add_models(const std::vector<Placed>& list) {
    for (const Placed& placed : list) add_model(placed.model);
  }

  void add_model(ModelId id) {
    if (!models_.insert(id).second) return;
    const auto setup = source_.setup(id);
    if (!setup) return require(source_.shape(id), id);
    for (const ModelId part : setup->parts) {
      require(source_.shape(part), part);
      models_.insert(part);
    }
  }

  template <class Record, class Id>
  void require(const std::shared_ptr<Record>& record, Id id) const {
    if (!record)
      throw Error(
          formatted("{}: the chosen landblocks need {}, which does not exist", source_.info().name, to_hex(id)));
  }

  const Source& source_;
  std::set<ModelId> models_;
  std::set<EnvironmentId> environments_;
};

World without_the_rest(World world, const Selection& chosen) {
  const auto lacks = [](const auto& ids, auto id) { return !std::binary_search(ids.begin(), ids.end(), id); };
  std::erase_if(world.shapes, [&](const Shape& shape) { return lacks(chosen.shapes, shape.id); });
  std::erase_if(world.setups, [&](const SetupRecord& setup) { return lacks(chosen.setups, setup.id); });
  std::erase_if(world.environments, [&](const Environment& each) { return lacks(chosen.environments, each.id); });
  std::erase_if(world.landblocks, [&](const LandblockRecord& each) { return lacks(chosen.landblocks, each.id); });
  std::erase_if(world.cells, [&](const CellRecord& cell) { return lacks(chosen.landblocks, landblock_of(cell.id)); });
  std::erase_if(world.sites, [&](const Site& site) { return lacks(chosen.landblocks, landblock_of(site.cell)); });
  return world;
}

}  // namespace

std::vector<LandblockId> chosen_landblocks(const Source& source, const LandblockFilter& only) {
  if (only.empty()) return source.landblock_ids();
  for (const LandblockId id : only) {
    if (!source.landblock(id)) fail_missing(source, id);
  }
  const std::set<LandblockId> sorted(only.begin(), only.end());
  return {sorted.begin(), sorted.end()};
}

Selection select(const Source& source, const LandblockFilter& only, SceneModels scene_models) {
  std::vector<LandblockId> landblocks = chosen_landblocks(source, only);
  if (only.empty()) return {std::move(landblocks), source.shape_ids(), source.setup_ids(), source.environment_ids()};
  Needs needs(source);
  for (const LandblockId id : landblocks) needs.add_landblock(id);
  if (scene_models == SceneModels::all && source.scene_tables() != nullptr) needs.add_scenes(*source.scene_tables());
  return needs.selection(std::move(landblocks));
}

World read_whole(const Source& source, const LandblockFilter& only) {
  const Selection chosen = select(source, only, SceneModels::placed);
  if (const World* whole = source.whole()) return only.empty() ? *whole : without_the_rest(*whole, chosen);
  World world{.land_heights = source.land_heights(), .provenance = source.info().provenance};
  for (const ModelId id : chosen.shapes) world.shapes.push_back(*source.shape(id));
  for (const ModelId id : chosen.setups) world.setups.push_back(*source.setup(id));
  for (const EnvironmentId id : chosen.environments) world.environments.push_back(*source.environment(id));
  for (const LandblockId id : chosen.landblocks) {
    world.landblocks.push_back(*source.landblock(id));
    for (const CellId cell : source.cell_ids(id)) world.cells.push_back(*source.cell(cell));
  }
  return world;
}

}  // namespace samestep::world
