/// The layout of a package file, which docs/embedding.md describes: header, payloads, catalog, index.
///
/// Every byte is under a checksum, and each checksum is stored under another, up to the header's own. A reader can so
/// check just the parts that it touches. Numbers are little-endian, and no record has padding.
#pragma once

#include <array>

#include "flat/asset_source.hpp"

namespace samestep::flat {

inline constexpr std::array<char, 8> kPackageMagic{'\x89', 'S', 'S', 'P', 'K', 'G', '\r', '\n'};

/// Raised with any change that an older reader would misread, here or in flat/assets.hpp.
inline constexpr std::uint32_t kPackageVersion = 1;

inline constexpr std::size_t kEntriesPerPage = 128;

/// XXH3, 64 bits, without a seed.
[[nodiscard]] std::uint64_t checksum(std::span<const std::byte> bytes);

/// Only the first two members keep their place from one version to the next.
struct PackageHeader {
  static constexpr std::uint32_t kGameGeometry = 1;
  static constexpr std::uint32_t kBuiltTrees = 2;

  std::array<char, 8> magic = kPackageMagic;
  std::uint32_t version = kPackageVersion;
  std::uint32_t bake_version = 0;
  std::uint32_t provenance = 0;
  std::uint32_t entry_count = 0;
  std::uint64_t payload_bytes = 0;
  std::uint64_t index_checksum = 0;
  std::uint64_t own_checksum = 0;

  /// What `own_checksum` must be: that of the bytes before it.
  [[nodiscard]] std::uint64_t expected_checksum() const {
    return checksum(std::as_bytes(std::span(this, 1)).first(sizeof *this - sizeof own_checksum));
  }
};

/// The catalog lists every asset, in ascending order of key. Assets with equal bytes may share a payload.
struct CatalogEntry {
  AssetKey key;
  std::uint32_t size = 0;
  std::uint64_t offset = 0;  ///< From the first payload.
  std::uint64_t checksum = 0;
};

/// The index has one of these for each `kEntriesPerPage` entries of the catalog, and one for the remainder.
struct CatalogPage {
  AssetKey first;
  std::uint32_t entry_count = 0;
  std::uint64_t checksum = 0;
};

static_assert(sizeof(PackageHeader) == 48 && sizeof(CatalogEntry) == 32 && sizeof(CatalogPage) == 24);

}  // namespace samestep::flat
