#pragma once

#include "core/cells/cell.hpp"

namespace samestep {

/// A dynamic object's entry in one cell.
struct Registration {
  CellId cell{};
  const Object* object = nullptr;
};

/// The objects of a cell, in the order in which a move tests them. ACE takes the one that was registered last first:
/// moved objects before resting ones, and those before statics.
class Occupants {
 public:
  Occupants(const Cell& cell, std::span<const Registration> dynamic, Rules rules)
      : statics_(cell.statics),
        dynamic_(dynamic.data()),
        size_(statics_.size() + dynamic.size()),
        is_forwards_(rules.has(Rule::objects_first_to_last)) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] const Object& operator[](std::size_t turn) const {
    const std::size_t i = is_forwards_ ? turn : size_ - 1 - turn;
    return i < statics_.size() ? *statics_[i] : *dynamic_[i - statics_.size()].object;
  }

 private:
  std::span<const Object* const> statics_;
  const Registration* dynamic_;
  std::size_t size_;
  bool is_forwards_;
};

}  // namespace samestep
