/// A walker's trajectory as a table, for people, spreadsheets and plots.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "core/movement/walker.hpp"

namespace samestep {

enum class TableFormat : std::uint8_t { jsonl, csv };

/// Gives `sink` a line for each pose, and for CSV a header first. Numbers read back to the bit. `drift` is empty, or
/// has an entry for each pose, and is then one more column.
void write_trajectory(std::span<const Pose> poses, std::span<const std::optional<double>> drift, TableFormat format,
                      const std::function<void(std::string_view)>& sink);

}  // namespace samestep
