#include "platform/mapped_file.hpp"

#include <cstdint>

#include "platform/files.hpp"
#include "platform/stream.hpp"

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/stat.h>
#endif

namespace samestep {
namespace {

using Mapping = std::shared_ptr<const std::byte>;

#ifdef _WIN32
std::int64_t size_of(std::FILE* stream) { return _filelengthi64(_fileno(stream)); }

Mapping map(const std::filesystem::path& file, std::FILE* stream, std::size_t size) {
  const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
  const HANDLE section = CreateFileMappingW(handle, nullptr, PAGE_READONLY, 0, 0, nullptr);
  void* start = section == nullptr ? nullptr : MapViewOfFile(section, FILE_MAP_READ, 0, 0, size);
  const std::error_code cause(static_cast<int>(GetLastError()), std::system_category());
  if (section != nullptr) CloseHandle(section);
  if (start == nullptr) throw platform::file_error(file, "map", cause);
  return {static_cast<const std::byte*>(start), [start](const std::byte*) { UnmapViewOfFile(start); }};
}
#else
std::int64_t size_of(std::FILE* stream) {
  struct stat status = {};
  return fstat(fileno(stream), &status) == 0 ? status.st_size : -1;
}

Mapping map(const std::filesystem::path& file, std::FILE* stream, std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
  if (start == MAP_FAILED) throw platform::file_error(file, "map");
  return {static_cast<const std::byte*>(start), [start, size](const std::byte*) { munmap(start, size); }};
}
#endif

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& file) {
  // Asked first, because opening a pipe waits for its writer.
  std::error_code ignored;
  if (std::filesystem::is_other(file, ignored)) throw Error(to_utf8(file) + ": cannot map: it is not a regular file");
  const platform::Stream stream = platform::open_for_reading(file);
  const std::int64_t size = size_of(stream.get());
  if (size < 0) throw platform::file_error(file, "read");
  size_ = static_cast<std::size_t>(size);
  if (size_ > 0) start_ = map(file, stream.get(), size_);
}

}  // namespace samestep
