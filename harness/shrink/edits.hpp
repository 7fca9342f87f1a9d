/// Cutting a world down while it stays consistent.
#pragma once

#include <functional>
#include <set>

#include "harness/schema/values.hpp"
#include "harness/world.hpp"
#include "world/world.hpp"

namespace samestep {

/// The 32-bit ids that a value holds, of whatever kind.
[[nodiscard]] std::set<std::uint32_t> ids_in(const Value& value);

/// Removes rooms, and the mentions of them that would be errors. A portal to one then leads nowhere.
void remove_rooms(world::World& world, const std::function<bool(CellId)>& goes);

/// Removes the models, environments and structs that nothing in the world uses, but for the models among `named`.
void remove_unused(world::World& world, const std::set<std::uint32_t>& named);

/// Throws unless it is consistent.
[[nodiscard]] OpenWorld open_in_memory(world::World world, std::string name = "the cropped world");

/// The physics polygons of all shapes and room structs.
[[nodiscard]] std::size_t count_polygons(const world::World& world);

}  // namespace samestep
