/// Scripts: a few lines of a player's input, written by hand, that become a case of the op `walk`.
/// docs/movement.md describes the format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/ops/movement.hpp"
#include "harness/world.hpp"

namespace samestep {

inline constexpr int kScriptVersion = 1;
inline constexpr std::size_t kMaxScriptLines = 100'000;

/// For playing one script in more than one way.
struct ScriptOverrides {
  std::optional<double> frame_time;   ///< In place of every `frame` line.
  std::vector<std::string> settings;  ///< Each "NAME=VALUE", applied after the `set` lines.
};

/// Throws an `Error` that names the file and the line.
[[nodiscard]] WalkIn read_script(const std::filesystem::path& file, const OpenWorld& world,
                                 const ScriptOverrides& overrides = {});

/// For a world in memory that has no setups, as one from dumps has none: the same with the town's human setup in it.
/// None for any other world.
[[nodiscard]] std::optional<OpenWorld> with_borrowed_human(const OpenWorld& world);

/// A positive time as a script writes it: "0.05", "50ms", "1/30" or "60fps". Throws for anything else.
[[nodiscard]] double parse_frame_time(std::string_view text);

/// A distance in metres that is not negative: "0.01", "1cm" or "1 mm". Throws for anything else.
[[nodiscard]] double parse_distance(std::string_view text);

}  // namespace samestep
