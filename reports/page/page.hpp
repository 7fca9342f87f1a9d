#pragma once

#include <filesystem>

#include "harness/sweep/sweep.hpp"

namespace samestep::reports {

/// Near the start of every page, and of no file that samestep did not write.
inline constexpr std::string_view kPageMark = R"(<meta name="generator" content="samestep">)";

/// A sweep as one HTML file without scripts, which fetches nothing. Its commands replay the artifacts in `folder`.
/// However much went wrong, it stays within a few megabytes.
[[nodiscard]] std::string page_html(const SweepResult& result, const std::filesystem::path& folder);

}  // namespace samestep::reports
