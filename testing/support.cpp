#include "testing/support.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>

namespace samestep::testing {

namespace fs = std::filesystem;

fs::path project_file(std::string_view relative) { return fs::path(SAMESTEP_SOURCE_DIR) / relative; }

std::optional<fs::path> external_data(std::string_view relative) {
  const char* root = std::getenv("SAMESTEP_TEST_DATA");
  if (root != nullptr && fs::exists(fs::path(root) / relative)) return fs::path(root) / relative;
  std::cout << "SKIPPED: a test needs $SAMESTEP_TEST_DATA/" << relative << '\n';
  return std::nullopt;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "(no error)";
}

bool fails_with(std::string_view words, const std::function<void()>& action) {
  const std::string message = error_of(action);
  if (message.find(words) != std::string::npos) return true;
  std::cout << "expected an error with \"" << words << "\", got: " << message << '\n';
  return false;
}

ScratchFolder::ScratchFolder() {
  std::random_device entropy;
  do {
    path_ = fs::temp_directory_path() / ("samestep-test-" + std::to_string(entropy()));
  } while (!fs::create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::write(std::string_view name, std::string_view content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace samestep::testing
