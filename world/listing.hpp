#pragma once

#include <algorithm>
#include <string>

namespace samestep {

/// "a, b, c and 2 more": `text(i)` for the first `most` of `count` things.
template <class Text>
[[nodiscard]] std::string listed(std::size_t count, std::size_t most, const Text& text) {
  std::string all;
  for (std::size_t i = 0; i < std::min(count, most); ++i) all.append(i == 0 ? "" : ", ").append(text(i));
  return count > most ? all + " and " + std::to_string(count - most) + " more" : all;
}

}  // namespace samestep
