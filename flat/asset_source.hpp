/// Where flat assets come from: a package, or a flattener that makes them as they are asked for.
#pragma once

#include <compare>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/ids.hpp"

namespace samestep::flat {

/// Packages store these numbers: append, and never renumber.
enum class AssetKind : std::uint32_t { world = 1, shape = 2, setup = 3, cell_struct = 4, landblock = 5, cell = 6 };

struct AssetKey {
  AssetKind kind{};
  std::uint32_t id = 0;    ///< 0 for the world; for a cell struct, its environment's.
  std::uint32_t part = 0;  ///< A cell struct's id within its environment, and otherwise 0.

  friend constexpr auto operator<=>(const AssetKey&, const AssetKey&) = default;
};

/// Such as "shape 0x01000009".
[[nodiscard]] std::string to_string(const AssetKey& key);

/// The bytes of one asset, aligned to 4. They stay valid and unchanged for as long as `owner` is held.
struct Blob {
  std::span<const std::byte> bytes;
  std::shared_ptr<const void> owner;
};

/// Safe to use from many threads.
class AssetSource {
 public:
  virtual ~AssetSource() = default;

  /// Errors start with it.
  [[nodiscard]] virtual const std::string& name() const = 0;

  /// None if there is no such asset. Throws if it is damaged. Its content is validated by whoever reads it.
  [[nodiscard]] virtual std::optional<Blob> find(const AssetKey& key) const = 0;
};

}  // namespace samestep::flat
