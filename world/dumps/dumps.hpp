/// A world from the cell and object dumps of the client OpenAC. docs/dumps.md has the formats and what is assumed.
#pragma once

#include <filesystem>

#include "world/json.hpp"
#include "world/world.hpp"

namespace samestep::world {

/// Whether a document is a cell dump or an object dump, sound or not.
[[nodiscard]] bool is_dump(Json root);

struct DumpWorld {
  World world;
  std::vector<std::string> notes;  ///< What was built, assumed or found odd, a sentence each.
};

/// Reads one dump, or all those in a folder and below it, where other files are passed over. Throws for a damaged
/// dump, for two that differ and have one id, and when there is none.
[[nodiscard]] DumpWorld read_dumps(const std::filesystem::path& file_or_folder);

}  // namespace samestep::world
