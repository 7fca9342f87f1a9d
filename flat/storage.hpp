/// The flat storage: a world as immutable arrays and indices, used where they lie.
#pragma once

#include "core/scene/storage.hpp"
#include "flat/asset_source.hpp"

namespace samestep::flat {

/// Validates each asset before it is used. One that is missing or damaged is an error that starts with the name of
/// `assets`: nothing is ever rebuilt or skipped.
[[nodiscard]] std::shared_ptr<const Storage> open_storage(std::shared_ptr<const AssetSource> assets);

}  // namespace samestep::flat
