#include "world/json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/json_store.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

std::string_view text_of(const JsonNode& node) { return node.store->text_at(node.text); }
const JsonNode* end_of(const JsonNode& node) { return &node + node.span; }

std::string described(const JsonNode& node) {
  switch (node.kind) {
    case JsonKind::null: return "null";
    case JsonKind::array: return "an array";
    case JsonKind::object: return "an object";
    case JsonKind::string: return in_quotes(text_of(node));
    default: return std::string(text_of(node).substr(0, 40));
  }
}

[[noreturn]] void fail_expecting(const JsonNode& node, std::string_view expected) {
  Json(node).fail(formatted("expected {}, found {}", expected, described(node)));
}

void expect(const JsonNode& node, JsonKind kind, std::string_view expected) {
  if (node.kind != kind) fail_expecting(node, expected);
}

std::vector<Json> children_of(const JsonNode& node) {
  std::vector<Json> children;
  children.reserve(std::min<std::size_t>(node.span - 1, 16));
  for (const JsonNode* child = &node + 1; child != end_of(node); child = end_of(*child)) children.emplace_back(*child);
  return children;
}

/// Such as "shapes[3].id". The middle of a very long one is left out.
std::string place_of(const JsonNode& node) {
  std::string place;
  for (const JsonNode* parent = node.store->nodes.data(); parent != &node;) {
    const JsonNode* child = parent + 1;
    std::size_t index = 0;
    for (; end_of(*child) <= &node; child = end_of(*child)) ++index;
    if (parent->kind == JsonKind::array) {
      place += formatted("[{}]", index);
    } else {
      const std::string key = in_quotes(Json(*child).key());
      place += (place.empty() ? "" : ".") + key.substr(1, key.size() - 2);
    }
    parent = child;
  }
  constexpr std::size_t kEnds = 80;
  return place.size() > 3 * kEnds ? place.substr(0, kEnds) + " ... " + place.substr(place.size() - kEnds) : place;
}

template <class Number, class... Base>
std::optional<Number> parse_whole(std::string_view text, Base... base) {
  Number value{};
  const char* start = text.data();
  const char* end = start + text.size();
  const auto [stop, failure] = std::from_chars(start, end, value, base...);
  return failure == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

/// Some writers give every number a fraction, so "3.0" counts as an integer.
template <class Integer>
std::optional<Integer> integer_of(const JsonNode& node) {
  if (node.kind != JsonKind::number) return std::nullopt;
  const std::string_view text = text_of(node);
  const std::size_t point = text.find('.');
  if (point != std::string_view::npos && text.find_first_not_of('0', point + 1) != std::string_view::npos) return {};
  const std::string_view digits = text.substr(0, point);
  return digits == "-0" ? Integer{0} : parse_whole<Integer>(digits);
}

}  // namespace

std::optional<std::uint32_t> parse_hex(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  return parse_whole<std::uint32_t>(text, 16);
}

JsonKind Json::kind() const { return node_->kind; }

bool Json::boolean() const {
  expect(*node_, JsonKind::boolean, "true or false");
  return text_of(*node_) == "true";
}

std::string_view Json::string() const {
  expect(*node_, JsonKind::string, "a string");
  return text_of(*node_);
}

std::int64_t Json::integer(std::int64_t least, std::int64_t most) const {
  const auto value = integer_of<std::int64_t>(*node_);
  if (value && *value >= least && *value <= most) return *value;
  fail_expecting(*node_, formatted("an integer from {} to {}", least, most));
}

std::uint64_t Json::unsigned_integer() const {
  if (const auto value = integer_of<std::uint64_t>(*node_)) return *value;
  fail_expecting(*node_, "an integer from 0 to 2^64 - 1");
}

float Json::f32() const {
  expect(*node_, JsonKind::number, "a number");
  if (const auto value = parse_whole<float>(text_of(*node_))) return *value;
  const double wide = f64();
  if (std::abs(wide) > 1) fail_expecting(*node_, "a number that fits a 32-bit float");
  return static_cast<float>(wide);  // Too small for a float: a zero with its sign.
}

double Json::f64() const {
  expect(*node_, JsonKind::number, "a number");
  // The parser refuses what is too large, so what does not fit is too small.
  return parse_whole<double>(text_of(*node_)).value_or(text_of(*node_).starts_with('-') ? -0.0 : 0.0);
}

std::uint32_t Json::hex(std::uint32_t most) const {
  const auto value = kind() == JsonKind::string ? parse_hex(text_of(*node_)) : std::nullopt;
  if (value && *value <= most) return *value;
  fail_expecting(*node_, formatted("a string of hex digits, at most \"0x{:X}\"", most));
}

std::vector<Json> Json::items() const {
  expect(*node_, JsonKind::array, "an array");
  return children_of(*node_);
}

std::vector<Json> Json::members() const {
  expect(*node_, JsonKind::object, "an object");
  return children_of(*node_);
}

std::string_view Json::key() const { return node_->store->text_at(node_->key); }

std::optional<Json> Json::find(std::string_view key) const {
  expect(*node_, JsonKind::object, "an object");
  for (const JsonNode* child = node_ + 1; child != end_of(*node_); child = end_of(*child)) {
    if (Json(*child).key() == key) return Json(*child);
  }
  return std::nullopt;
}

Json Json::operator[](std::string_view key) const {
  if (const std::optional<Json> member = find(key)) return *member;
  fail(formatted("{} is missing", in_quotes(key)));
}

void Json::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const Json member : members()) {
    if (std::find(keys.begin(), keys.end(), member.key()) != keys.end()) continue;
    fail(formatted("unknown key {}{}", in_quotes(member.key()), did_you_mean(member.key(), keys)));
  }
}

void Json::fail(const std::string& cause) const {
  const std::string place = place_of(*node_);
  throw Error(place.empty() ? cause : place + ": " + cause).within(node_->store->name);
}

struct JsonDocument::Nodes : JsonStore {
  using JsonStore::JsonStore;
};

JsonDocument::JsonDocument(std::string_view text, std::string name)
    : nodes_(std::make_shared<const Nodes>(text, std::move(name))) {}

JsonDocument JsonDocument::read(const std::filesystem::path& file) { return {read_text_file(file), to_utf8(file)}; }

Json JsonDocument::root() const { return Json(nodes_->nodes.front()); }

}  // namespace samestep
