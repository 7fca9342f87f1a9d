#pragma once

#include "flat/asset_source.hpp"
#include "flat/bake/faults.hpp"
#include "world/source.hpp"

namespace samestep::bake {

/// The assets of `source`, each flattened afresh when it is asked for, and spoiled by `fault` if there is one.
[[nodiscard]] std::shared_ptr<const flat::AssetSource> flatten_on_demand(std::shared_ptr<const world::Source> source,
                                                                         const Fault* fault = nullptr);

}  // namespace samestep::bake
