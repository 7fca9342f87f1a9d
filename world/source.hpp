/// Where a world's records come from, one at a time, so that a whole install need never be in memory.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "world/world.hpp"

namespace samestep {
struct SceneTables;
}  // namespace samestep

namespace samestep::world {

enum class SourceKind : std::uint8_t { town, world_file, data_files, dumps, random, memory, package };

struct SourceInfo {
  SourceKind kind = SourceKind::memory;
  std::string name;  ///< As the user would give it to `--world`. Errors start with it.
  Provenance provenance;
  std::vector<std::string> notes;  ///< What the user should hear about it, a sentence each.
};

/// Immutable, and safe to read from many threads. A lookup gives null for an id that the world lacks, and throws for a
/// damaged record; a record that is returned is consistent in itself, its trees included.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual const SourceInfo& info() const = 0;
  [[nodiscard]] virtual const LandHeights& land_heights() const = 0;

  /// Each list is in ascending order.
  [[nodiscard]] virtual std::vector<ModelId> shape_ids() const = 0;
  [[nodiscard]] virtual std::vector<ModelId> setup_ids() const = 0;
  [[nodiscard]] virtual std::vector<EnvironmentId> environment_ids() const = 0;
  [[nodiscard]] virtual std::vector<LandblockId> landblock_ids() const = 0;
  [[nodiscard]] virtual std::vector<CellId> cell_ids(LandblockId landblock) const = 0;

  [[nodiscard]] virtual std::shared_ptr<const Shape> shape(ModelId id) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const SetupRecord> setup(ModelId id) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const Environment> environment(EnvironmentId id) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const LandblockRecord> landblock(LandblockId id) const = 0;  ///< With scenery.
  [[nodiscard]] virtual std::shared_ptr<const CellRecord> cell(CellId id) const = 0;

  /// The whole world if it is held in memory, with its sites, names and load order; null if it is read on demand.
  [[nodiscard]] virtual const World* whole() const = 0;

  /// The tables from which the landblocks' scenery is derived; null if it is simply listed.
  [[nodiscard]] virtual const SceneTables* scene_tables() const { return nullptr; }
};

/// A source over a world in memory. Throws unless the world is consistent. `info.provenance` is taken from the world.
[[nodiscard]] std::shared_ptr<const Source> source_of(World world, SourceInfo info = {.name = "world"});

}  // namespace samestep::world
