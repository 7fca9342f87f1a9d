#pragma once

#include <filesystem>

#include "world/source.hpp"

namespace samestep::world {

/// Throws if writing the single file `output` would replace the world that is being read, or any game data file.
void refuse_to_overwrite(const SourceInfo& world, const std::filesystem::path& output);

}  // namespace samestep::world
