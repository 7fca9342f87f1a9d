#include "world/static_name.hpp"

#include <charconv>

#include "world/json.hpp"

namespace samestep {

std::string to_string(const StaticName& name) {
  const bool outdoors = short_id(name.owner) == ShortCellId::outdoors;
  return (outdoors ? to_hex(landblock_of(name.owner)) : to_hex(name.owner)) + "/" + std::to_string(name.index);
}

std::optional<StaticName> parse_static_name(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return std::nullopt;
  const std::string_view owner_text = text.substr(0, slash);
  const std::optional<std::uint32_t> owner = parse_hex(owner_text);
  std::uint32_t index = 0;
  const auto [stop, failure] = std::from_chars(text.data() + slash + 1, text.data() + text.size(), index);
  if (!owner || failure != std::errc{} || stop != text.data() + text.size()) return std::nullopt;

  // Only the number of digits tells landblock 0x0100 from room 0x00000100.
  const std::size_t digits = owner_text.size() - (owner_text.find_first_of("xX") + 1);
  if (digits <= 4) return StaticName{cell_in(static_cast<LandblockId>(*owner), ShortCellId::outdoors), index};
  if (!is_indoor(CellId{*owner})) return std::nullopt;
  return StaticName{CellId{*owner}, index};
}

}  // namespace samestep
