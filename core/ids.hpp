/// The ids of things in a world. Each is a type of its own, so that one cannot be passed for another.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

namespace samestep {

/// A 192 m square of the map: its column in the high byte, its row in the low one.
enum class LandblockId : std::uint16_t {};

/// A landblock's id in the high half and a `ShortCellId` in the low one.
enum class CellId : std::uint32_t { nowhere = 0 };

/// A cell within its landblock: 1 to 0x40 for the land cells, 0x100 to 0xFFFD for rooms.
enum class ShortCellId : std::uint16_t { first_room = 0x100, last_room = 0xFFFD, outdoors = 0xFFFF };

/// A shape (0x01......) or a setup (0x02......).
enum class ModelId : std::uint32_t {};
enum class EnvironmentId : std::uint32_t {};
enum class PolygonId : std::uint16_t {};

/// Statics all have the id `none`.
enum class ObjectId : std::uint32_t { none = 0 };

template <class Id>
  requires std::is_enum_v<Id>
[[nodiscard]] constexpr std::underlying_type_t<Id> raw(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

[[nodiscard]] constexpr LandblockId landblock_of(CellId id) { return static_cast<LandblockId>(raw(id) >> 16U); }
[[nodiscard]] constexpr ShortCellId short_id(CellId id) { return static_cast<ShortCellId>(raw(id) & 0xFFFFU); }
[[nodiscard]] constexpr CellId cell_in(LandblockId landblock, ShortCellId cell) {
  return CellId{(std::uint32_t{raw(landblock)} << 16U) | raw(cell)};
}

/// True for any id in the range of rooms or above it, valid or not.
[[nodiscard]] constexpr bool is_indoor(CellId id) { return short_id(id) >= ShortCellId::first_room; }

[[nodiscard]] constexpr int column_of(LandblockId id) { return raw(id) >> 8U; }
[[nodiscard]] constexpr int row_of(LandblockId id) { return raw(id) & 0xFF; }
[[nodiscard]] constexpr LandblockId landblock_at(int column, int row) {
  return static_cast<LandblockId>((column * 256) + row);
}

/// Landblocks along each side of the map.
inline constexpr int kMapLandblocks = 255;
[[nodiscard]] constexpr bool is_on_map(LandblockId id) {
  return column_of(id) < kMapLandblocks && row_of(id) < kMapLandblocks;
}

[[nodiscard]] constexpr bool is_shape(ModelId id) { return raw(id) >> 24U == 0x01; }
[[nodiscard]] constexpr bool is_setup(ModelId id) { return raw(id) >> 24U == 0x02; }

/// "0x" and `digits` upper-case hex digits.
[[nodiscard]] std::string to_hex(std::uint32_t value, int digits);

/// An id as files and messages write it: "0xA9B40100", or "0xA9B4" for a 16-bit one.
template <class Id>
  requires std::is_enum_v<Id>
[[nodiscard]] std::string to_hex(Id id) {
  return to_hex(raw(id), 2 * sizeof(Id));
}

}  // namespace samestep
