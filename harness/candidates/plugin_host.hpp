/// The worker process in which a plug-in runs.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string_view>

namespace samestep {

/// The hidden subcommand of the `samestep` program that calls `host_plugin`.
inline constexpr std::string_view kPluginHostCommand = "plugin-worker";

/// The most that the inputs or the outputs of one batch may take.
inline constexpr std::int64_t kMaxBatchBytes = std::int64_t{128} << 20;

/// Loads the plug-in, and serves it on these streams until `in` ends.
void host_plugin(const std::filesystem::path& library, std::FILE* in, std::FILE* out);

}  // namespace samestep
