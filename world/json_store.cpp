#include "world/json_store.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

/// What people and other languages write that JSON forbids. `at` is where the parser stopped. Empty if none fits.
std::string_view likely_slip(std::string_view json, std::size_t at) {
  const std::string_view before = json.substr(0, at);
  const std::size_t last = before.find_last_not_of(" \t\r\n");
  if ((json[at] == '}' || json[at] == ']') && last != std::string_view::npos && json[last] == ',') {
    return "no comma may follow the last item";
  }
  const std::string word = lower_case(json.substr(before.find_last_of(" \t\r\n,:[{-") + 1, 4));
  if (word.starts_with("nan") || word.starts_with("inf"))
    return "JSON has no NaN or Infinity; write the float as a string";
  if (word.starts_with("//") || word.starts_with("/*") || word.starts_with('#')) return "JSON has no comments";
  if (word.starts_with("```")) return "take away the Markdown fence around it";
  if (word.starts_with('\'') || word.starts_with("\u201C")) return "strings need straight double quotes";
  if (word == "true" || word == "fals" || word == "none") return "write true, false and null in lower case";
  return {};
}

/// Receives the events of nlohmann's SAX parser, which does not recurse.
class StoreFiller {
 public:
  StoreFiller(JsonStore& store, std::string_view json) : store_(store), json_(json) {}

  bool null() { return add(JsonKind::null, ""); }
  bool boolean(bool value) { return add(JsonKind::boolean, value ? "true" : "false"); }
  bool number_unsigned(std::uint64_t value) { return add(JsonKind::number, std::to_string(value)); }

  /// Only numbers with a minus sign come here, so a zero was "-0".
  bool number_integer(std::int64_t value) { return add(JsonKind::number, value == 0 ? "-0" : std::to_string(value)); }

  bool number_float(double /*rounded*/, std::string text) {
    std::replace(text.begin(), text.end(), ',', '.');  // The lexer writes the locale's decimal point.
    return add(JsonKind::number, text);
  }

  bool string(const std::string& text) { return add(JsonKind::string, text); }
  static bool binary(const nlohmann::json::binary_t& /*never in text*/) { return false; }

  bool key(const std::string& text) {
    key_ = keep(text);
    return true;
  }

  bool start_array(std::size_t /*unknown*/) { return open(JsonKind::array); }
  bool start_object(std::size_t /*unknown*/) { return open(JsonKind::object); }

  bool end_array() {
    store_.nodes[open_.back()].span = static_cast<std::uint32_t>(store_.nodes.size() - open_.back());
    open_.pop_back();
    return true;
  }

  bool end_object() {
    keys_.clear();
    for (std::size_t i = open_.back() + 1; i < store_.nodes.size(); i += store_.nodes[i].span) {
      keys_.push_back(store_.text_at(store_.nodes[i].key));
    }
    std::sort(keys_.begin(), keys_.end());
    const auto repeated = std::adjacent_find(keys_.begin(), keys_.end());
    if (repeated == keys_.end()) return end_array();
    const std::size_t object = open_.back();
    while (!open_.empty()) end_array();  // Naming a place needs the spans around it.
    Json(store_.nodes[object]).fail(formatted("the key {} appears twice", in_quotes(*repeated)));
  }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/, const std::exception& error) const {
    if (bytes_read > json_.size()) fail_at(json_.size(), "the text ends too early; is it cut off?");
    // Keep the cause, without the library's preamble or its echo of what may be megabytes of input.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause = dash == std::string_view::npos ? "the number is too large" : cause.substr(dash + 3);
    cause = cause.substr(0, cause.find("; last read"));
    if (cause.ends_with("ill-formed UTF-8 byte")) cause = "this is not UTF-8 text; save the file as UTF-8";
    const bool is_in_a_word = cause.starts_with("invalid literal") || cause.starts_with("invalid number");
    const bool is_closer = cause.starts_with("unexpected '}'") || cause.starts_with("unexpected ']'");
    const std::string_view slip = is_in_a_word || is_closer ? likely_slip(json_, bytes_read - 1) : "";
    fail_at(bytes_read - 1, slip.empty() ? cause : slip);
  }

  [[noreturn]] void fail_at(std::size_t offset, std::string_view cause) const {
    const std::string_view before = json_.substr(0, offset);
    const auto line = 1 + std::count(before.begin(), before.end(), '\n');
    const std::string_view in_line = before.substr(before.rfind('\n') + 1);
    const auto column = 1 + std::count_if(in_line.begin(), in_line.end(), [](char c) { return (c & 0xC0) != 0x80; });
    // One line of a larger file has its number in the name.
    const std::string row = json_.find('\n') == std::string_view::npos ? "" : formatted("line {}, ", line);
    throw Error(formatted("{}: {}column {}: not valid JSON: {}", store_.name, row, column, cause));
  }

 private:
  std::uint32_t keep(std::string_view text) {
    if (text.empty()) return 0;
    const auto offset = static_cast<std::uint32_t>(store_.texts.size());
    store_.texts.append(text).push_back(JsonStore::kEndOfText);
    return offset;
  }

  bool add(JsonKind kind, std::string_view text) {
    if (store_.nodes.size() == kMaxJsonValues) {
      throw Error(formatted("{}: holds more than the limit of {} JSON values", store_.name, kMaxJsonValues));
    }
    store_.nodes.push_back({.store = &store_, .key = key_, .text = keep(text), .kind = kind});
    key_ = 0;
    return true;
  }

  bool open(JsonKind kind) {
    if (open_.size() == kMaxJsonDepth) {
      throw Error(formatted("{}: nests deeper than the limit of {} levels", store_.name, kMaxJsonDepth));
    }
    open_.push_back(store_.nodes.size());
    return add(kind, "");
  }

  JsonStore& store_;
  std::string_view json_;
  std::uint32_t key_ = 0;
  std::vector<std::size_t> open_;
  std::vector<std::string_view> keys_;
};

}  // namespace

std::size_t most_json_values(std::string_view text) {
  // Every value but the first follows one of these.
  const auto marks = std::count_if(text.begin(), text.end(), [](char c) { return c == ',' || c == '[' || c == '{'; });
  return static_cast<std::size_t>(marks) + 1;
}

JsonStore::JsonStore(std::string_view json, std::string document_name) : name(std::move(document_name)) {
  if (json.size() > kMaxTextFileBytes) {
    throw Error(formatted("{}: is larger than the limit of {} MiB", name, kMaxTextFileBytes >> 20U));
  }
  if (json.find_first_not_of(" \t\r\n") == std::string_view::npos) throw Error(name + ": is empty");
  StoreFiller builder(*this, json);
  // The parser would take a zero byte for the end, and ignore what follows.
  if (const std::size_t zero = json.find('\0'); zero != std::string_view::npos) builder.fail_at(zero, "a zero byte");

  try {
    nodes.reserve(std::min(most_json_values(json), kMaxJsonValues));  // Growing would double the memory.
    texts.reserve(json.size() + 2);
    nlohmann::json::sax_parse(json.data(), json.data() + json.size(), &builder);
  } catch (const std::bad_alloc&) {
    // The lexer holds several copies of a token, so one enormous string can get here within the limits.
    throw Error(name + ": is too large for the memory that is available");
  }
}

}  // namespace samestep
