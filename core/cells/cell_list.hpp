#pragma once

#include <cstdint>
#include <vector>

#include "core/ids.hpp"

namespace samestep {

struct Cell;

/// The cells that something overlaps. It behaves as the .NET dictionary that ACE uses, because its order decides which
/// wall is met first: entries are in the order of their slots, and a new one takes the slot that was freed last.
///
/// Walk it by index, reading `size` afresh: visiting a cell may add or remove entries.
class CellList {
 public:
  struct Entry {
    CellId key{};
    std::uint32_t slot = 0;
    const Cell* cell = nullptr;  ///< Null for a placeholder, which every user skips.
  };

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] const Entry& operator[](std::size_t i) const { return entries_[i]; }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

  [[nodiscard]] bool has(CellId key) const {
    for (const Entry& entry : entries_) {
      if (entry.key == key) return true;
    }
    return false;
  }

  /// Does nothing if the key is present.
  void add(CellId key, const Cell* cell) {
    if (!has(key)) insert(key, cell);
  }

  /// Stands for a neighbour that cannot be reached. Its key is the short id alone.
  void add_placeholder(ShortCellId neighbour) { add(CellId{raw(neighbour)}, nullptr); }

  /// Frees the slot of entry `i`.
  void remove(std::size_t i);

  /// Moves the last entry into the place of entry `i`, for a list that has no free slots.
  void replace_with_last(std::size_t i);

  /// Points entry `i` at its cell again, after the landblock was reloaded.
  void rebind(std::size_t i, const Cell* cell) { entries_[i].cell = cell; }

  /// Keeps the memory.
  void clear() {
    entries_.clear();
    free_slots_.clear();
  }

 private:
  void insert(CellId key, const Cell* cell);

  std::vector<Entry> entries_;  ///< In order of slot.
  std::vector<std::uint32_t> free_slots_;
};

}  // namespace samestep
