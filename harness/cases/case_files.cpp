#include "harness/cases/case_files.hpp"

#include <algorithm>

#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& file) { return lower_case(to_utf8(file.extension())); }

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code failure;
  fs::recursive_directory_iterator entry(folder, failure);
  for (; !failure && entry != fs::recursive_directory_iterator(); entry.increment(failure)) {
    const std::string extension = extension_of(entry->path());
    std::error_code not_a_file;
    if ((extension == ".jsonl" || extension == ".json") && entry->is_regular_file(not_a_file)) {
      files.push_back(entry->path());
    }
  }
  if (failure) throw Error(formatted("{}: cannot list: {}", to_utf8(folder), failure.message()));
  if (files.empty()) throw Error(to_utf8(folder) + ": the folder has no *.jsonl or *.json files");
  std::sort(files.begin(), files.end());
  return files;
}

bool is_whole_value(std::string_view line) {
  try {
    return JsonDocument(line, {}).root().kind() == JsonKind::object;
  } catch (const Error&) {
    return false;
  }
}

bool looks_like_case(Json json) {
  return json.kind() == JsonKind::object && (json.find("op") || json.find("case") || json.find("in"));
}

}  // namespace

std::vector<CaseFile> find_case_files(const std::vector<fs::path>& paths) {
  std::vector<CaseFile> files;
  for (const fs::path& path : paths) {
    std::error_code failure;
    const fs::file_status status = fs::status(path, failure);
    if (status.type() == fs::file_type::not_found) throw Error(to_utf8(path) + ": no such file or folder");
    if (!fs::is_directory(status)) {
      files.push_back({path});
      continue;
    }
    for (fs::path& file : files_below(path)) files.push_back({std::move(file), false});
  }
  return files;
}

void visit_cases(const CaseFile& file, const std::function<bool(const CaseText&)>& visit) {
  const std::string name = to_utf8(file.path);
  const bool may_be_one_document = extension_of(file.path) == ".json";
  const auto offer = [&](const CaseText& text) {
    return (may_be_one_document && !file.was_named && !looks_like_case(text.json)) || visit(text);
  };

  LineReader reader(file.path);
  std::optional<LineReader::Line> line = reader.next();
  if (line && may_be_one_document && !is_whole_value(line->text)) {
    const std::string text = read_text_file(file.path);
    const JsonDocument document(text, name);
    const Json root = document.root();
    const std::vector<Json> cases = root.kind() == JsonKind::array ? root.items() : std::vector{root};
    for (const Json json : cases) {
      if (!offer({json, name, text.size() / cases.size()})) return;
    }
    return;
  }
  for (; line; line = reader.next()) {
    const std::string place = formatted("{}:{}", name, line->number);
    const JsonDocument document(line->text, place);
    if (!offer({document.root(), place, line->text.size() + 1})) return;
  }
}

}  // namespace samestep
