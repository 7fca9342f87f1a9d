/// What the tests of every layer share.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace samestep::testing {

/// A file or folder of this repository, such as "fixtures/town.json".
[[nodiscard]] std::filesystem::path project_file(std::string_view relative);

/// A file or folder below `$SAMESTEP_TEST_DATA`, which holds what is too large or not ours to commit: the full
/// `vectors/` and the game geometry in `real/`. When it is absent, prints that the test is skipped and gives none.
[[nodiscard]] std::optional<std::filesystem::path> external_data(std::string_view relative);

/// The message of the exception that `action` throws, or "(no error)".
[[nodiscard]] std::string error_of(const std::function<void()>& action);

/// Whether `action` throws with `words` in its message. If not, prints what it did instead.
[[nodiscard]] bool fails_with(std::string_view words, const std::function<void()>& action);

/// A new, empty folder that is removed with its contents at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  /// Writes a file in the folder and gives its path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace samestep::testing
