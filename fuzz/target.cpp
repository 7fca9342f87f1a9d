#include "fuzz/target.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>

#include "platform/error.hpp"

namespace samestep::fuzz {

namespace fs = std::filesystem;

void found(const std::string& what) {
  std::fprintf(stderr, "FINDING: %s\n", what.c_str());
  std::abort();
}

bool succeeds(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error&) {
    return false;
  }
}

const fs::path& scratch_folder() {
  struct Folder {
    Folder() { fs::create_directories(path); }
    ~Folder() { fs::remove_all(path); }
    fs::path path = fs::temp_directory_path() / ("samestep-fuzz-" + std::to_string(std::random_device()()));
  };
  static const Folder folder;
  return folder.path;
}

fs::path scratch_file(std::string_view name, std::string_view content) {
  fs::path file = scratch_folder() / name;
  if (!(std::ofstream(file, std::ios::binary) << content << std::flush)) found("cannot write " + file.string());
  return file;
}

std::string bytes_of(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

std::vector<fs::path> project_files(std::string_view folder) {
  std::vector<fs::path> files(fs::directory_iterator(fs::path(SAMESTEP_SOURCE_DIR) / folder), {});
  std::erase_if(files, [](const fs::path& file) { return file.extension() == ".md"; });
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace samestep::fuzz
