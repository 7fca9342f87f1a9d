#include "harness/schema/values.hpp"

#include <algorithm>
#include <utility>

namespace samestep {

Values::Values(const Type& type, std::size_t count)
    : type_(&type), memory_(std::make_unique<std::byte[]>(count * type.size)), size_(count), capacity_(count) {
  for (std::size_t i = 0; i < count; ++i) type.construct((*this)[i]);
}

Values::Values(const Values& other) : type_(other.type_) {
  resize(other.size_);
  for (std::size_t i = 0; i < size_; ++i) type_->assign((*this)[i], other[i]);
}

Values::Values(Values&& other) noexcept
    : type_(other.type_),
      memory_(std::move(other.memory_)),
      size_(std::exchange(other.size_, 0)),
      capacity_(std::exchange(other.capacity_, 0)) {}

Values& Values::operator=(Values other) noexcept {
  std::swap(type_, other.type_);
  std::swap(memory_, other.memory_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
  return *this;
}

Values::~Values() {
  for (std::size_t i = 0; i < capacity_; ++i) type_->destroy((*this)[i]);
}

void Values::resize(std::size_t count) {
  if (count > capacity_) {
    Values larger(*type_, std::max(count, 2 * capacity_));
    for (std::size_t i = 0; i < size_; ++i) type_->assign(larger[i], (*this)[i]);
    *this = std::move(larger);
  }
  size_ = count;
}

void Values::push_back(const void* value) {
  resize(size_ + 1);
  type_->assign((*this)[size_ - 1], value);
}

}  // namespace samestep
