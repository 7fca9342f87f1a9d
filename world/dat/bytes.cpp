#include "world/dat/bytes.hpp"

#include <limits>

#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep::world::dat {
namespace {

template <class Field>
Field fitted(std::size_t value, const char* what) {
  constexpr std::size_t kMost = std::numeric_limits<Field>::max();
  if (value > kMost) throw Error(formatted("{} is {}, and data files hold at most {}", what, value, kMost));
  return static_cast<Field>(value);
}

}  // namespace

std::uint32_t ByteReader::packed() {
  const std::uint32_t first = u8();
  if (first < 0x80) return first;
  const std::uint32_t second = u8();
  if (first < 0xC0) return ((first & 0x7FU) << 8U) | second;
  return ((first & 0x3FU) << 24U) | (second << 16U) | u16();
}

void ByteReader::skip_string() {
  constexpr std::uint16_t kLongString = 0xFFFF;
  const std::uint16_t length = u16();
  skip(length == kLongString ? u32() : length);
  align();
}

void ByteReader::expect_end() const {
  if (at_ != bytes_.size()) fail(formatted("the record should end here, but has {} bytes", bytes_.size()));
}

void ByteReader::fail(const std::string& cause) const { throw Error(formatted("at byte {}: {}", at_, cause)); }

const char* ByteReader::take(std::size_t count, std::size_t item_bytes) {
  if (count > (bytes_.size() - at_) / item_bytes) {
    const std::string wanted = count == 1 ? "a field" : formatted("a count of {}", count);
    fail(formatted("{} runs past the end of the record's {} bytes", wanted, bytes_.size()));
  }
  const char* start = bytes_.data() + at_;
  at_ += count * item_bytes;
  return start;
}

ByteWriter& ByteWriter::u8(std::size_t value, const char* what) { return put(fitted<std::uint8_t>(value, what)); }
ByteWriter& ByteWriter::u16(std::size_t value, const char* what) { return put(fitted<std::uint16_t>(value, what)); }

ByteWriter& ByteWriter::packed(std::size_t count) {
  const auto byte = [](std::size_t value) { return static_cast<std::uint8_t>(value); };
  if (count < 0x80) return put(byte(count));
  if (count < 0x4000) return put(byte(0x80U | (count >> 8U)), byte(count));
  return put(byte(0xC0U | (count >> 24U)), byte(count >> 16U), static_cast<std::uint16_t>(count));
}

ByteWriter& ByteWriter::string(std::string_view text) {
  u16(text.size(), "the length of a string").bytes_.append(text);
  return align();
}

ByteWriter& ByteWriter::zeros(std::size_t count) {
  bytes_.append(count, '\0');
  return *this;
}

}  // namespace samestep::world::dat
