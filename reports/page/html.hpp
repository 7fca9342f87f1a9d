/// Writing HTML in which users' text stays text. For reports/page/ only.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace samestep::reports {

/// Markup. A string turns into it only by being escaped, unless it is passed through `Html::trusted`.
class Html {
 public:
  /// Longer text loses its middle, so that nothing a candidate says can swell the page.
  static constexpr std::size_t kMaxText = 1000;

  Html() = default;
  Html(std::string_view text, std::size_t most_bytes = kMaxText);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}

  [[nodiscard]] static Html trusted(std::string markup);

  [[nodiscard]] const std::string& markup() const { return markup_; }
  [[nodiscard]] bool empty() const { return markup_.empty(); }

  Html& operator+=(const Html& more);
  friend Html operator+(Html a, const Html& b) { return a += b; }

 private:
  std::string markup_;
};

struct Attribute {
  std::string_view name;
  std::string_view value;  ///< It is escaped.
};

/// `tag` is a name, then perhaps a dot and classes: "td.number differs".
[[nodiscard]] Html element(std::string_view tag, const Html& content, std::initializer_list<Attribute> attributes = {});

/// A table's first row. A title that starts with "#" is that of a column of numbers.
[[nodiscard]] Html heading_row(std::initializer_list<std::string_view> titles);

/// A term and its definition, or nothing if that is empty.
[[nodiscard]] Html fact(std::string_view term, const Html& definition);

}  // namespace samestep::reports
