#include "harness/inspect.hpp"

#include <algorithm>
#include <array>

#include "core/scene/engine.hpp"
#include "flat/package.hpp"
#include "harness/candidates/built_in.hpp"
#include "world/json_writer.hpp"
#include "world/validate.hpp"

namespace samestep {
namespace {

std::uint64_t depth_of(const world::Tree& tree) {
  std::uint64_t deepest = 0;
  std::vector<std::pair<std::int32_t, std::uint64_t>> pending;
  if (!tree.empty()) pending.emplace_back(0, 1);
  while (!pending.empty()) {
    const auto [index, depth] = pending.back();
    pending.pop_back();
    deepest = std::max(deepest, depth);
    const world::Node& node = tree[static_cast<std::size_t>(index)];
    for (const std::int32_t child : {node.pos, node.neg}) {
      if (!node.is_leaf && child != world::kNoChild) pending.emplace_back(child, depth + 1);
    }
  }
  return deepest;
}

struct Tally {
  std::uint64_t landblocks = 0;
  std::uint64_t shapes = 0;
  std::uint64_t setups = 0;
  std::uint64_t environments = 0;
  std::uint64_t rooms = 0;
  std::uint64_t portals = 0;
  std::uint64_t buildings = 0;
  std::uint64_t statics = 0;
  std::uint64_t scenery = 0;
  std::uint64_t cell_structs = 0;
  std::uint64_t polygons = 0;
  std::uint64_t trees = 0;
  std::uint64_t tree_nodes = 0;
  std::uint64_t deepest_tree = 0;

  void add(const world::Tree& tree) {
    if (!tree.empty()) ++trees;
    tree_nodes += tree.size();
    deepest_tree = std::max(deepest_tree, depth_of(tree));
  }

  void add(const world::Environment& environment) {
    for (const world::CellStruct& each : environment.structs) {
      ++cell_structs;
      polygons += each.physics_polygons.size();
      add(each.cell_tree);
      add(each.physics_tree);
    }
  }

  void add(const world::Source& source, LandblockId id) {
    const auto landblock = source.landblock(id);
    buildings += landblock->buildings.size();
    statics += landblock->statics.size();
    scenery += landblock->scenery.size();
    for (const CellId cell_id : source.cell_ids(id)) {
      const auto cell = source.cell(cell_id);
      ++rooms;
      portals += cell->portals.size();
      statics += cell->statics.size();
    }
  }

  [[nodiscard]] decltype(Inspection::counts) counts() const {
    return {{"landblocks", landblocks},
            {"cells", rooms},
            {"portals", portals},
            {"buildings", buildings},
            {"statics", statics},
            {"scenery", scenery},
            {"shapes", shapes},
            {"setups", setups},
            {"environments", environments},
            {"cell_structs", cell_structs},
            {"polygons", polygons},
            {"trees", trees},
            {"tree_nodes", tree_nodes},
            {"deepest_tree", deepest_tree}};
  }
};

Inspection inspect_package(const OpenWorld& world, const std::function<void(double)>& progress) {
  const flat::Package& package = *world.package();
  const auto report = [&](double before, std::size_t done, std::size_t total) {
    if (progress) progress(before + (0.5 * static_cast<double>(done) / static_cast<double>(total)));
    return true;
  };
  flat::PackageContents contents =
      package.check([&](std::size_t done, std::size_t total) { return report(0, done, total); }).value();

  std::vector<LandblockId> landblocks;
  for (const flat::AssetKey& key : package.keys()) {
    if (key.kind == flat::AssetKind::landblock) landblocks.push_back(static_cast<LandblockId>(key.id));
  }
  Scene scene(world.flat(), {});
  for (std::size_t i = 0; i < landblocks.size(); ++i) {
    static_cast<void>(scene.landblock(landblocks[i]));
    bound_memory(scene);
    report(0.5, i, landblocks.size());
  }

  std::uint64_t shared = 0;
  for (const auto& [kind, tally] : contents.kinds) shared += tally.shared;
  return {world.source().info(),
          {{"landblocks", landblocks.size()},
           {"cells", contents.kinds[flat::AssetKind::cell].assets},
           {"shapes", contents.kinds[flat::AssetKind::shape].assets},
           {"setups", contents.kinds[flat::AssetKind::setup].assets},
           {"cell_structs", contents.kinds[flat::AssetKind::cell_struct].assets},
           {"shared_payloads", shared},
           {"bytes", contents.file_bytes},
           {"package_version", package.header().version},
           {"bake_version", package.header().bake_version}},
          landblocks};
}

}  // namespace

std::string_view name_of(world::SourceKind kind) {
  switch (kind) {
    case world::SourceKind::town: return "built-in town";
    case world::SourceKind::world_file: return "world file";
    case world::SourceKind::data_files: return "game data files";
    case world::SourceKind::dumps: return "dumps";
    case world::SourceKind::random: return "random world";
    case world::SourceKind::package: return "package";
    default: return "world in memory";
  }
}

Inspection inspect(const OpenWorld& world, const std::function<void(double)>& progress) {
  if (world.is_package_alone()) return inspect_package(world, progress);
  const world::Source& source = world.source();
  world::validate_references(source);
  const std::vector<ModelId> shapes = source.shape_ids();
  const std::vector<ModelId> setups = source.setup_ids();
  const std::vector<EnvironmentId> environments = source.environment_ids();
  const std::vector<LandblockId> landblocks = source.landblock_ids();

  const std::array engines{open_engine({"graph"}, world), open_engine({"flat"}, world)};
  double done = 0;
  const auto load = [&](const auto& into) {
    for (const auto& engine : engines) {
      into(engine->scene());
      bound_memory(engine->scene());
    }
    if (progress) progress(++done / static_cast<double>(shapes.size() + setups.size() + landblocks.size()));
  };

  Tally tally{landblocks.size(), shapes.size(), setups.size(), environments.size()};
  for (const EnvironmentId id : environments) tally.add(*source.environment(id));
  for (const ModelId id : shapes) {
    const auto shape = source.shape(id);
    tally.polygons += shape->polygons.size();
    tally.add(shape->tree);
    load([&](Scene& scene) { static_cast<void>(scene.model(id)); });
  }
  for (const ModelId id : setups) load([&](Scene& scene) { static_cast<void>(scene.model(id)); });
  for (const LandblockId id : landblocks) {
    tally.add(source, id);
    load([&](Scene& scene) { static_cast<void>(scene.landblock(id)); });
  }
  return {source.info(), tally.counts(), landblocks};
}

void write_inspection(JsonWriter& out, const Inspection& inspection) {
  const world::SourceInfo& info = inspection.info;
  out.begin_object().key("format").string("samestep-inspection").key("version").integer(1);
  out.key("world").string(info.name).key("kind").string(name_of(info.kind));
  out.key("game_geometry").boolean(info.provenance.game_geometry);
  out.key("built_trees").boolean(info.provenance.built_trees);
  for (const auto& [name, value] : inspection.counts) out.key(name).unsigned_integer(value);
  out.key("landblock_ids").begin_array(JsonLayout::one_line);
  for (const LandblockId id : inspection.landblocks) out.string(to_hex(id));
  out.end_array().key("notes").begin_array();
  for (const std::string& note : info.notes) out.string(note);
  out.end_array().end_object();
}

}  // namespace samestep
