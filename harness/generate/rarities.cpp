#include "harness/generate/rarities.hpp"

#include <map>

#include "harness/schema/json.hpp"

namespace samestep::generate {
namespace {

constexpr const char* kRaritiesPieces[] = {
#include "rarities.inc"
};

std::map<const Op*, std::vector<Value>> read_rarities() {
  std::string text;
  for (const char* piece : kRaritiesPieces) text += piece;
  const JsonDocument document(text, "rarities.json");
  std::map<const Op*, std::vector<Value>> by_op;
  for (const Json rarity : document.root().items()) {
    const Op& op = op_named(rarity["op"].string());
    read_value(rarity["in"], *op.input, by_op[&op].emplace_back(*op.input).get());
  }
  return by_op;
}

}  // namespace

std::span<const Value> rarities_of(const Op& op) {
  static const auto kByOp = read_rarities();
  const auto found = kByOp.find(&op);
  return found == kByOp.end() ? std::span<const Value>() : found->second;
}

}  // namespace samestep::generate
