/// Reading and writing the plain values that a `Type` describes.
#pragma once

#include <cstring>

#include "harness/schema/type.hpp"

namespace samestep {

template <class T>
[[nodiscard]] T load(const void* from, std::size_t index = 0) {
  T value;
  std::memcpy(static_cast<void*>(&value), static_cast<const std::byte*>(from) + (index * sizeof(T)), sizeof(T));
  return value;
}

template <class T>
void store(void* to, T value, std::size_t index = 0) {
  std::memcpy(static_cast<std::byte*>(to) + (index * sizeof(T)), static_cast<const void*>(&value), sizeof(T));
}

/// The bits of a boolean, integer, id, flag word or enumeration.
[[nodiscard]] inline std::uint32_t load_word(const Type& type, const void* value) {
  if (type.size == 1) return load<std::uint8_t>(value);
  return type.size == 2 ? load<std::uint16_t>(value) : load<std::uint32_t>(value);
}

inline void store_word(const Type& type, void* value, std::uint32_t word) {
  if (type.size == 1) return store(value, static_cast<std::uint8_t>(word));
  return type.size == 2 ? store(value, static_cast<std::uint16_t>(word)) : store(value, word);
}

}  // namespace samestep
