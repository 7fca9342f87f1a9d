/// The two data files in their folder, and the mark by which samestep knows those that it wrote.
#pragma once

#include "world/dat/container.hpp"
#include "world/world.hpp"

namespace samestep::world::dat {

/// "client_portal.dat" or "client_cell_1.dat".
[[nodiscard]] std::string_view file_name(FileKind kind);

/// The file of that name in `folder`, in any letter case.
[[nodiscard]] std::optional<std::filesystem::path> find_file(const std::filesystem::path& folder, FileKind kind);

/// For a header's text area.
[[nodiscard]] std::string export_mark(Provenance provenance);

/// None if samestep did not write the file.
[[nodiscard]] std::optional<Provenance> read_export_mark(const Header& header);

}  // namespace samestep::world::dat
