#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace samestep {

/// Shares immutable things among threads for as long as any of them holds one. The shelf itself keeps none alive.
template <class Key, class Thing>
class Shelf {
 public:
  /// The thing under `key`, from `make()` if it is not alive. Two threads may both make it, but get the same one.
  template <class Make>
  std::shared_ptr<const Thing> get(const Key& key, Make make) const {
    if (auto alive = offer(key, nullptr)) return alive;
    return offer(key, make());
  }

 private:
  std::shared_ptr<const Thing> offer(const Key& key, std::shared_ptr<const Thing> made) const {
    const std::scoped_lock lock(mutex_);
    if (const auto found = things_.find(key); found != things_.end()) {
      if (auto alive = found->second.lock()) return alive;
    }
    if (!made) return nullptr;
    things_[key] = made;
    if (things_.size() >= sweep_at_) {
      // A dead entry still holds the memory that its thing was made in.
      std::erase_if(things_, [](const auto& entry) { return entry.second.expired(); });
      sweep_at_ = (2 * things_.size()) + 1;
    }
    return made;
  }

  mutable std::mutex mutex_;
  mutable std::map<Key, std::weak_ptr<const Thing>> things_;
  mutable std::size_t sweep_at_ = 0;
};

}  // namespace samestep
