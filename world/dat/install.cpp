#include "world/dat/install.hpp"

#include <cstring>

#include "platform/error.hpp"
#include "world/dat/data_files.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep::world {

namespace fs = std::filesystem;

namespace dat {

std::string_view file_name(FileKind kind) {
  return kind == FileKind::portal ? "client_portal.dat" : "client_cell_1.dat";
}

std::optional<fs::path> find_file(const fs::path& folder, FileKind kind) {
  std::optional<fs::path> found;
  std::error_code failure;
  fs::directory_iterator entry(folder.empty() ? "." : folder, failure);
  for (; !failure && entry != fs::directory_iterator(); entry.increment(failure)) {
    const fs::path name = entry->path().filename();
    if (lower_case(to_utf8(name)) != file_name(kind)) continue;
    if (found) throw Error(formatted("{}: holds {} in more than one letter case", to_utf8(folder), file_name(kind)));
    found = folder / name;
  }
  return found;
}

std::string export_mark(Provenance provenance) {
  return formatted("samestep-export 1\ngame_geometry {}\nbuilt_trees {}\n", provenance.game_geometry,
                   provenance.built_trees);
}

std::optional<Provenance> read_export_mark(const Header& header) {
  const std::string_view text(header.text.data(), header.text.size());
  for (const Provenance provenance : {Provenance{false, false}, {false, true}, {true, false}, {true, true}}) {
    if (text.starts_with(export_mark(provenance))) return provenance;
  }
  return std::nullopt;
}

}  // namespace dat

bool is_data_files(const fs::path& path) {
  using dat::FileKind;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    return dat::find_file(path, FileKind::portal) || dat::find_file(path, FileKind::cell);
  }
  if (!fs::is_regular_file(path, ignored)) return false;
  // One that is too damaged to tell by its content should still be reported as a data file.
  const std::string name = lower_case(to_utf8(path.filename()));
  if (name == dat::file_name(FileKind::portal) || name == dat::file_name(FileKind::cell)) return true;
  const MappedFile file(path);
  return file.bytes().size() >= sizeof(dat::Header) &&
         std::memcmp(&file.bytes()[offsetof(dat::Header, magic)], &dat::Header::kMagic, sizeof(std::uint32_t)) == 0;
}

}  // namespace samestep::world
