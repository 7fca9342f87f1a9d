#pragma once

#include <filesystem>

#include "harness/sweep/sweep.hpp"

namespace samestep::reports {

/// A sweep as JUnit XML, with a test case for each op. One fails for a new group, and lists its groups with the
/// commands that replay their artifacts in `folder`. A run that was interrupted or compared nothing has an error.
[[nodiscard]] std::string junit_xml(const SweepResult& result, const std::filesystem::path& folder);

}  // namespace samestep::reports
