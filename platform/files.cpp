#include "platform/files.hpp"

#include <fcntl.h>

#include <atomic>
#include <cerrno>

#include "platform/stream.hpp"

#ifdef _WIN32
#include <io.h>
#include <process.h>
#include <sys/stat.h>
#else
#include <unistd.h>
#endif

namespace samestep {

namespace fs = std::filesystem;

namespace {

#ifdef _WIN32
std::FILE* open_with(const fs::path& file, int flags, const char* mode) {
  const int descriptor = _wopen(file.c_str(), flags | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, mode);
}
bool sync_to_disk(std::FILE* stream) { return _commit(_fileno(stream)) == 0; }
bool seek(std::FILE* stream, std::uint64_t to) { return _fseeki64(stream, static_cast<__int64>(to), SEEK_SET) == 0; }
int process_id() { return _getpid(); }
/// NUL and CON, which the standard library does not tell from files that are missing.
bool is_device(const fs::path& file) {
  std::error_code ignored;
  return fs::absolute(file, ignored).native().starts_with(LR"(\\.\)");
}
#else
std::FILE* open_with(const fs::path& file, int flags, const char* mode) {
  const int descriptor = open(file.c_str(), flags | O_CLOEXEC, 0666);
  return descriptor < 0 ? nullptr : fdopen(descriptor, mode);
}
/// Some file systems cannot sync, and say so with EINVAL.
bool sync_to_disk(std::FILE* stream) { return fsync(fileno(stream)) == 0 || errno == EINVAL; }
bool seek(std::FILE* stream, std::uint64_t to) { return fseeko(stream, static_cast<off_t>(to), SEEK_SET) == 0; }
int process_id() { return getpid(); }
bool is_device(const fs::path& /*file*/) { return false; }
#endif

#ifdef O_TMPFILE
fs::path path_of_open_file(std::FILE* stream) { return "/proc/self/fd/" + std::to_string(fileno(stream)); }

/// A file in `folder` that has no name yet, so that a kill leaves nothing of it. Null where that cannot be had.
platform::Stream open_unnamed(const fs::path& folder) {
  platform::Stream stream(open_with(folder.empty() ? "." : folder, O_WRONLY | O_TMPFILE, "wb"));
  return stream && access(path_of_open_file(stream.get()).c_str(), F_OK) == 0 ? std::move(stream) : nullptr;
}

bool give_name(std::FILE* unnamed, const fs::path& name) {
  return linkat(AT_FDCWD, path_of_open_file(unnamed).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}
#else
platform::Stream open_unnamed(const fs::path& /*folder*/) { return nullptr; }
bool give_name(std::FILE* /*unnamed*/, const fs::path& /*name*/) { return false; }
#endif

/// The file that a chain of symbolic links leads to, so that saving through a link keeps the link.
fs::path follow_links(fs::path file) {
  constexpr int kMaxLinks = 40;
  std::error_code failure;
  for (int i = 0; i < kMaxLinks; ++i) {
    const fs::path next = fs::read_symlink(file, failure);
    if (failure) break;
    file = file.parent_path() / next;
  }
  return file;
}

fs::path temporary_beside(const fs::path& file) {
  static std::atomic<unsigned> serial;
  return file.parent_path() / (".samestep-" + std::to_string(process_id()) + "-" + std::to_string(serial++) + ".tmp");
}

}  // namespace

namespace platform {

Stream open_stream(const fs::path& file, Access access) {
  if (access == Access::read) return Stream(open_with(file, O_RDONLY, "rb"));
  return Stream(open_with(file, access == Access::write ? O_WRONLY : O_WRONLY | O_CREAT | O_EXCL, "wb"));
}

Stream open_for_reading(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) throw Error(to_utf8(file) + ": is a folder, where a file is needed");
  Stream stream = open_stream(file, Access::read);
  if (!stream) throw file_error(file, "read");
  return stream;
}

Error file_error(const fs::path& file, const char* verb, std::error_code cause) {
  if (!cause) cause = {errno, std::generic_category()};
  return Error(to_utf8(file) + ": cannot " + verb + ": " + cause.message());
}

}  // namespace platform

fs::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string to_utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

struct AtomicFile::State {
  fs::path name;       ///< As the caller gave it.
  fs::path target;     ///< Empty if it is written directly.
  fs::path temporary;  ///< Empty when there is none to remove.
  platform::Stream stream;
  std::uint64_t size = 0;
  bool finished = false;

