#include "platform/temporary_folder.hpp"

#include <random>
#include <string>

#include "platform/files.hpp"
#include "platform/stream.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace samestep {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kTemporaryPrefix = "samestep-scratch-";

#ifdef _WIN32
int claim_folder(const fs::path& /*folder*/) { return -1; }
void release_folder(int /*lock*/) {}
void remove_abandoned_folders(const fs::path& /*parent*/) {}
#else

/// It is made only once the folder is locked. So a folder that has it and no lock has lost its process.
constexpr std::string_view kClaimMark = ".samestep-claimed";

void release_folder(int lock) {
  if (lock >= 0) close(lock);
}

/// A descriptor that holds the lock until it is closed or the process ends. -1 for a link, another user's folder, and
/// one that is locked already.
int lock_folder(const fs::path& folder) {
  const int lock = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  struct stat status{};
  if (lock >= 0 && fstat(lock, &status) == 0 && status.st_uid == geteuid() && flock(lock, LOCK_EX | LOCK_NB) == 0) {
    return lock;
  }
  release_folder(lock);
  return -1;
}

int claim_folder(const fs::path& folder) {
  const int lock = lock_folder(folder);
  if (lock >= 0) static_cast<void>(platform::open_stream(folder / kClaimMark, platform::Access::create_new));
  return lock;
}

void remove_abandoned_folders(const fs::path& parent) {
  std::error_code failure;
  for (fs::directory_iterator entry(parent, failure); !failure && entry != fs::directory_iterator();
       entry.increment(failure)) {
    const fs::path& folder = entry->path();
    std::error_code ignored;
    if (!to_utf8(folder.filename()).starts_with(kTemporaryPrefix) || !fs::exists(folder / kClaimMark, ignored))
      continue;
    const int lock = lock_folder(folder);
    if (lock >= 0) fs::remove_all(folder, ignored);
    release_folder(lock);
  }
}

#endif

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::error_code failure;
  const fs::path parent = fs::temp_directory_path(failure);
  if (failure) throw Error("cannot use the system's folder for temporary files: " + failure.message());
  remove_abandoned_folders(parent);
  do {
    path_ = fs::absolute(parent / (std::string(kTemporaryPrefix) + std::to_string(std::random_device()())));
  } while (!fs::create_directory(path_, failure) && !failure);
  if (failure) throw platform::file_error(parent, "make a temporary folder", failure);
  fs::permissions(path_, fs::perms::owner_all, failure);
  lock_ = claim_folder(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code nothing_to_be_done;
  fs::remove_all(path_, nothing_to_be_done);
  release_folder(lock_);
}

}  // namespace samestep
