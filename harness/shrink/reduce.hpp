/// The edits that the shrinker tries. Each is kept if the test still passes. For harness/shrink/ and its tests only.
#pragma once

#include <functional>

#include "harness/schema/values.hpp"
#include "world/world.hpp"

namespace samestep {

/// Removes runs of a list's `count` items, from all at once down to one at a time, the later ones first.
/// `try_without(first, count)` returns whether the run could go, and then has removed it.
void remove_runs(std::size_t count, const std::function<bool(std::size_t first, std::size_t count)>& try_without);

/// Edits `input` in place, and calls `still_fails` after each edit. Returns whether any was kept.
bool reduce_input(Value& input, const std::function<bool()>& still_fails);

/// `still_fails` gets each smaller world, and may tidy it further. Returns whether any edit was kept.
bool reduce_world(world::World& world, const std::function<bool(world::World&)>& still_fails);

}  // namespace samestep
