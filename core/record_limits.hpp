/// Limits that worlds and packages share. Loading takes time in the square of each count.
#pragma once

#include <cstddef>

namespace samestep {

inline constexpr std::size_t kMaxSetupParts = 1024;

/// The data files count a room's portals in one byte.
inline constexpr std::size_t kMaxRoomPortals = 255;

}  // namespace samestep
