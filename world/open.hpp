/// Opening a world by what the user calls it.
#pragma once

#include "world/source.hpp"

namespace samestep::world {

/// The built-in town, which is fixtures/town.json. It is parsed once.
[[nodiscard]] std::shared_ptr<const Source> town();

/// `what` is "town" or empty, "random:SEED", or a UTF-8 path whose content tells its kind: the game's data files (their
/// folder, or either file), a world file, or dumps (a file or a folder tree).
[[nodiscard]] std::shared_ptr<const Source> open_source(const std::string& what);

}  // namespace samestep::world
