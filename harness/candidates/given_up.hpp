#pragma once

#include <string_view>

namespace samestep {

/// The reason for which the rest of an op's cases are skipped, once outside code has broken down on it too often.
inline constexpr std::string_view kGivenUp = "given up after too many restarts";

}  // namespace samestep
