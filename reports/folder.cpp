#include "reports/folder.hpp"

#include <algorithm>
#include <array>

#include "harness/artifacts/replay.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "platform/mapped_file.hpp"
#include "reports/junit.hpp"
#include "reports/page/page.hpp"
#include "reports/summary_file.hpp"
#include "world/format.hpp"

namespace samestep::reports {
namespace {

namespace fs = std::filesystem;

/// A file beside the artifacts. One that has its name is ours if it has `mark` near its start.
struct ReportFile {
  std::string_view name;
  std::string_view mark;
  std::string (*text)(const SweepResult& result, const fs::path& folder);
};

/// In the order of writing. The summary comes last, so a folder that has one has all the rest.
constexpr std::array kFiles{
    ReportFile{"index.html", kPageMark, page_html},
    ReportFile{"junit.xml", R"(<testsuites name="samestep")", junit_xml},
    ReportFile{"summary.json", kSummaryFormat,
               [](const SweepResult& result, const fs::path& /*folder*/) { return summary_json(result); }},
};

bool has_mark(const fs::path& file, std::string_view mark) {
  constexpr std::size_t kNearStart = 1024;
  try {
    const MappedFile mapped(file);
    const std::string_view text(reinterpret_cast<const char*>(mapped.bytes().data()), mapped.bytes().size());
    return text.substr(0, kNearStart).find(mark) != std::string_view::npos;
  } catch (const Error&) {
    return false;
  }
}

/// As `Example::id` gives it: "transition-412.json". A copy under another name is the user's.
bool has_artifact_name(const fs::path& file) {
  const std::string stem = to_utf8(file.stem());
  const std::size_t dash = stem.rfind('-');
  if (file.extension() != ".json" || dash == std::string::npos || dash + 1 == stem.size()) return false;
  const auto is_its_op = [&](const Op& op) { return op.name == std::string_view(stem).substr(0, dash); };
  return stem.find_first_not_of("0123456789", dash + 1) == std::string::npos &&
         std::any_of(all_ops().begin(), all_ops().end(), is_its_op);
}

void check(const std::error_code& failure, const fs::path& path, const char* verb) {
  if (failure) throw Error(formatted("{}: cannot {}: {}", to_utf8(path), verb, failure.message()));
}

/// "shadow-00000042.json".
bool has_shadow_name(const fs::path& file) {
  constexpr std::string_view kPrefix = "shadow-";
  const std::string stem = to_utf8(file.stem());
  return file.extension() == ".json" && stem.starts_with(kPrefix) && stem.size() > kPrefix.size() &&
         stem.find_first_not_of("0123456789", kPrefix.size()) == std::string::npos;
}

void make_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (!failure) return;
  std::error_code unknown;
  for (fs::path outer = folder; outer.has_relative_path(); outer = outer.parent_path()) {
    if (fs::is_regular_file(outer, unknown)) {
      throw Error(to_utf8(outer) + ": it is a file, where a folder is needed: choose another --out");
    }
  }
  check(failure, folder, "make the folder");
}

/// Throws unless a file can be written in the folder, which is made if need be.
void try_writing_in(const fs::path& folder, const fs::path& name) {
  make_folder(folder);
  AtomicFile probe(folder / name);  // It is never committed, so nothing is left of it.
  probe.write("{}");
  probe.finish();
}

void require_ours(const fs::path& file, std::string_view mark) {
  std::error_code unknown;
  if (fs::is_regular_file(file, unknown) && has_mark(file, mark)) return;
  throw Error(to_utf8(file) + ": samestep did not write this, and will not replace it: choose another --out");
}

void remove_files(const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    std::error_code failure;
    fs::remove(file, failure);
    check(failure, file, "remove");
  }
}

/// The files of an earlier report, the summary first. Throws if one that has such a name is not ours.
std::vector<fs::path> earlier_report(const fs::path& folder) {
  std::vector<fs::path> files;
  const auto add = [&](const fs::path& file, std::string_view mark) {
    std::error_code absent;
    if (!fs::exists(file, absent)) return;
    require_ours(file, mark);
    files.push_back(file);
  };
  for (const ReportFile& file : kFiles) add(folder / file.name, file.mark);
  std::reverse(files.begin(), files.end());
  std::error_code none_yet;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "mismatches", none_yet)) {
    if (has_artifact_name(entry.path())) add(entry.path(), kArtifactFormat);
  }
  return files;
}

std::string shell_word(const std::string& text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

}  // namespace

ReportFolder::ReportFolder(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw Error("the report folder needs a name");
  static_cast<void>(earlier_report(path_));
  try_writing_in(path_, "summary.json");
  try_writing_in(path_ / "mismatches", "probe.json");
}

void ReportFolder::clear() const { remove_files(earlier_report(path_)); }

void ReportFolder::write_artifacts(const SweepResult& result) const {
  clear();
  make_folder(path_ / "mismatches");
  for (const Artifact& artifact : result.artifacts) {
    write_file_atomically(path_ / artifact_path(artifact.id), to_json(artifact));
  }
}

void ReportFolder::write(const SweepResult& result) const {
  write_artifacts(result);
  for (const ReportFile& file : kFiles) write_file_atomically(path_ / file.name, file.text(result, path_));
}

bool ReportFolder::would_clear(const fs::path& path) const {
  std::error_code unknown;
  for (const fs::path& file : earlier_report(path_)) {
    for (fs::path outer = fs::weakly_canonical(file, unknown); outer.has_relative_path(); outer = outer.parent_path()) {
      if (fs::equivalent(outer, path, unknown)) return true;
    }
  }
  return false;
}

void clear_shadow_folder(const fs::path& folder) {
  try_writing_in(folder, "shadow-0.json");
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!has_shadow_name(entry.path())) continue;
    require_ours(entry.path(), kArtifactFormat);
    files.push_back(entry.path());
  }
  remove_files(files);
}

std::string replay_command(const Artifact& artifact, const fs::path& file) {
  std::string command = "samestep replay " + shell_word(to_utf8(file.lexically_normal()));
  if (is_outside_name(artifact.reference)) command += " --reference " + shell_word(artifact.reference);
  if (is_outside_name(artifact.candidate)) command += " --candidate " + shell_word(artifact.candidate);
  return command;
}

}  // namespace samestep::reports
