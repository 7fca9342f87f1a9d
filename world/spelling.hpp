/// Help for a mistyped name.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace samestep {

/// The end of a message about an unknown `word`: `; did you mean "radius"?` with the nearest of `candidates`, or ""
/// if none is near. Letter case is ignored, and the first of equally near candidates wins.
[[nodiscard]] std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates);
[[nodiscard]] std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);
[[nodiscard]] std::string did_you_mean(std::string_view word, std::initializer_list<std::string_view> candidates);

/// `text` with its ASCII letters in lower case.
[[nodiscard]] std::string lower_case(std::string_view text);

/// `text` in quotes for a message: cut short if it is long, and without control characters.
[[nodiscard]] std::string in_quotes(std::string_view text);

}  // namespace samestep
