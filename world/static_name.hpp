/// A `StaticName` as files and messages write it: "0xA9B4/3" for a landblock's static, "0xA9B40100/0" for a room's.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/records.hpp"

namespace samestep {

[[nodiscard]] std::string to_string(const StaticName& name);

/// None unless `text` is such a name. The hex digits may be in either case, with or without "0x".
[[nodiscard]] std::optional<StaticName> parse_static_name(std::string_view text);

}  // namespace samestep
