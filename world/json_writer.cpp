#include "world/json_writer.hpp"

#include <array>
#include <charconv>
#include <utility>

#include "core/math/scalar.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

template <class Float, class... Format>
std::string decimal(Float value, Format... format) {
  std::array<char, 32> digits{};
  std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, format...).ptr);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

/// The length of the well-formed UTF-8 sequence that starts `text` with a byte above 127, or 0.
std::size_t sequence_length(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text[0]);
  const std::size_t length = lead >= 0xF0 ? 4 : (lead >= 0xE0 ? 3 : 2);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  std::uint32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<std::uint8_t>(text[i]);
    if ((byte & 0xC0U) != 0x80) return 0;
    code = (code << 6U) | (byte & 0x3FU);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  return overlong || (code >= 0xD800 && code <= 0xDFFF) || code > 0x10FFFF ? 0 : length;
}

bool is_plain(std::uint8_t byte) { return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\'; }

void append_string(std::string& json, std::string_view text) {
  constexpr std::string_view kSpecial = "\"\\\n\r\t";
  constexpr std::string_view kEscapes = "\"\\nrt";
  json += '"';
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<std::uint8_t>(text[i]);
    if (byte >= 0x80) {
      const std::size_t length = sequence_length(text.substr(i));
      json += length == 0 ? "\xEF\xBF\xBD" : text.substr(i, length);
      if (length > 0) i += length - 1;
    } else if (is_plain(byte)) {
      const std::size_t start = i;
      while (i + 1 < text.size() && is_plain(static_cast<std::uint8_t>(text[i + 1]))) ++i;
      json += text.substr(start, i + 1 - start);
    } else if (const std::size_t special = kSpecial.find(text[i]); special != std::string_view::npos) {
      json += {'\\', kEscapes[special]};
    } else {
      json += formatted("\\u{:04x}", byte);
    }
  }
  json += '"';
}

}  // namespace

std::string shortest_decimal(float value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  std::string text = decimal(value);
  double wide = 0;
  std::from_chars(text.data(), text.data() + text.size(), wide);
  if (bits_of(narrow(wide)) == bits_of(value)) return text;
  // The shortest digits lie so near the midpoint of two floats that rounding twice goes astray. Nine never do.
  return decimal(value, std::chars_format::general, 9);
}

JsonWriter::JsonWriter(JsonLayout layout, Sink sink) : layout_(layout), sink_(std::move(sink)) {}

JsonWriter& JsonWriter::begin_object(JsonLayout layout) { return begin('{', layout); }
JsonWriter& JsonWriter::begin_array(JsonLayout layout) { return begin('[', layout); }
JsonWriter& JsonWriter::end_object() { return end('}'); }
JsonWriter& JsonWriter::end_array() { return end(']'); }

JsonWriter& JsonWriter::key(std::string_view name) {
  start_value();
  append_string(text_, name);
  text_ += !levels_.empty() && levels_.back().indented ? ": " : ":";
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  start_value();
  append_string(text_, text);
  return end_value();
}

JsonWriter& JsonWriter::integer(std::int64_t value) { return raw(std::to_string(value)); }
JsonWriter& JsonWriter::unsigned_integer(std::uint64_t value) { return raw(std::to_string(value)); }
JsonWriter& JsonWriter::boolean(bool value) { return raw(value ? "true" : "false"); }
JsonWriter& JsonWriter::null() { return raw("null"); }

JsonWriter& JsonWriter::f32(float value) {
  return std::isfinite(value) ? raw(shortest_decimal(value)) : string(formatted("{:08x}", bits_of(value)));
}

JsonWriter& JsonWriter::f64(double value) { return std::isfinite(value) ? raw(decimal(value)) : null(); }

JsonWriter& JsonWriter::raw(std::string_view json) {
  start_value();
  text_ += json;
  return end_value();
}

std::string JsonWriter::take() { return std::exchange(text_, {}); }

JsonWriter& JsonWriter::begin(char bracket, JsonLayout layout) {
  start_value();
  text_ += bracket;
  const bool may_indent = levels_.empty() ? layout_ == JsonLayout::indented : levels_.back().indented;
  levels_.push_back({.indented = may_indent && layout == JsonLayout::indented});
  return *this;
}

JsonWriter& JsonWriter::end(char bracket) {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.indented && !level.is_empty) new_line();
  text_ += bracket;
  return end_value();
}

void JsonWriter::start_value() {
  if (std::exchange(after_key_, false) || levels_.empty()) return;
  if (!std::exchange(levels_.back().is_empty, false)) text_ += ',';
  if (levels_.back().indented) new_line();
}

JsonWriter& JsonWriter::end_value() {
  constexpr std::size_t kPieceBytes = 1U << 16U;
  if (sink_ && (levels_.empty() || text_.size() >= kPieceBytes)) {
    sink_(text_);
    text_.clear();
  }
  return *this;
}

void JsonWriter::new_line() {
  text_ += '\n';
  text_.append(2 * levels_.size(), ' ');
}

}  // namespace samestep
