/// Reading the lines of scripts and of recorded paths.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace samestep::script {

/// In lower case, with hyphens for underscores: names are the same if these are.
[[nodiscard]] std::string folded(std::string_view name);

/// The index of `word` among `names`. Throws with the nearest, or with all of a few.
[[nodiscard]] std::size_t choose(std::string_view what, std::string_view word, std::span<const std::string_view> names);

/// A finite decimal number that is all of `text`.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// The words of a line, up to its comment. Each function takes the next, and throws if it is not what was expected.
class WordReader {
 public:
  explicit WordReader(std::string_view line);

  [[nodiscard]] bool at_end() const { return next_ == words_.size(); }
  [[nodiscard]] std::string_view peek() const;  ///< Empty at the end.

  /// Takes the next word only if it is this one.
  bool take(std::string_view word);

  /// `what` is for the message: "a site".
  std::string_view word(std::string_view what);

  /// Numbers are at most a million in size. A unit may follow, with or without a space.
  float number(std::string_view what);
  double metres();
  float degrees();

  /// Not negative: "2", "2s", "500 ms", "1/30", "60fps".
  double seconds();

  void expect_end() const;

 private:
  struct Unit {
    std::string_view name;
    double size = 1;  ///< How many make a metre or a second. Negative for a rate.
  };

  double quantity(std::string_view what, std::span<const Unit> units);

  std::vector<std::string> words_;
  std::size_t next_ = 0;
};

}  // namespace samestep::script
