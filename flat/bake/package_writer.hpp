#pragma once

#include "flat/package.hpp"
#include "world/source.hpp"

namespace samestep::bake {

/// Raised whenever the same world would give other bytes. Each package records it.
inline constexpr std::uint32_t kBakeVersion = 1;

struct BakeOptions {
  std::size_t threads = 1;  ///< Any number gives the same bytes.
  flat::KeepGoing keep_going;
};

/// Writes every asset of `source`, validated, as a package. It holds the catalog in memory, and a few assets at a time.
/// None if it was cancelled. Then, and after an error, whatever was at `file` is still there.
std::optional<flat::PackageContents> write_package(const std::shared_ptr<const world::Source>& source,
                                                   const std::filesystem::path& file, const BakeOptions& options = {});

}  // namespace samestep::bake
