#include "harness/world.hpp"

#include <map>
#include <mutex>

#include "core/scene/atlas.hpp"
#include "flat/bake/assets.hpp"
#include "flat/package.hpp"
#include "flat/storage.hpp"
#include "harness/package_fit.hpp"
#include "oracle/storage.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/open.hpp"

namespace samestep {
namespace {

/// Stands where the source of a package would be. Nothing is ever rebuilt from flat assets.
class AbsentSource final : public world::Source {
 public:
  explicit AbsentSource(const flat::Package& package)
      : info_{.kind = world::SourceKind::package,
              .name = package.name(),
              .provenance = {.game_geometry = (package.header().provenance & flat::PackageHeader::kGameGeometry) != 0,
                             .built_trees = (package.header().provenance & flat::PackageHeader::kBuiltTrees) != 0}} {}

  const world::SourceInfo& info() const override { return info_; }
  const world::World* whole() const override { return nullptr; }

  const LandHeights& land_heights() const override { throw absence(); }
  std::vector<ModelId> shape_ids() const override { throw absence(); }
  std::vector<ModelId> setup_ids() const override { throw absence(); }
  std::vector<EnvironmentId> environment_ids() const override { throw absence(); }
  std::vector<LandblockId> landblock_ids() const override { throw absence(); }
  std::vector<CellId> cell_ids(LandblockId /*landblock*/) const override { throw absence(); }
  std::shared_ptr<const world::Shape> shape(ModelId /*id*/) const override { throw absence(); }
  std::shared_ptr<const SetupRecord> setup(ModelId /*id*/) const override { throw absence(); }
  std::shared_ptr<const world::Environment> environment(EnvironmentId /*id*/) const override { throw absence(); }
  std::shared_ptr<const LandblockRecord> landblock(LandblockId /*id*/) const override { throw absence(); }
  std::shared_ptr<const CellRecord> cell(CellId /*id*/) const override { throw absence(); }

 private:
  [[nodiscard]] Error absence() const {
    return Error(info_.name +
                 ": a package serves only `flat`, and this needs the graph or the records that it was baked from: "
                 "give their source as the world, as in `sweep --world SOURCE --package FILE`");
  }

  world::SourceInfo info_;
};

}  // namespace

struct OpenWorld::Forms {
  std::mutex mutex;
  std::map<std::pair<std::string, Rules::Word>, std::shared_ptr<const Atlas>> loaded;
};

OpenWorld::OpenWorld(std::shared_ptr<const world::Source> source, std::shared_ptr<const flat::Package> package)
    : source_(std::move(source)), package_(std::move(package)), forms_(std::make_shared<Forms>()) {}

std::shared_ptr<const Atlas> OpenWorld::graph(Rules rules) const {
  if (is_package_alone()) static_cast<void>(source_->land_heights());  // Fails now, rather than in some case.
  return form("graph", rules, [&] { return open_atlas(oracle::open_storage(source_), rules); });
}

std::shared_ptr<const Atlas> OpenWorld::flat(Rules rules) const {
  return form("flat", rules, [&] { return open_atlas(flat_storage(), rules); });
}

std::shared_ptr<const Storage> OpenWorld::flat_storage() const {
  return flat::open_storage(package_ ? package_ : bake::flatten_on_demand(source_));
}

std::shared_ptr<const Atlas> OpenWorld::form(const std::string& name, Rules rules,
                                             const std::function<std::shared_ptr<const Atlas>()>& load) const {
  const std::scoped_lock lock(forms_->mutex);
  std::shared_ptr<const Atlas>& atlas = forms_->loaded[{name, loading_rules(rules).bits}];
  if (!atlas) atlas = load();
  return atlas;
}

OpenWorld open_world(const std::string& what, const std::string& package) {
  const auto open_package = [](const std::string& file) {
    return std::make_shared<const flat::Package>(path_from_utf8(file));
  };
  if (what == "town" || !flat::is_package(path_from_utf8(what))) {
    const std::shared_ptr<const world::Source> source = world::open_source(what);
    const std::shared_ptr<const flat::Package> baked = package.empty() ? nullptr : open_package(package);
    if (baked) refuse_foreign_package(*baked, *source);
    return OpenWorld(source, baked);
  }
  if (!package.empty()) throw Error(what + ": it is a package, but beside --package the world must be its source");
  const std::shared_ptr<const flat::Package> alone = open_package(what);
  return OpenWorld(std::make_shared<const AbsentSource>(*alone), alone);
}

}  // namespace samestep
