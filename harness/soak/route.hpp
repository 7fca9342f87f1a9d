/// Finding places worth a visit in any world.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/scene/engine.hpp"
#include "world/source.hpp"

namespace samestep {

inline constexpr std::size_t kRouteStops = 9;

struct Stop {
  std::string_view kind;           ///< "doorway", "room" or "land".
  Position position;               ///< A player can stand here.
  Vec heading;                     ///< A level unit vector: into the doorway, or at a static or a landblock's edge.
  std::optional<ObjectSpec> door;  ///< A closed one, in a doorway, if the world has a model to make it from.
};

/// `kRouteStops` stops, of each kind in turn as far as the world has them. They are a pure function of the world and
/// the rules of `engine`, which must be over it. Throws if a player can stand nowhere.
[[nodiscard]] std::vector<Stop> find_route(const world::Source& source, Engine& engine);

}  // namespace samestep
