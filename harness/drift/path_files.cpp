/// Reading a recorded path, as `samestep simulate` or a spreadsheet writes it.
#include <algorithm>

#include "harness/drift/paths.hpp"
#include "harness/script/words.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/json_records.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

constexpr std::size_t kMaxCsvFields = 100'000;

bool starts_json(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t[");
  return first == std::string_view::npos || line[first] == '{';
}

PathPoint read_json_point(Json row) {
  const std::optional<Json> pose_time = row.find("pose_time");
  return {(pose_time ? *pose_time : row["time"]).f64(),
          {CellId{row["cell"].hex()}, {row["x"].f32(), row["y"].f32(), row["z"].f32()}}};
}

/// Without their quotes and the spaces round them.
std::vector<std::string> split_fields(std::string_view line, char separator) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == separator && !quoted) {
      if (fields.size() == kMaxCsvFields) throw Error(formatted("a row may have at most {} fields", kMaxCsvFields));
      fields.emplace_back();
    } else {
      fields.back() += letter;
    }
  }
  for (std::string& field : fields) {
    field.erase(field.find_last_not_of(" \t") + 1);
    field.erase(0, field.find_first_not_of(" \t"));
  }
  return fields;
}

class CsvColumns {
 public:
  /// None unless the line names all that is needed.
  static std::optional<CsvColumns> of_header(std::string_view line) {
    for (const char separator : {',', ';', '\t', '|'}) {
      const std::vector<std::string> names = split_fields(line, separator);
      const auto column = [&](std::string_view name) {
        return static_cast<std::size_t>(std::ranges::find(names, name, script::folded) - names.begin());
      };
      CsvColumns found;
      found.separator_ = separator;
      found.width_ = names.size();
      found.columns_ = {column("pose-time"), column("cell"), column("x"), column("y"), column("z")};
      if (found.columns_[0] == names.size()) found.columns_[0] = column("time");
      if (std::ranges::max(found.columns_) < names.size()) return found;
    }
    return std::nullopt;
  }

  /// None for a row without content.
  [[nodiscard]] std::optional<PathPoint> read(std::string_view line) const {
    const std::vector<std::string> fields = split_fields(line, separator_);
    if (line.starts_with('#') || std::ranges::all_of(fields, &std::string::empty)) return std::nullopt;
    // One with more may have decimal commas, which would shift its columns.
    if (fields.size() <= std::ranges::max(columns_) || (fields.size() > width_ && !fields[width_].empty())) {
      throw Error(formatted("the row has {} fields, and the header {}", fields.size(), width_));
    }
    const std::optional<std::uint32_t> cell = parse_hex(fields[columns_[1]]);
    if (!cell) throw Error("expected a cell such as 0xA9B40021, found " + in_quotes(fields[columns_[1]]));
    const auto field = [&](std::size_t which) { return number(fields[columns_[which]]); };
    return PathPoint{field(0), {CellId{*cell}, {narrow(field(2)), narrow(field(3)), narrow(field(4))}}};
  }

 private:
  /// Where commas do not part the fields, they may stand for decimal points.
  [[nodiscard]] double number(const std::string& field) const {
    std::string text = field;
    if (separator_ != ',') std::ranges::replace(text, ',', '.');
    const std::optional<double> value = script::parse_number(text);
    if (!value) throw Error("expected a number, found " + in_quotes(field));
    return *value;
  }

  char separator_ = ',';
  std::size_t width_ = 0;
  std::array<std::size_t, 5> columns_{};
};

void append_point(std::vector<PathPoint>& path, const PathPoint& point) {
  if (path.size() == kMaxPathPoints) throw Error(formatted("a path may have at most {} points", kMaxPathPoints));
  if (!path.empty() && point.time < path.back().time) throw Error("the time is earlier than that of the row before");
  path.push_back(point);
}

/// The row that starts with `line`. A field in quotes may hold line breaks.
std::string whole_row(LineReader& lines, std::string_view line) {
  const auto has_odd_quotes = [](std::string_view text) { return std::ranges::count(text, '"') % 2 != 0; };
  std::string row(line);
  for (bool is_quoted = !line.starts_with('#') && has_odd_quotes(line); is_quoted;) {
    const std::optional<LineReader::Line> more = lines.next();
    if (!more || row.size() > kMaxLineBytes) throw Error("a quote is never closed");
    row.append(" ").append(more->text);
    is_quoted = !has_odd_quotes(more->text);
  }
  return row;
}

std::vector<PathPoint> read_csv_rows(LineReader& lines, const CsvColumns& columns, const std::string& name) {
  std::vector<PathPoint> path;
  while (const auto line = lines.next()) {
    try {
      if (const auto point = columns.read(whole_row(lines, line->text))) append_point(path, *point);
    } catch (const Error& error) {
      throw error.within(formatted("{}:{}", name, line->number));
    }
  }
  return path;
}

std::vector<PathPoint> read_json_rows(LineReader& lines, LineReader::Line first, const std::string& name) {
  std::vector<PathPoint> path;
  visit_json_records(lines, first, name, [&](const JsonRecord& row) {
    const PathPoint point = read_json_point(row.json);
    try {
      append_point(path, point);
    } catch (const Error& error) {
      row.json.fail(error.what());
    }
    return true;
  });
  return path;
}

/// A title may stand above them.
std::vector<PathPoint> read_rows(const std::filesystem::path& file) {
  LineReader lines(file);
  while (const auto line = lines.next()) {
    if (starts_json(line->text)) return read_json_rows(lines, *line, to_utf8(file));
    std::optional<CsvColumns> columns;
    try {
      columns = CsvColumns::of_header(line->text);
    } catch (const Error& error) {
      throw error.within(formatted("{}:{}", to_utf8(file), line->number));
    }
    if (columns) return read_csv_rows(lines, *columns, to_utf8(file));
  }
  return {};
}

}  // namespace

std::vector<PathPoint> read_path(const std::filesystem::path& file) {
  std::vector<PathPoint> path = read_rows(file);
  if (path.empty()) throw Error(to_utf8(file) + ": found no rows with time, cell, x, y and z");
  const double start = path.front().time;
  for (PathPoint& point : path) point.time -= start;
  return path;
}

}  // namespace samestep
