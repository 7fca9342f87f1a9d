#include "world/open.hpp"
#include "world/world_file.hpp"

namespace samestep::world {
namespace {

constexpr const char* kTownPieces[] = {
#include "town.inc"
};

World read_town() {
  std::string text;
  for (const char* piece : kTownPieces) text += piece;
  return read_world(JsonDocument(text, "town").root());
}

}  // namespace

std::shared_ptr<const Source> town() {
  static const auto source = source_of(read_town(), {.kind = SourceKind::town, .name = "town"});
  return source;
}

}  // namespace samestep::world
