#pragma once

#include <memory>

#include "core/scene/storage.hpp"

namespace samestep {

/// The loaded landblocks and models of a world. One atlas serves all threads.
class Atlas {
 public:
  virtual ~Atlas() = default;

  /// Null if it is missing.
  [[nodiscard]] virtual std::shared_ptr<const Landblock> landblock(LandblockId id) const = 0;

  /// Throws if the world has no such shape or setup.
  [[nodiscard]] virtual std::shared_ptr<const Model> model(ModelId id) const = 0;

  /// New kernels for one thread: those of its storage. The plain ones serve any.
  [[nodiscard]] virtual std::unique_ptr<Kernels> kernels() const { return std::make_unique<Kernels>(); }
};

/// Loads a storage that has a load order at once. Any other is loaded a landblock at a time as it is touched, and only
/// the most recently used stay in memory. The atlas belongs to the `loading_rules` of `rules`.
[[nodiscard]] std::shared_ptr<const Atlas> open_atlas(std::shared_ptr<const Storage> storage, Rules rules);

}  // namespace samestep
