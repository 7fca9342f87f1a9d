#include <algorithm>
#include <mutex>

#include "platform/error.hpp"
#include "world/dat/data_files.hpp"
#include "world/dat/install.hpp"
#include "world/dat/records.hpp"
#include "world/format.hpp"
#include "world/validate.hpp"

namespace samestep::world {
namespace dat {
namespace {

namespace fs = std::filesystem;

/// Remembers values up to a total weight, and starts afresh when it is full. Safe to use from many threads.
template <class Id, class Value>
class Cache {
 public:
  explicit Cache(std::size_t capacity) : capacity_(capacity) {}

  [[nodiscard]] std::optional<Value> find(Id id) {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(id);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  void keep(Id id, const Value& value, std::size_t weight) {
    const std::scoped_lock lock(mutex_);
    if (weight_ + weight > capacity_) {
      values_.clear();
      weight_ = 0;
    }
    if (values_.emplace(id, value).second) weight_ += weight;
  }

 private:
  std::mutex mutex_;
  std::map<Id, Value> values_;
  std::size_t weight_ = 0;
  std::size_t capacity_;
};

/// Decodes a record, which must start with its own id and be used up exactly: that catches nearly all damage.
template <class Decode>
auto read_record(const Container& file, const char* kind, std::uint32_t id, const Decode& decode)
    -> std::optional<std::invoke_result_t<Decode, ByteReader&>> {
  const std::optional<std::string> bytes = file.read(id);
  if (!bytes) return std::nullopt;
  try {
    const std::uint32_t own_id = ByteReader(*bytes).u32();
    if (own_id != id) throw Error(formatted("the record starts with another id, 0x{:08X}", own_id));
    ByteReader in(*bytes);
    auto record = decode(in);
    in.expect_end();
    if constexpr (requires { validate(record); }) validate(record);
    return record;
  } catch (const Error& error) {
    throw error.within(formatted("{}: {} 0x{:08X}", file.name(), kind, id));
  }
}

template <class Record>
std::shared_ptr<const Record> shared(std::optional<Record> record) {
  return record ? std::make_shared<const Record>(std::move(*record)) : nullptr;
}

template <class Id>
std::vector<Id> ids_between(const Container& file, std::uint32_t least, std::uint32_t most) {
  const auto wanted = [=](std::uint32_t first, std::uint32_t last) { return first <= most && last >= least; };
  std::vector<Id> ids;
  for (const std::uint32_t id : file.ids(wanted)) ids.push_back(static_cast<Id>(id));
  return ids;
}

Region read_region(const Container& portal) {
  std::optional<Region> region = read_record(portal, "region", kRegionId, decode_region);
  if (!region) throw Error(formatted("{}: the region 0x{:08X} is missing", portal.name(), kRegionId));
  for (const auto& group : region->tables.groups) {
    for (const std::uint32_t id : group) {
      if (region->tables.scenes.contains(id)) continue;
      auto scene = id >> 24U == 0x12 ? read_record(portal, "scene", id, decode_scene) : std::nullopt;
      if (!scene)
        throw Error(formatted("{}: the region names scene 0x{:08X}, which does not exist", portal.name(), id));
      region->tables.scenes.emplace(id, std::move(*scene));
    }
  }
  return std::move(*region);
}

class DataSource final : public Source {
 public:
  DataSource(Container portal, Container cells, std::string name)
      : portal_(std::move(portal)),
        cells_(std::move(cells)),
        info_{.kind = SourceKind::data_files, .name = std::move(name)},
        region_(read_region(portal_)) {
    for (const Container* file : {&portal_, &cells_}) {
      const Provenance own = read_export_mark(file->header()).value_or(Provenance{.game_geometry = true});
      info_.provenance.game_geometry |= own.game_geometry;
      info_.provenance.built_trees |= own.built_trees;
    }
  }

  const SourceInfo& info() const override { return info_; }
  const LandHeights& land_heights() const override { return region_.land_heights; }
  const SceneTables* scene_tables() const override { return &region_.tables; }
  const World* whole() const override { return nullptr; }

  std::vector<ModelId> shape_ids() const override { return ids_between<ModelId>(portal_, 0x01000000, 0x01FFFFFF); }
  std::vector<ModelId> setup_ids() const override { return ids_between<ModelId>(portal_, 0x02000000, 0x02FFFFFF); }
  std::vector<EnvironmentId> environment_ids() const override {
    return ids_between<EnvironmentId>(portal_, kFirstEnvironmentId, kLastEnvironmentId);
  }

  /// Skips the directory nodes that lie wholly among one landblock's cells, which are most of them.
  std::vector<LandblockId> landblock_ids() const override {
    const auto holds_terrain = [](std::uint32_t first, std::uint32_t last) { return (first | 0xFFFFU) <= last; };
    std::vector<LandblockId> ids;
    for (const std::uint32_t id : cells_.ids(holds_terrain)) {
      if (is_on_map(landblock_of(CellId{id}))) ids.push_back(landblock_of(CellId{id}));
    }
    return ids;
  }

  std::vector<CellId> cell_ids(LandblockId landblock) const override {
    return ids_between<CellId>(cells_, raw(cell_in(landblock, ShortCellId::first_room)),
                               raw(cell_in(landblock, ShortCellId::last_room)));
  }

