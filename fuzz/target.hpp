/// What the fuzzer knows of each reader. docs/limits.md describes the targets.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "world/rng.hpp"

namespace samestep::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  std::string_view name;

  /// May throw an `Error`. Anything else that goes wrong is a finding.
  void (*run)(std::string_view input);

  Seeds (*seeds)();
  void (*mutate)(std::string& input, Rng& rng);
};

extern const Target kDataFiles, kPackage, kWorldFile, kDumps, kResolve, kCases, kArtifacts, kScripts, kReplies;

/// Ends the program with a finding.
[[noreturn]] void found(const std::string& what);

/// Whether `action` ended without an `Error`.
bool succeeds(const std::function<void()>& action);

/// A folder of this process's own, and a file written into it.
[[nodiscard]] const std::filesystem::path& scratch_folder();
std::filesystem::path scratch_file(std::string_view name, std::string_view content);

[[nodiscard]] std::string bytes_of(const std::filesystem::path& file);

/// The files in a folder of this repository, in order of name, and without its README.
[[nodiscard]] std::vector<std::filesystem::path> project_files(std::string_view folder);

}  // namespace samestep::fuzz
