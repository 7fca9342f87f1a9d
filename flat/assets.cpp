#include "flat/assets.hpp"

#include <algorithm>
#include <cstring>

#include "platform/error.hpp"

namespace samestep::flat {

std::string to_string(const AssetKey& key) {
  switch (key.kind) {
    case AssetKind::world: return "the world record";
    case AssetKind::shape: return "shape " + to_hex(key.id, 8);
    case AssetKind::setup: return "setup " + to_hex(key.id, 8);
    case AssetKind::cell_struct: return "struct " + std::to_string(key.part) + " of environment " + to_hex(key.id, 8);
    case AssetKind::landblock: return "landblock " + to_hex(key.id, 4);
    case AssetKind::cell: return "cell " + to_hex(key.id, 8);
  }
  return "asset " + to_hex(key.id, 8) + " of kind " + std::to_string(raw(key.kind));
}

ArrayReader::ArrayReader(std::span<const std::byte> bytes) : rest_(bytes) {
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % kAssetAlignment != 0) throw Error("it is not aligned");
}

std::span<const std::byte> ArrayReader::take(std::size_t element_size, std::optional<std::uint32_t> expected_count) {
  const auto fault = [&](const std::string& what) { return Error("array " + std::to_string(arrays_read_) + what); };
  std::uint32_t count = 0;
  if (rest_.size() < sizeof count) throw fault(" is missing");
  std::memcpy(&count, rest_.data(), sizeof count);
  rest_ = rest_.subspan(sizeof count);
  if (expected_count && count != *expected_count) {
    throw fault(" has " + std::to_string(count) + " elements instead of " + std::to_string(*expected_count));
  }

  const std::uint64_t size = std::uint64_t{count} * element_size;
  const std::uint64_t padded = (size + kAssetAlignment - 1) / kAssetAlignment * kAssetAlignment;
  if (padded > rest_.size()) throw fault(" has " + std::to_string(count) + " elements, which run past the end");
  const std::span<const std::byte> elements = rest_.first(static_cast<std::size_t>(size));
  const std::span<const std::byte> padding = rest_.subspan(elements.size(), static_cast<std::size_t>(padded - size));
  if (std::any_of(padding.begin(), padding.end(), [](std::byte each) { return each != std::byte{0}; })) {
    throw fault(" is not padded with zeros");
  }
  rest_ = rest_.subspan(static_cast<std::size_t>(padded));
  ++arrays_read_;
  return elements;
}

void ArrayReader::finish() const {
  if (!rest_.empty()) throw Error("it has " + std::to_string(rest_.size()) + " trailing bytes");
}

}  // namespace samestep::flat
