#include "world/open.hpp"

#include "platform/files.hpp"
#include "world/world_file.hpp"

namespace samestep::world {

std::shared_ptr<const Source> open_source(const std::string& what) {
  if (what.empty() || what == "town") return town();
  return source_of(read_world_file(path_from_utf8(what)), {.kind = SourceKind::world_file, .name = what});
}

}  // namespace samestep::world