  std::shared_ptr<const Shape> shape(ModelId id) const override {
    return is_shape(id) ? shared(read_record(portal_, "shape", raw(id), decode_shape)) : nullptr;
  }

  std::shared_ptr<const SetupRecord> setup(ModelId id) const override {
    return is_setup(id) ? shared(read_record(portal_, "setup", raw(id), decode_setup)) : nullptr;
  }

  /// Cached, since hundreds of rooms share each.
  std::shared_ptr<const Environment> environment(EnvironmentId id) const override {
    if (raw(id) < kFirstEnvironmentId || raw(id) > kLastEnvironmentId) return nullptr;
    if (auto known = environments_.find(id)) return *known;
    auto environment = shared(read_record(portal_, "environment", raw(id), decode_environment));
    if (environment) environments_.keep(id, environment, element_count(*environment));
    return environment;
  }

  std::shared_ptr<const LandblockRecord> landblock(LandblockId id) const override {
    auto terrain = is_on_map(id) ? read_record(cells_, "terrain", terrain_id(id), decode_terrain) : std::nullopt;
    if (!terrain) return nullptr;
    std::optional<LandblockRecord> landblock = terrain->landblock;
    if (terrain->has_contents) {
      const auto decode = [&](ByteReader& in) { return decode_contents(in, terrain->landblock); };
      landblock = read_record(cells_, "contents", contents_id(id), decode);
      if (!landblock) throw Error(formatted("{}: landblock {}: its contents are missing", cells_.name(), to_hex(id)));
    }
    if (!region_.tables.scenes.empty()) {
      landblock->scenery = place_scenery(region_.tables, *landblock, Terrain(*landblock, region_.land_heights),
                                         [this](ModelId model) { return footprint(model); });
    }
    return shared(std::move(landblock));
  }

  std::shared_ptr<const CellRecord> cell(CellId id) const override {
    const bool is_room = is_indoor(id) && short_id(id) <= ShortCellId::last_room;
    return is_room ? shared(read_record(cells_, "cell", raw(id), decode_cell)) : nullptr;
  }

 private:
  static constexpr std::uint32_t kLastEnvironmentId = 0x0DFFFFFF;

  /// In vertices, polygons and nodes: a few tens of megabytes.
  static constexpr std::size_t kCachedElements = 300'000;

  static std::size_t element_count(const Environment& environment) {
    std::size_t count = 1;
    for (const CellStruct& room : environment.structs) {
      count += room.vertices.size() + room.polygons.size() + room.physics_polygons.size();
      count += room.cell_tree.size() + room.physics_tree.size();
    }
    return count;
  }

  template <class Record>
  std::shared_ptr<const Record> required(std::shared_ptr<const Record> model, ModelId id) const {
    if (!model) throw Error(formatted("{}: scenery needs model {}, which does not exist", portal_.name(), to_hex(id)));
    return model;
  }

  Footprint read_footprint(ModelId id) const {
    if (!is_setup(id)) {
      const auto model = required(shape(id), id);
      return model->polygons.empty() ? Footprint{} : Footprint{model->tree.front().sphere};
    }
    const auto model = required(setup(id), id);
    const auto has_tree = [this](ModelId part) { return !required(shape(part), part)->polygons.empty(); };
    return footprint_of(*model, std::any_of(model->parts.begin(), model->parts.end(), has_tree));
  }

  Footprint footprint(ModelId id) const {
    if (auto known = footprints_.find(id)) return std::move(*known);
    Footprint footprint = read_footprint(id);
    footprints_.keep(id, footprint, 1 + footprint.size());
    return footprint;
  }

  Container portal_;
  Container cells_;
  SourceInfo info_;
  Region region_;
  mutable Cache<EnvironmentId, std::shared_ptr<const Environment>> environments_{kCachedElements};
  mutable Cache<ModelId, Footprint> footprints_{kCachedElements};
};

/// The file of one kind: `path` itself if it is that, or else the one in or beside it.
Container open_file(const fs::path& path, FileKind kind) {
  const auto is_wanted = [kind](const Header& header) {
    constexpr std::uint32_t kHighResolutionTextures = 0x69466948;
    return header.kind == kind && header.subset != kHighResolutionTextures;
  };
  std::error_code ignored;
  const bool is_folder = fs::is_directory(path, ignored);
  if (!is_folder) {
    if (Container given(path); is_wanted(given.header())) return given;
  }
  const fs::path folder = is_folder ? path : path.parent_path();
  const std::optional<fs::path> found = find_file(folder, kind);
  if (!found)
    throw Error(formatted("{}: {} is missing {}", to_utf8(path), file_name(kind), is_folder ? "from it" : "beside it"));
  Container file(*found);
  if (!is_wanted(file.header())) throw Error(file.name() + ": its header says that it is another kind of data file");
  return file;
}

}  // namespace
}  // namespace dat

std::shared_ptr<const Source> open_data_files(const std::filesystem::path& path) {
  dat::Container portal = dat::open_file(path, dat::FileKind::portal);
  dat::Container cells = dat::open_file(path, dat::FileKind::cell);
  return std::make_shared<const dat::DataSource>(std::move(portal), std::move(cells), to_utf8(path));
}

}  // namespace samestep::world
