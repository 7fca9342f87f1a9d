#include "core/scene/atlas.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <mutex>

#include "core/scene/loader.hpp"

namespace samestep {
namespace {

/// A world that is small enough to stay in memory for good.
class WholeAtlas final : public Atlas {
 public:
  WholeAtlas(std::shared_ptr<const Storage> storage, const LoadOrder& order, Rules rules)
      : models_(std::move(storage)) {
    for (auto& block : load_world(models_, order, rules)) landblocks_.emplace(block->id, block);
  }

  std::shared_ptr<const Landblock> landblock(LandblockId id) const override {
    const auto found = landblocks_.find(id);
    return found == landblocks_.end() ? nullptr : found->second;
  }

  std::shared_ptr<const Model> model(ModelId id) const override {
    std::shared_ptr<const Model> model = models_.model(id);
    const std::scoped_lock lock(mutex_);
    return kept_.try_emplace(id, std::move(model)).first->second;
  }

  std::unique_ptr<Kernels> kernels() const override { return models_.storage().kernels(); }

 private:
  Models models_;
  std::map<LandblockId, std::shared_ptr<const Landblock>> landblocks_;
  mutable std::mutex mutex_;
  mutable std::map<ModelId, std::shared_ptr<const Model>> kept_;
};

class OnDemandAtlas final : public Atlas {
 public:
  OnDemandAtlas(std::shared_ptr<const Storage> storage, Rules rules) : models_(std::move(storage)), rules_(rules) {}

  std::shared_ptr<const Landblock> landblock(LandblockId id) const override {
    auto block = alive_.get(id, [&] { return load_landblock(models_, id, rules_); });
    if (block) keep(block);
    return block;
  }

  std::shared_ptr<const Model> model(ModelId id) const override { return models_.model(id); }

  std::unique_ptr<Kernels> kernels() const override { return models_.storage().kernels(); }

 private:
  static constexpr std::size_t kLandblocksKept = 128;

  void keep(const std::shared_ptr<const Landblock>& block) const {
    const std::scoped_lock lock(mutex_);
    recent_.remove(block);
    recent_.push_front(block);
    if (recent_.size() > kLandblocksKept) recent_.pop_back();
  }

  Models models_;
  Rules rules_;
  Shelf<LandblockId, Landblock> alive_;
  mutable std::mutex mutex_;
  mutable std::list<std::shared_ptr<const Landblock>> recent_;  ///< The latest first.
};

}  // namespace

std::shared_ptr<const Atlas> open_atlas(std::shared_ptr<const Storage> storage, Rules rules) {
  if (const std::optional<LoadOrder> order = storage->load_order()) {
    return std::make_shared<WholeAtlas>(std::move(storage), *order, rules);
  }
  return std::make_shared<OnDemandAtlas>(std::move(storage), rules);
}

}  // namespace samestep
