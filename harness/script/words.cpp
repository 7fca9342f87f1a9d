#include "harness/script/words.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep::script {
namespace {

constexpr double kLargestNumber = 1e6;

/// Word processors and web pages put these where a space or a minus was typed.
std::string in_plain_letters(std::string_view line) {
  constexpr std::array<std::pair<std::string_view, char>, 6> kLookalikes{
      {{"\u00A0", ' '}, {"\u202F", ' '}, {"\uFEFF", ' '}, {"\u200B", ' '}, {"\u2212", '-'}, {"\u2013", '-'}}};
  std::string plain;
  while (!line.empty()) {
    const auto found =
        std::ranges::find_if(kLookalikes, [&](const auto& each) { return line.starts_with(each.first); });
    plain += found != kLookalikes.end() ? found->second : line.front();
    line.remove_prefix(found != kLookalikes.end() ? found->first.size() : 1);
  }
  return plain;
}

/// A number, or one over another.
std::optional<double> parse_ratio(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return parse_number(text);
  const auto over = parse_number(text.substr(0, slash));
  const auto under = parse_number(text.substr(slash + 1));
  if (!over || !under || *under == 0) return std::nullopt;
  return *over / *under;
}

}  // namespace

std::string folded(std::string_view name) {
  std::string text = lower_case(name);
  std::ranges::replace(text, '_', '-');
  return text;
}

std::size_t choose(std::string_view what, std::string_view word, std::span<const std::string_view> names) {
  constexpr std::size_t kMostToList = 20;
  const auto found = std::ranges::find(names, folded(word), folded);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  std::string help = did_you_mean(word, names);
  if (help.empty() && names.size() <= kMostToList) {
    for (const std::string_view name : names)
      help += formatted("{}{}", help.empty() ? "; expected one of " : ", ", name);
  }
  throw Error(formatted("unknown {} {}{}", what, in_quotes(word), help));
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

WordReader::WordReader(std::string_view line) {
  constexpr std::string_view kSpace = " \t\r\f\v=";
  const std::string text = in_plain_letters(line.substr(0, line.find('#')));
  for (std::size_t start = text.find_first_not_of(kSpace); start != std::string::npos;) {
    const std::size_t end = text.find_first_of(kSpace, start);
    std::string word = text.substr(start, end - start);
    if (word.ends_with(',')) word.pop_back();  // As in "105.3, 3.6, 94".
    if (!word.empty()) words_.push_back(std::move(word));
    start = text.find_first_not_of(kSpace, end);
  }
}

std::string_view WordReader::peek() const { return at_end() ? std::string_view{} : words_[next_]; }

bool WordReader::take(std::string_view word) {
  if (folded(peek()) != word) return false;
  ++next_;
  return true;
}

std::string_view WordReader::word(std::string_view what) {
  if (at_end()) throw Error(formatted("expected {}, but the line ends", what));
  return words_[next_++];
}

double WordReader::quantity(std::string_view what, std::span<const Unit> units) {
  const std::string_view written = word(what);
  const std::string text = lower_case(written);
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const std::string suffix = digits < text.size() ? text.substr(digits) : lower_case(peek());
  const auto unit = std::ranges::find(units, suffix, &Unit::name);
  std::optional<double> value = parse_ratio(std::string_view(text).substr(0, digits));
  if (!value || (digits < text.size() && unit == units.end())) {
    const char* hint = text.find(',') != std::string::npos ? "; write decimals with a point" : "";
    throw Error(formatted("expected {}, found {}{}", what, in_quotes(written), hint));
  }
  if (unit != units.end()) {
    if (digits == text.size()) ++next_;
    value = unit->size < 0 ? 1 / *value : *value / unit->size;
  }
  if (!(std::abs(*value) <= kLargestNumber)) throw Error(formatted("{} is too large for {}", in_quotes(written), what));
  return *value;
}

float WordReader::number(std::string_view what) { return static_cast<float>(quantity(what, {})); }

double WordReader::metres() {
  constexpr std::array<Unit, 7> kUnits{
      {{"m"}, {"metre"}, {"metres"}, {"meter"}, {"meters"}, {"cm", 100}, {"mm", 1000}}};
  return quantity("a distance in metres", kUnits);
}

float WordReader::degrees() {
  constexpr std::array<Unit, 3> kUnits{{{"deg"}, {"degrees"}, {"\u00B0"}}};
  return static_cast<float>(quantity("an angle in degrees", kUnits));
}

double WordReader::seconds() {
  constexpr std::array<Unit, 7> kUnits{
      {{"s"}, {"sec"}, {"second"}, {"seconds"}, {"ms", 1000}, {"fps", -1}, {"hz", -1}}};
  const double time = quantity("a time such as 2s, 50ms or 1/30", kUnits);
  if (time < 0) throw Error("a time cannot be negative");
  return time;
}

void WordReader::expect_end() const {
  if (!at_end()) throw Error(formatted("expected the end of the line, found {}", in_quotes(peek())));
}

}  // namespace samestep::script
