/// A world as the game's two data files.
#pragma once

#include <filesystem>

#include "world/selection.hpp"

namespace samestep::world {

/// Whether `path` is a folder with either data file in it, in any letter case, or is a data file itself.
[[nodiscard]] bool is_data_files(const std::filesystem::path& path);

/// Maps the files in a folder, or a file and its partner beside it, and reads records on demand. They count as the
/// game's geometry unless `write_data_files` made them from a world that was not.
[[nodiscard]] std::shared_ptr<const Source> open_data_files(const std::filesystem::path& path);

/// Writes both files into `folder`, which is made if need be, one record at a time. The same world gives the same
/// bytes. Data files that samestep did not write are never replaced. Gives a sentence for each kind of thing that was
/// lost because data files cannot hold it.
[[nodiscard]] std::vector<std::string> write_data_files(const Source& source, const std::filesystem::path& folder,
                                                        const LandblockFilter& only = {});

}  // namespace samestep::world
