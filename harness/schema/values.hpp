/// Owning values of a type that is known only at run time.
#pragma once

#include <cstddef>
#include <memory>

#include "harness/schema/type.hpp"

namespace samestep {

/// A run of values of one type, such as the inputs of a block of cases. Shrinking it keeps the values beyond its size,
/// with their memory, so that refilling it allocates nothing; growing it again brings them back as they were.
class Values {
 public:
  Values() = default;
  explicit Values(const Type& type, std::size_t count = 0);
  Values(const Values& other);
  Values(Values&& other) noexcept;
  Values& operator=(Values other) noexcept;
  ~Values();

  [[nodiscard]] const Type& type() const { return *type_; }
  [[nodiscard]] bool holds(const Type& type) const { return type_ == &type; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] void* operator[](std::size_t i) { return memory_.get() + (i * type_->size); }
  [[nodiscard]] const void* operator[](std::size_t i) const { return memory_.get() + (i * type_->size); }

  void resize(std::size_t count);
  void push_back(const void* value);

 private:
  const Type* type_ = nullptr;
  std::unique_ptr<std::byte[]> memory_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// One value.
class Value {
 public:
  /// With every field at its default.
  explicit Value(const Type& type) : values_(type, 1) {}
  Value(const Type& type, const void* from) : Value(type) { type.assign(get(), from); }

  [[nodiscard]] const Type& type() const { return values_.type(); }
  [[nodiscard]] void* get() { return values_[0]; }
  [[nodiscard]] const void* get() const { return values_[0]; }

  /// As a run of one.
  [[nodiscard]] const Values& values() const { return values_; }

 private:
  Values values_;
};

}  // namespace samestep
