/// Numbers and users' text, as reports show them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace samestep::reports {

/// "1,234,567".
[[nodiscard]] std::string with_commas(std::uint64_t number);

/// "1 case", "1,200 cases", "2 mismatches".
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view noun);

/// For XML or HTML, as text or as an attribute's value in double quotes. What XML cannot hold becomes U+FFFD.
[[nodiscard]] std::string escaped(std::string_view text);

}  // namespace samestep::reports
