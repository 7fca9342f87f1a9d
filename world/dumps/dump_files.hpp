/// Finding dumps and reading each by itself.
#pragma once

#include <filesystem>

#include "world/world.hpp"

namespace samestep::world {

/// The room's portals have no partners yet, and its struct no id or environment.
struct CellDump {
  CellRecord room;
  CellStruct geometry;
};

struct DumpFiles {
  std::map<CellId, CellDump> cells;
  std::map<ModelId, Shape> shapes;
  std::vector<std::string> notes;
};

[[nodiscard]] DumpFiles read_dump_files(const std::filesystem::path& file_or_folder);

}  // namespace samestep::world
