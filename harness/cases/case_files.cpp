#include "harness/cases/case_files.hpp"

#include <algorithm>

#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/json_records.hpp"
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
  const bool may_be_other_json = !file.was_named && extension_of(file.path) == ".json";
  bool is_empty = true;
  visit_json_records(file.path, [&](const JsonRecord& record) {
    is_empty = false;
    return (may_be_other_json && !looks_like_case(record.json)) || visit({record.json, record.place, record.bytes});
  });
  if (is_empty) throw Error(to_utf8(file.path) + ": it holds no case");
}

}  // namespace samestep
