#include "reports/text.hpp"

#include "world/format.hpp"
#include "world/json.hpp"
#include "world/json_writer.hpp"

namespace samestep::reports {

std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string counted(std::uint64_t number, std::string_view noun) {
  const std::string_view plural = noun.ends_with("ch") || noun.ends_with('s') ? "es" : "s";
  return formatted("{} {}{}", with_commas(number), noun, number == 1 ? "" : plural);
}

std::string escaped(std::string_view text) {
  // The JSON writer mends bytes that are not UTF-8.
  const JsonDocument mended(JsonWriter().string(text).text(), "text");
  constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
  std::string xml;
  for (const char c : mended.root().string()) {
    if (c == '&' || c == '<' || c == '>' || c == '"') {
      xml += formatted("&#{};", int{c});
    } else if (c >= 0 && c < ' ' && c != '\n' && c != '\t') {
      xml += kReplacement;
    } else {
      xml += c;
    }
    if (xml.ends_with("\xEF\xBF\xBE") || xml.ends_with("\xEF\xBF\xBF")) xml.back() = kReplacement.back();
  }
  return xml;
}

}  // namespace samestep::reports
