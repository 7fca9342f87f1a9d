#include <algorithm>

#include "platform/error.hpp"
#include "world/dat/data_files.hpp"
#include "world/dat/install.hpp"
#include "world/dat/records.hpp"
#include "world/format.hpp"

namespace samestep::world {
namespace dat {
namespace {

namespace fs = std::filesystem;

/// Where a file goes. An export holds no textures or sounds, so replacing a real install's file would ruin it.
fs::path target_in(const fs::path& folder, FileKind kind) {
  const std::optional<fs::path> old = find_file(folder, kind);
  if (!old) return folder / file_name(kind);
  const MappedFile file(*old);
  Header header;
  if (file.bytes().size() >= sizeof(Header)) std::memcpy(header.text.data(), file.bytes().data(), header.text.size());
  if (read_export_mark(header)) return *old;
  throw Error(to_utf8(*old) + ": samestep did not write this file, and will not replace it; choose another folder");
}

class Exporter {
 public:
  Exporter(const Source& source, Selection selection) : source_(source), selection_(std::move(selection)) {}

  void write_portal_file(ContainerWriter& file) {
    for (const ModelId id : selection_.shapes) add(file, "shape", *source_.shape(id));
    for (const ModelId id : selection_.setups) add(file, "setup", *source_.setup(id));
    for (const EnvironmentId id : selection_.environments) {
      const auto environment = source_.environment(id);
      add(file, "environment", *environment);
      for (const CellStruct& room : environment->structs) {
        if (room.cell_tree.empty() || room.physics_tree.empty()) ++treeless_structs_;
      }
    }
    const SceneTables none;
    const SceneTables& tables = source_.scene_tables() != nullptr ? *source_.scene_tables() : none;
    for (const auto& [id, scene] : tables.scenes) file.add(id, encode_scene(id, scene));
    file.add(kRegionId, encode_region(source_.land_heights(), tables));
  }

  void write_cell_file(ContainerWriter& file) {
    for (const LandblockId id : selection_.landblocks) {
      for (const CellId cell : source_.cell_ids(id)) add(file, "cell", *source_.cell(cell));
      const LandblockRecord landblock = storable(*source_.landblock(id));
      if (has_contents(landblock)) {
        file.add(contents_id(id), encoded("landblock", landblock, encode_contents));
      }
      file.add(terrain_id(id), encode_terrain(landblock));
    }
  }

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    const auto note = [&](std::size_t count, const char* sentence) {
      if (count > 0) notes.push_back(formatted("{} ({}).", sentence, count));
    };
    note(scaled_scenery_, "Data files cannot scale a static, so scaled scenery was written at scale 1");
    note(resolved_landblocks_, "Data files cannot hold resolved object lists, so landblocks lost theirs");
    note(treeless_structs_, "A room must have both trees in data files, so structs without one got an empty leaf");
    if (const World* world = source_.whole()) {
      const auto by_id = [](const auto& a, const auto& b) { return a.id < b.id; };
      if (!std::is_sorted(world->landblocks.begin(), world->landblocks.end(), by_id) ||
          !std::is_sorted(world->cells.begin(), world->cells.end(), by_id)) {
        notes.emplace_back("Data files load in order of id, and this world does not: object lists may differ.");
      }
      const Names& names = world->names;
      note(world->sites.size() + names.models.size() + names.structs.size() + names.cells.size(),
           "Data files have no place for names and sites, which do not affect collision");
    }
    return notes;
  }

 private:
  template <class Record>
  std::string encoded(const char* kind, const Record& record, std::string (*encoder)(const Record&)) const {
    try {
      return encoder(record);
    } catch (const Error& error) {
      throw error.within(formatted("{}: {} {}", source_.info().name, kind, to_hex(record.id)));
    }
  }

  template <class Record>
  void add(ContainerWriter& file, const char* kind, const Record& record) const {
    file.add(raw(record.id), encoded<Record>(kind, record, encode));
  }

  /// Scenery without tables to derive it from becomes statics, which keeps its names and its order.
  LandblockRecord storable(LandblockRecord landblock) {
    if (landblock.resolved) ++resolved_landblocks_;
    if (source_.scene_tables() != nullptr) return landblock;
    for (const SceneryPlacement& object : landblock.scenery) {
      landblock.statics.push_back({object.model, object.position.frame()});
      if (object.scale != 1) ++scaled_scenery_;
    }
    return landblock;
  }

  const Source& source_;
  Selection selection_;
  std::size_t scaled_scenery_ = 0;
  std::size_t resolved_landblocks_ = 0;
  std::size_t treeless_structs_ = 0;
};

}  // namespace
}  // namespace dat

std::vector<std::string> write_data_files(const Source& source, const std::filesystem::path& folder,
                                          const LandblockFilter& only) {
  using dat::FileKind;
  dat::Exporter exporter(source, select(source, only, SceneModels::all));
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw Error(formatted("{}: cannot make the folder: {}", to_utf8(folder), failure.message()));

  const std::string mark = dat::export_mark(source.info().provenance);
  dat::ContainerWriter portal(dat::target_in(folder, FileKind::portal), FileKind::portal, mark);
  dat::ContainerWriter cells(dat::target_in(folder, FileKind::cell), FileKind::cell, mark);
  exporter.write_portal_file(portal);
  exporter.write_cell_file(cells);
  portal.finish();
  cells.finish();
  portal.commit();
  cells.commit();
  return exporter.notes();
}

}  // namespace samestep::world
