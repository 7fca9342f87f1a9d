/// The world file: a `World` as one JSON document, which docs/worlds.md describes. Every bit survives the round trip.
#pragma once

#include <filesystem>

#include "platform/error.hpp"
#include "world/json.hpp"
#include "world/json_writer.hpp"
#include "world/world.hpp"

namespace samestep::world {

inline constexpr std::string_view kWorldFormat = "samestep-world";
inline constexpr int kWorldVersion = 1;

/// Checks the form only: `source_of` checks that the world is consistent.
/// A tree's nodes come in depth-first order, `pos` before `neg`.
[[nodiscard]] World read_world(Json root);
[[nodiscard]] World read_world_file(const std::filesystem::path& file);

/// The world must be consistent. With an indenting writer, each record takes one line.
void write_world(JsonWriter& out, const World& world);

/// Atomic. Refuses a world so large that the file could not be read back.
void write_world_file(const std::filesystem::path& file, const World& world);
[[nodiscard]] Error too_large_for_world_file(const std::filesystem::path& file);

}  // namespace samestep::world
