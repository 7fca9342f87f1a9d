#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

namespace samestep {

/// A file's bytes, read-only and paged in as they are touched. Copies share the mapping, which starts on a page
/// boundary. The file may be replaced or removed meanwhile, but not cut short in place.
class MappedFile {
 public:
  /// Throws an `Error` that names the file if it cannot be mapped.
  explicit MappedFile(const std::filesystem::path& file);

  [[nodiscard]] std::span<const std::byte> bytes() const { return {start_.get(), size_}; }

 private:
  std::shared_ptr<const std::byte> start_;
  std::size_t size_ = 0;
};

}  // namespace samestep
