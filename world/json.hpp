/// Reading JSON with exact floats, and with errors that name the place.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samestep {

enum class JsonKind : std::uint8_t { null, boolean, number, string, array, object };

/// Nesting beyond this is refused. It leaves room for a tree of `kMaxTreeDepth` levels inside an artifact.
inline constexpr std::size_t kMaxJsonDepth = 2100;

/// A document with more values than this is refused, which keeps one below 400 MB of memory besides its text.
inline constexpr std::size_t kMaxJsonValues = 16'000'000;

/// Hex digits in either case, with or without "0x"; none for anything else, or for more than 32 bits.
[[nodiscard]] std::optional<std::uint32_t> parse_hex(std::string_view text);

struct JsonNode;

/// One value of a `JsonDocument`, valid while the document lives. An accessor that meets the wrong kind of value, a
/// number out of range or a missing member throws an `Error` such as "town.json: shapes[3].id: expected a string".
class Json {
 public:
  explicit Json(const JsonNode& node) : node_(&node) {}

  [[nodiscard]] JsonKind kind() const;
  [[nodiscard]] bool is_null() const { return kind() == JsonKind::null; }

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string_view string() const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::uint64_t unsigned_integer() const;

  /// A decimal number, rounded once, straight from its text. `-0` is negative zero.
  [[nodiscard]] float f32() const;
  [[nodiscard]] double f64() const;

  /// A string of hex digits in either case, with or without "0x", whose value is at most `most`.
  [[nodiscard]] std::uint32_t hex(std::uint32_t most = 0xFFFFFFFF) const;

  /// The elements of an array.
  [[nodiscard]] std::vector<Json> items() const;

  /// The members of an object, in the file's order. Each knows its `key`. A repeated key is refused when parsing.
  [[nodiscard]] std::vector<Json> members() const;
  [[nodiscard]] std::string_view key() const;
  [[nodiscard]] std::optional<Json> find(std::string_view key) const;
  [[nodiscard]] Json operator[](std::string_view key) const;

  /// Throws if this object has a member that is not among `keys`, and suggests the nearest that is.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  /// Throws an `Error` that names the document and this value's place in it.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  const JsonNode* node_;
};

class JsonDocument {
 public:
  /// Parses UTF-8 text. `name` starts every error: a file's path, or "cases.jsonl:12" for one of its lines.
  JsonDocument(std::string_view text, std::string name);

  /// Reads a file as `read_text_file` does, so a byte order mark or UTF-16 is no obstacle.
  [[nodiscard]] static JsonDocument read(const std::filesystem::path& file);

  [[nodiscard]] Json root() const;

 private:
  struct Nodes;
  std::shared_ptr<const Nodes> nodes_;
};

}  // namespace samestep
