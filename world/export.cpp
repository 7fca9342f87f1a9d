#include "world/export.hpp"

#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/dat/data_files.hpp"
#include "world/spelling.hpp"
#include "world/world_file.hpp"

namespace samestep::world {
namespace {

/// From the lists of ids alone, so that a whole install is refused before it is read into memory.
bool is_far_too_large(const Source& source, const LandblockFilter& only) {
  constexpr std::size_t kLeastValuesOfCell = 18;
  std::size_t values = 0;
  for (const LandblockId id : chosen_landblocks(source, only)) {
    values += (2 * kLandVertices) + (kLeastValuesOfCell * source.cell_ids(id).size());
  }
  return values > kMaxJsonValues;
}

}  // namespace

std::vector<std::string> export_world(const Source& source, const std::filesystem::path& path,
                                      const LandblockFilter& only) {
  if (lower_case(to_utf8(path.extension())) != ".json") return write_data_files(source, path, only);
  if (is_far_too_large(source, only)) throw too_large_for_world_file(path);
  const World world = read_whole(source, only);
  std::error_code reported_when_writing;
  std::filesystem::create_directories(path.parent_path(), reported_when_writing);
  write_world_file(path, world);
  return {};
}

}  // namespace samestep::world
