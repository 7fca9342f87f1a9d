#include "world/json_records.hpp"

#include <algorithm>

#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

/// Follows the brackets of JSON text, to find the line on which a value ends.
class Brackets {
 public:
  void pass(std::string_view line) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const char letter = line[i];
      if (letter == '"') in_string_ = !in_string_;
      if (in_string_) {
        i += letter == '\\' ? 1 : 0;
      } else if (letter == '{' || letter == '[') {
        ++depth_;
      } else if (letter == '}' || letter == ']') {
        --depth_;
      }
    }
  }

  /// No string goes on past its line, so one that seems to is an error, which the parser will name.
  [[nodiscard]] bool are_open() const { return depth_ > 0 && !in_string_; }

 private:
  std::int64_t depth_ = 0;
  bool in_string_ = false;
};

/// Adds `count` line ends, or enough of them to pass the parser's limit.
void add_line_ends(std::string& text, std::size_t count) {
  text.append(std::min(count, kMaxTextFileBytes + 1 - std::min(text.size(), kMaxTextFileBytes)), '\n');
}

/// The text of the value that starts on `first`.
std::string whole_value(LineReader& lines, LineReader::Line first) {
  std::string text(first.text);
  Brackets brackets;
  brackets.pass(text);
  for (std::size_t number = first.number; brackets.are_open() && text.size() <= kMaxTextFileBytes;) {
    const std::optional<LineReader::Line> line = lines.next();
    if (!line) break;
    add_line_ends(text, line->number - number);
    text += line->text;
    brackets.pass(line->text);
    number = line->number;
  }
  text.shrink_to_fit();  // Parsing a large one needs the room.
  return text;
}

/// For a value of several lines. An error counts lines from the top of the file.
JsonDocument parse_indented(const std::string& text, const std::string& place, const std::string& name,
                            std::size_t first_line) {
  try {
    return {text, place};
  } catch (const Error&) {
    if (first_line == 1) throw;
    std::string in_its_place;
    add_line_ends(in_its_place, first_line - 1);
    return {in_its_place + text, name};
  }
}

bool visit_items(const JsonRecord& record, const VisitJsonRecord& visit) {
  if (record.json.kind() != JsonKind::array) return visit(record);
  const std::vector<Json> items = record.json.items();
  return std::all_of(items.begin(), items.end(),
                     [&](Json item) { return visit({item, record.place, record.line, record.bytes / items.size()}); });
}

}  // namespace

void visit_json_records(LineReader& lines, LineReader::Line first, const std::string& name,
                        const VisitJsonRecord& visit) {
  bool is_indented = true;
  for (std::optional line = first; line; line = lines.next()) {
    // Among values of one line each, one that is left open was cut off, and must not swallow the rest of the file.
    const std::size_t number = line->number;
    const bool may_go_on = is_indented || line->text == "{" || line->text == "[";
    const std::string text = may_go_on ? whole_value(lines, *line) : std::string(line->text);
    is_indented = text.find('\n') != std::string::npos;
    const std::string place = is_indented && number == first.number ? name : formatted("{}:{}", name, number);
    const JsonDocument document = is_indented ? parse_indented(text, place, name, number) : JsonDocument(text, place);
    if (!visit_items({document.root(), place, number, text.size() + 1}, visit)) return;
  }
}

void visit_json_records(const std::filesystem::path& file, const VisitJsonRecord& visit) {
  LineReader lines(file);
  if (const std::optional<LineReader::Line> first = lines.next())
    visit_json_records(lines, *first, to_utf8(file), visit);
}

}  // namespace samestep
