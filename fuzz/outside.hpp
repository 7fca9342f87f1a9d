/// In the fuzzer, outside.cpp takes the place of platform/process.cpp and platform/shared_library.cpp. Nothing is ever
/// started or loaded, and an attempt is a finding unless a `Transcript` lives.
#pragma once

#include <string_view>
#include <vector>

namespace samestep::fuzz {

/// What the processes that are started meanwhile will write: pieces, with `kBreak` between them. Each process writes
/// the first two, which stand for the replies to `hello` and `load`, and goes on where the last one stopped. A piece
/// that starts with '!' goes to standard error. After the last a process exits.
struct Transcript {
  static constexpr std::string_view kBreak = "~~";
  static constexpr std::size_t kSetUpPieces = 2;

  explicit Transcript(std::string_view text);
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;
  ~Transcript();

  std::vector<std::string_view> pieces;
  std::size_t next = kSetUpPieces;
};

}  // namespace samestep::fuzz
