/// Writing JSON with exact floats.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace samestep {

enum class JsonLayout : std::uint8_t { one_line, indented };

/// The shortest decimal that reads back as `value`, whether directly or through a double. It always has a point or an
/// exponent, so that no reader takes "-0.0" for an integer. What is not finite gives "nan", "inf" or "-inf".
[[nodiscard]] std::string shortest_decimal(float value);

/// Writes one value, piece by piece, and supplies the commas: `out.begin_object().key("id").integer(3).end_object()`.
class JsonWriter {
 public:
  using Sink = std::function<void(std::string_view)>;

  /// With a `sink`, the text goes there in pieces, the last when the outermost value ends. No newline follows it.
  explicit JsonWriter(JsonLayout layout = JsonLayout::one_line, Sink sink = {});

  /// `one_line` keeps this container and all within it on one line, whatever the writer's layout.
  JsonWriter& begin_object(JsonLayout layout = JsonLayout::indented);
  JsonWriter& begin_array(JsonLayout layout = JsonLayout::indented);
  JsonWriter& end_object();
  JsonWriter& end_array();
  JsonWriter& key(std::string_view name);

  /// Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& string(std::string_view text);
  JsonWriter& integer(std::int64_t value);
  JsonWriter& unsigned_integer(std::uint64_t value);
  JsonWriter& boolean(bool value);
  JsonWriter& null();

  /// As `shortest_decimal`. JSON has no NaN or infinity, so those become a string of their bits: "7fc00000".
  JsonWriter& f32(float value);

  /// The shortest decimal that reads back as `value`, or null if it is not finite.
  JsonWriter& f64(double value);

  /// A value that is JSON already.
  JsonWriter& raw(std::string_view json);

  /// All that was written, for a writer without a sink. `take` leaves the writer ready for another value.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string take();

 private:
  struct Level {
    bool indented = false;
    bool is_empty = true;
  };

  JsonWriter& begin(char bracket, JsonLayout layout);
  JsonWriter& end(char bracket);
  void start_value();
  JsonWriter& end_value();
  void new_line();

  JsonLayout layout_;
  Sink sink_;
  std::string text_;
  std::vector<Level> levels_;
  bool after_key_ = false;
};

}  // namespace samestep
