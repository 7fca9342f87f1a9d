/// `replay` of an OpenAC resolve capture.
#pragma once

#include <filesystem>

#include "cli/common.hpp"

namespace samestep::cli {

/// Runs it on `common`'s candidate or reference, by default the graph, in its world, by default the dumps in the
/// capture's folder. A `tick` that is not empty picks the records with that number.
[[nodiscard]] Exit replay_capture(const std::filesystem::path& file, Common common, const std::string& tick,
                                  bool trace);

}  // namespace samestep::cli
