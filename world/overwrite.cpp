#include "world/overwrite.hpp"

#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/spelling.hpp"

namespace samestep::world {

void refuse_to_overwrite(const SourceInfo& world, const std::filesystem::path& output) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(output, missing)) return;
  if (std::filesystem::equivalent(path_from_utf8(world.name), output, missing)) {
    throw Error(to_utf8(output) + ": that is part of the world being read; choose another name");
  }
  const std::string name = lower_case(to_utf8(output.filename()));
  if (name.starts_with("client_") && name.ends_with(".dat")) {
    throw Error(to_utf8(output) +
                ": that is a game data file, and part of the world that it holds; choose another name");
  }
}

}  // namespace samestep::world
