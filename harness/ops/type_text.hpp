/// What the contract and the C header both say about a type.
#pragma once

#include <string>

#include "harness/schema/type.hpp"
#include "world/format.hpp"

namespace samestep {

[[nodiscard]] inline std::size_t length_of(const Type& array) { return array.size / array.element->size; }

/// `text(index, name)` for each of a type's names, with `separator` between.
template <class Text>
[[nodiscard]] std::string join_names(const Type& type, std::string_view separator, const Text& text) {
  std::string all;
  for (std::size_t i = 0; i < type.names.size(); ++i) {
    if (!type.names[i].empty()) all += formatted("{}{}", all.empty() ? "" : separator, text(i, type.names[i]));
  }
  return all;
}

[[nodiscard]] inline std::string join_names(const Type& type, std::string_view separator) {
  return join_names(type, separator, [](std::size_t, std::string_view name) { return name; });
}

}  // namespace samestep
