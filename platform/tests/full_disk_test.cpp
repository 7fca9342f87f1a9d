#ifndef _WIN32

#include <doctest/doctest.h>
#include <sys/resource.h>

#include <csignal>

#include "platform/files.hpp"
#include "testing/support.hpp"

namespace samestep {
namespace {

TEST_CASE("a write that the disk refuses keeps the old file, and can never be committed") {
  const testing::ScratchFolder folder;
  const std::filesystem::path file = folder.write("kept", "old");

  // A limit on this process's file sizes fails a write just as a full disk does.
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
  const rlimit small{.rlim_cur = 100, .rlim_max = usual.rlim_max};
  const auto usual_handler = std::signal(SIGXFSZ, SIG_IGN);
  {
    AtomicFile out(file);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &small) == 0);
    const std::string at_once = testing::error_of([&] { out.write(std::string(100'000, 'x')); });
    const std::string when_flushed = testing::error_of([&] { write_file_atomically(file, std::string(200, 'x')); });
    setrlimit(RLIMIT_FSIZE, &usual);
    CHECK(at_once.ends_with("kept: cannot write: File too large"));
    CHECK(when_flushed == at_once);
    CHECK(testing::fails_with("cannot write", [&] { out.commit(); }));
  }
  std::signal(SIGXFSZ, usual_handler);
  CHECK(read_text_file(file) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

}  // namespace
}  // namespace samestep

#endif
