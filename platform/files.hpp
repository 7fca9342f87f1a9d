/// Reading text as people save it, and writing files so that none is ever half written. Every failure is an `Error`
/// that starts with the file's path.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace samestep {

/// All text in samestep is UTF-8, which on Windows is not what `path(string)` and `path.string()` assume.
[[nodiscard]] std::filesystem::path path_from_utf8(std::string_view text);
[[nodiscard]] std::string to_utf8(const std::filesystem::path& path);

inline constexpr std::size_t kMaxTextFileBytes = std::size_t{256} << 20U;
inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20U;

/// The text of a UTF-8 or UTF-16 file, as UTF-8 without a byte order mark. At most `kMaxTextFileBytes`.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& file);

/// Reads a text file of any size line by line, in the encodings of `read_text_file`.
class LineReader {
 public:
  struct Line {
    std::string_view text;   ///< Without its LF, CRLF or CR. Valid until the next call. At most `kMaxLineBytes`.
    std::size_t number = 0;  ///< From 1, as an editor counts.
  };

  explicit LineReader(const std::filesystem::path& file);
  LineReader(LineReader&&) noexcept;
  LineReader& operator=(LineReader&&) noexcept;
  ~LineReader();

  /// The next line that is not blank; none at the end.
  [[nodiscard]] std::optional<Line> next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A file that appears whole or not at all. It is written under a temporary name beside its target, in a folder that
/// must exist. Without `commit`, or after a failure, the old file stays and the temporary one is removed.
/// On Linux it has no name until `finish`, so a kill leaves nothing either. A target that cannot be replaced, such as
/// /dev/stdout, is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& file);
  AtomicFile(AtomicFile&&) noexcept;
  AtomicFile& operator=(AtomicFile&&) noexcept;
  ~AtomicFile();

  /// Appends, through a buffer.
  void write(std::string_view bytes);
  [[nodiscard]] std::uint64_t size() const;

  /// Replaces bytes that were written before, such as a header whose content is known last.
  void overwrite(std::uint64_t offset, std::string_view bytes);

  /// Ends the writing and gets everything onto the disk. Files that belong together are all finished before the first
  /// is committed, so that a full disk replaces none of them.
  void finish();

  /// Finishes, and puts the file in its target's place.
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

void write_file_atomically(const std::filesystem::path& file, std::string_view bytes);

}  // namespace samestep
