#include "cli/command.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "cli/output.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep::cli {
namespace {

std::optional<std::uint64_t> parse_digits(std::string_view text, int base = 10) {
  std::uint64_t value = 0;
  const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return failure == std::errc{} && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// Commas must set off thousands, so that "1,5" is not read as 15.
bool has_misplaced_comma(std::string_view digits) {
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (digits[i] == ',' && (i == 0 || (digits.size() - i) % 4 != 0)) return true;
  }
  return false;
}

/// Works on the digits, since a double cannot hold every seed.
std::optional<std::uint64_t> parse_count(std::string text) {
  constexpr std::uint64_t kMostZeros = 19;
  text = lower_case(text);
  std::erase(text, '_');
  if (text.starts_with("0x")) return parse_digits(text.substr(2), 16);
  std::optional<std::uint64_t> zeros = 0;
  if (const std::size_t suffix = text.empty() ? std::string::npos : std::string_view("kmg").find(text.back());
      suffix != std::string::npos) {
    zeros = 3 * (suffix + 1);
    text.pop_back();
  } else if (const std::size_t exponent = text.find('e'); exponent != std::string::npos) {
    zeros = parse_digits(text.substr(exponent + 1));
    text.resize(exponent);
  }
  const std::size_t point = std::min(text.find('.'), text.size());
  const std::string fraction = text.substr(std::min(point + 1, text.size()));
  text.resize(point);
  if (text.empty() || has_misplaced_comma(text) || !zeros || *zeros > kMostZeros || fraction.size() > *zeros) return {};
  std::erase(text, ',');
  return parse_digits(text + fraction + std::string(*zeros - fraction.size(), '0'));
}

double parse_seconds(const std::string& text) {
  struct Unit {
    std::string_view name;
    double seconds;
  };
  constexpr std::array<Unit, 7> kUnits{
      {{"", 1}, {"s", 1}, {"ms", 0.001}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}}};
  constexpr double kLongest = 1e9;
  double amount = 0;
  const char* stop = std::from_chars(text.data(), text.data() + text.size(), amount).ptr;
  for (const Unit& unit : kUnits) {
    const double seconds = amount * unit.seconds;
    if (unit.name == lower_case(stop) && seconds > 0 && seconds <= kLongest) return seconds;
  }
  throw Error(formatted("expected a positive time such as 90s, 500ms, 10m or 2h, found {}", in_quotes(text)));
}

}  // namespace

Option& Options::custom(std::string names, std::string value_name, std::function<void(const std::string&)> take,
                        std::string help) {
  return options_.emplace_back(Option{.names = std::move(names),
                                      .value_name = std::move(value_name),
                                      .help = std::move(help),
                                      .take = std::move(take)});
}

Option& Options::flag(std::string names, bool& value, std::string help) {
  Option& option = custom(std::move(names), {}, [&value](const std::string&) { value = true; }, std::move(help));
  option.is_flag = true;
  return option;
}

Option& Options::text(std::string names, std::string value_name, std::string& value, std::string help) {
  const auto take = [&value](const std::string& text) {
    // An unset shell variable must not quietly select the default.
    if (text.empty()) throw Error("the value is empty");
    value = text;
  };
  Option& option = custom(std::move(names), std::move(value_name), take, std::move(help));
  option.shown_default = value;
  return option;
}

Option& Options::texts(std::string names, std::string value_name, std::vector<std::string>& values, std::string help) {
  const auto take = [&values](const std::string& text) { values.push_back(text); };
  Option& option = custom(std::move(names), std::move(value_name), take, std::move(help));
  option.repeats = true;
  return option;
}

Option& Options::number(std::string names, std::string value_name, std::uint64_t& value, std::string help,
                        std::uint64_t least, std::uint64_t most) {
  const auto take = [&value, least, most](const std::string& text) {
    const std::optional<std::uint64_t> count = parse_count(text);
    if (!count || *count < least || *count > most) {
      throw Error(formatted("expected a whole number from {} to {}, found {}", least,
                            most == UINT64_MAX ? "2^64 - 1" : with_commas(most), in_quotes(text)));
    }
    value = *count;
  };
  Option& option = custom(std::move(names), std::move(value_name), take, std::move(help));
  if (value >= least) option.shown_default = with_commas(value);
  return option;
}

Option& Options::seconds(std::string names, double& value, std::string help) {
  const auto take = [&value](const std::string& text) { value = parse_seconds(text); };
  Option& option = custom(std::move(names), "TIME", take, std::move(help));
  if (value > 0) option.shown_default = formatted("{}s", value);
  return option;
}

}  // namespace samestep::cli
