/// What libFuzzer calls. `--target=NAME` picks the target, and `--seeds=FOLDER` writes its seeds there and exits.
/// libFuzzer's own flags have one dash.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "fuzz/target.hpp"
#include "platform/files.hpp"

namespace samestep::fuzz {
namespace {

const Target* chosen_target = nullptr;

std::string_view value_of(std::string_view flag, std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return argument.substr(flag.size());
  }
  return {};
}

const Target& target_named(std::string_view name) {
  std::string names;
  for (const Target* target :
       {&kDataFiles, &kWorldFile, &kDumps, &kCases, &kArtifacts, &kScripts, &kReplies, &kPackage, &kResolve}) {
    if (target->name == name) return *target;
    names.append(" ").append(target->name);
  }
  std::printf("--target= takes one of:%s\n", names.c_str());
  std::exit(2);
}

void write_seeds(const Target& target, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::size_t number = 0;
  for (const std::string& seed : target.seeds()) write_file_atomically(folder / std::to_string(number++), seed);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)

extern "C" int LLVMFuzzerInitialize(const int* count, char*** values) {
  const std::span arguments(*values, static_cast<std::size_t>(*count));
  chosen_target = &target_named(value_of("--target=", arguments));
  const std::string_view folder = value_of("--seeds=", arguments);
  if (folder.empty()) return 0;
  write_seeds(*chosen_target, folder);
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  succeeds([&] { chosen_target->run({data, size}); });
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed) {
  Rng rng{seed};
  std::string input(data, size);
  chosen_target->mutate(input, rng);
  return input.copy(data, room);
}

#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

}  // namespace samestep::fuzz
