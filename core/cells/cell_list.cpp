#include "core/cells/cell_list.hpp"

#include <algorithm>

namespace samestep {

void CellList::insert(CellId key, const Cell* cell) {
  if (free_slots_.empty()) {
    entries_.push_back({key, static_cast<std::uint32_t>(entries_.size()), cell});
    return;
  }
  const std::uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  entries_.insert(std::ranges::lower_bound(entries_, slot, {}, &Entry::slot), {key, slot, cell});
}

void CellList::remove(std::size_t i) {
  free_slots_.push_back(entries_[i].slot);
  entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(i));
}

void CellList::replace_with_last(std::size_t i) {
  entries_[i] = {entries_.back().key, entries_[i].slot, entries_.back().cell};
  entries_.pop_back();
}

}  // namespace samestep
