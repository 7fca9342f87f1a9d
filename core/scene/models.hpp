#pragma once

#include "core/scene/shelf.hpp"
#include "core/scene/storage.hpp"

namespace samestep {

/// The models of one storage, each made once and shared while it is in use. Safe to use from many threads.
class Models {
 public:
  explicit Models(std::shared_ptr<const Storage> storage) : storage_(std::move(storage)) {}

  [[nodiscard]] const Storage& storage() const { return *storage_; }

  /// Throws if the world has no such shape or setup.
  [[nodiscard]] std::shared_ptr<const Model> model(ModelId id) const;

 private:
  [[nodiscard]] Model make_model(ModelId id) const;

  std::shared_ptr<const Storage> storage_;
  Shelf<ModelId, Shape> shapes_;
  Shelf<ModelId, Model> models_;
};

}  // namespace samestep
