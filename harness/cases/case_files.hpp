/// Finding the cases in the files and folders that a user names.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "world/json.hpp"

namespace samestep {

struct CaseFile {
  std::filesystem::path path;
  bool was_named = true;  ///< One that was only found in a folder may be JSON of another kind, such as a world file.
};

/// The files among `paths`, and the *.jsonl and *.json files below the folders among them, in order of name.
[[nodiscard]] std::vector<CaseFile> find_case_files(const std::vector<std::filesystem::path>& paths);

struct CaseText {
  Json json;
  const std::string& place;  ///< "moves.jsonl:12", or the path alone for a file of one case.
  std::size_t bytes = 0;     ///< About how much of the file it takes up.
};

/// Shows each case to `visit` until that returns false. The file has a case on each line, one case, or an array of
/// them.
void visit_cases(const CaseFile& file, const std::function<bool(const CaseText&)>& visit);

}  // namespace samestep
