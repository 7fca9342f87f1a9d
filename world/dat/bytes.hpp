/// The little-endian, packed values that the game's data files are made of.
#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/records.hpp"

namespace samestep::world::dat {

// Values are copied as they lie in memory, which also keeps every bit of a NaN.
static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Vec) == 12 && sizeof(Plane) == 16 && sizeof(Sphere) == 16 && sizeof(Cylinder) == 20);
static_assert(sizeof(Frame) == 28 && sizeof(Placement) == 32 && sizeof(PortalRecord) == 8);

template <class T>
concept Stored = std::is_trivially_copyable_v<T>;

/// Reads one record from its first byte on. Reading past its end is an `Error`.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  template <Stored T>
  T get() {
    T value{};
    std::memcpy(static_cast<void*>(&value), take(1, sizeof(T)), sizeof(T));
    return value;
  }
  std::uint8_t u8() { return get<std::uint8_t>(); }
  std::uint16_t u16() { return get<std::uint16_t>(); }
  std::uint32_t u32() { return get<std::uint32_t>(); }

  /// A count in one, two or four bytes.
  std::uint32_t packed();

  /// Allocates only after it has found that the record holds them all.
  template <Stored T>
  std::vector<T> array(std::size_t count) {
    const char* start = take(count, sizeof(T));
    std::vector<T> items(count);
    if (count > 0) std::memcpy(static_cast<void*>(items.data()), start, count * sizeof(T));
    return items;
  }

  /// A 32-bit count, and that many items.
  template <Stored T>
  std::vector<T> list() {
    return array<T>(u32());
  }

  void skip(std::size_t count, std::size_t item_bytes = 1) { take(count, item_bytes); }
  void skip_list(std::size_t item_bytes) { skip(u32(), item_bytes); }
  void skip_string();
  void align() { skip((4 - (at_ % 4)) % 4); }

  /// Throws unless the whole record has been read.
  void expect_end() const;

  /// Throws an `Error` that says how far the reading got.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  const char* take(std::size_t count, std::size_t item_bytes);

  std::string_view bytes_;
  std::size_t at_ = 0;
};

class ByteWriter {
 public:
  template <Stored... T>
  ByteWriter& put(const T&... values) {
    (bytes_.append(reinterpret_cast<const char*>(&values), sizeof(T)), ...);
    return *this;
  }

  /// These throw if `value` does not fit. `what` names it, as in "the number of portals".
  ByteWriter& u8(std::size_t value, const char* what);
  ByteWriter& u16(std::size_t value, const char* what);
  ByteWriter& u32(std::size_t value) { return put(static_cast<std::uint32_t>(value)); }
  ByteWriter& packed(std::size_t count);

  template <Stored T>
  ByteWriter& array(const std::vector<T>& items) {
    for (const T& item : items) put(item);
    return *this;
  }

  template <Stored T>
  ByteWriter& list(const std::vector<T>& items) {
    return u32(items.size()).array(items);
  }

  ByteWriter& string(std::string_view text);
  ByteWriter& zeros(std::size_t count);
  ByteWriter& align() { return zeros((4 - (bytes_.size() % 4)) % 4); }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace samestep::world::dat