  ~State() {
    stream.reset();
    std::error_code ignored;
    if (!temporary.empty()) fs::remove(temporary, ignored);
  }

  /// A failure closes the stream, so that a file with a gap in it can never be committed.
  void require(bool succeeded) {
    if (succeeded) return;
    const std::error_code cause(errno, std::generic_category());
    stream.reset();
    throw platform::file_error(name, "write", cause);
  }

  [[nodiscard]] std::FILE* open() const {
    if (!stream) throw Error(to_utf8(name) + ": cannot write: the file is closed");
    return stream.get();
  }

  /// Has `make` put the file under a free name beside the target, and gives it the permissions of the old one.
  template <class Make>
  void take_temporary_name(const Make& make) {
    fs::path free = temporary_beside(target);
    for (; !make(free); free = temporary_beside(target)) require(errno == EEXIST);
    temporary = free;
    std::error_code ignored;
    if (const fs::file_status old = fs::status(target, ignored); fs::exists(old)) {
      fs::permissions(temporary, old.permissions(), ignored);
    }
  }

  void put(std::string_view bytes) {
    require(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), open()) == bytes.size());
  }
};

AtomicFile::AtomicFile(const fs::path& file) : state_(std::make_unique<State>()) {
  state_->name = file;
  std::error_code ignored;
  const fs::file_status old = fs::status(file, ignored);
  if (fs::is_directory(old)) throw Error(to_utf8(file) + ": cannot write: it is a folder");
  if ((fs::exists(old) && !fs::is_regular_file(old)) || is_device(file)) {
    state_->stream = platform::open_stream(file, platform::Access::write);
    state_->require(state_->stream != nullptr);
    return;
  }
  state_->target = follow_links(file);
  state_->stream = open_unnamed(state_->target.parent_path());
  if (state_->stream) return;
  state_->take_temporary_name([&](const fs::path& name) {
    state_->stream = platform::open_stream(name, platform::Access::create_new);
    return state_->stream != nullptr;
  });
}

AtomicFile::AtomicFile(AtomicFile&&) noexcept = default;
AtomicFile& AtomicFile::operator=(AtomicFile&&) noexcept = default;
AtomicFile::~AtomicFile() = default;

void AtomicFile::write(std::string_view bytes) {
  state_->put(bytes);
  state_->size += bytes.size();
}

std::uint64_t AtomicFile::size() const { return state_->size; }

void AtomicFile::overwrite(std::uint64_t offset, std::string_view bytes) {
  state_->require(seek(state_->open(), offset));
  state_->put(bytes);
  state_->require(seek(state_->open(), state_->size));
}

void AtomicFile::finish() {
  if (state_->finished) return;
  state_->require(std::fflush(state_->open()) == 0);
  if (!state_->target.empty()) {
    state_->require(sync_to_disk(state_->open()));
    const auto link = [&](const fs::path& name) { return give_name(state_->open(), name); };
    if (state_->temporary.empty()) state_->take_temporary_name(link);
  }
  state_->require(std::fclose(state_->stream.release()) == 0);
  state_->finished = true;
}

void AtomicFile::commit() {
  finish();
  if (state_->temporary.empty()) return;
  std::error_code failure;
  fs::rename(state_->temporary, state_->target, failure);
  if (failure) throw platform::file_error(state_->name, "write", failure);
  state_->temporary.clear();
}

void write_file_atomically(const fs::path& file, std::string_view bytes) {
  AtomicFile out(file);
  out.write(bytes);
  out.commit();
}

}  // namespace samestep
