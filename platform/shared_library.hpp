#pragma once

#include <filesystem>

namespace samestep {

/// Loads a shared library for the rest of the process, and gives the address of one of its functions. Throws an `Error`
/// that names the file.
[[nodiscard]] void* function_in_library(const std::filesystem::path& file, const char* name);

}  // namespace samestep
