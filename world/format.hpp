/// Text formatting with the fmt library, whose engine is compiled once, in format.cpp: it costs seconds in each file.
#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

namespace samestep {

[[nodiscard]] std::string format_erased(fmt::string_view pattern, fmt::format_args arguments);

/// `fmt::format` for numbers and strings.
template <class... Arguments>
[[nodiscard]] std::string formatted(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return format_erased(pattern, fmt::make_format_args(arguments...));
}

}  // namespace samestep
