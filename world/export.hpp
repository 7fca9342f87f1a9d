/// What `samestep export` does.
#pragma once

#include <filesystem>

#include "world/selection.hpp"

namespace samestep::world {

/// Writes a world file if `path` ends in ".json", and otherwise a folder of data files. Missing folders are made.
/// Gives a sentence for each kind of thing that the format could not hold.
[[nodiscard]] std::vector<std::string> export_world(const Source& source, const std::filesystem::path& path,
                                                    const LandblockFilter& only = {});

}  // namespace samestep::world
