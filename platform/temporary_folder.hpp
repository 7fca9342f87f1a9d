#pragma once

#include <filesystem>

namespace samestep {

/// A new folder among the system's temporary files, which only this user can read. It is removed with its contents at
/// the end of the scope. On POSIX systems, one that a killed process left is removed when the next is made.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Absolute.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace samestep
