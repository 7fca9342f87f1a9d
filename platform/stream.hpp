/// C streams, opened the same way on every platform. For platform/ only.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "platform/error.hpp"

namespace samestep::platform {

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

enum class Access { read, write, create_new };

/// A binary stream that child processes do not inherit. Null on failure, with the cause in `errno`.
[[nodiscard]] Stream open_stream(const std::filesystem::path& file, Access access);

/// Throws if the file is missing, unreadable or a folder.
[[nodiscard]] Stream open_for_reading(const std::filesystem::path& file);

/// Such as "a.json: cannot write: No space left on device". The cause defaults to `errno`.
[[nodiscard]] Error file_error(const std::filesystem::path& file, const char* verb, std::error_code cause = {});

}  // namespace samestep::platform
