/// Checks that make an asset safe to use: after them, no index or range in it needs checking again. Each throws an
/// `Error` that says what is wrong, and leaves it to the caller to say where.
#pragma once

#include "flat/assets.hpp"

namespace samestep::flat {

/// Children in range and in pre-order, with no cycle, shared child or unreachable node; every range within its array.
void validate(const TreeArrays& tree, std::size_t max_depth = kMaxTreeDepth);

/// `key` is the one under which the asset was found.
void validate(const WorldAsset& world, const AssetKey& key);
void validate(const ShapeAsset& shape, const AssetKey& key);
void validate(const SetupAsset& setup, const AssetKey& key);
void validate(const CellStructAsset& cell_struct, const AssetKey& key);
void validate(const CellAsset& cell, const AssetKey& key);
void validate(const LandblockAsset& landblock, const AssetKey& key);

/// Validates bytes as the kind of asset that `key` names, and checks that every asset that they refer to is among
/// `all_keys`, which are in ascending order.
void validate_among(std::span<const std::byte> bytes, const AssetKey& key, std::span<const AssetKey> all_keys);

}  // namespace samestep::flat
