/// How a parsed JSON document is held. For world/ only.
#pragma once

#include "world/json.hpp"

namespace samestep {

/// A close upper bound on the number of values in `text`, found without parsing it.
[[nodiscard]] std::size_t most_json_values(std::string_view text);

struct JsonStore;

/// Nodes lie in the order of the text, so a container's first child is the next node.
struct JsonNode {
  const JsonStore* store = nullptr;
  std::uint32_t span = 1;  ///< How many nodes it takes up, itself and all within it.
  std::uint32_t key = 0;   ///< For `text_at`, as is `text`.
  std::uint32_t text = 0;  ///< A number is kept as text, since only its reader knows the type to round it to.
  JsonKind kind = JsonKind::null;
};

struct JsonStore {
  JsonStore(std::string_view json, std::string document_name);
  JsonStore(const JsonStore&) = delete;
  JsonStore& operator=(const JsonStore&) = delete;

  [[nodiscard]] std::string_view text_at(std::uint32_t offset) const {
    return std::string_view(texts).substr(offset, texts.find(kEndOfText, offset) - offset);
  }

  static constexpr char kEndOfText = '\xFF';  ///< It never occurs in UTF-8, where a zero can.

  std::string name;
  std::vector<JsonNode> nodes;
  std::string texts{kEndOfText};  ///< All keys and values, starting with the empty one.
};

}  // namespace samestep
