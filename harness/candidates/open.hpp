/// Opening an implementation by what the user calls it.
#pragma once

#include <filesystem>
#include <functional>

#include "harness/candidates/implementation.hpp"

namespace samestep {

/// How outside code is run.
struct OutsideOptions {
  double timeout_seconds = 10;           ///< For one case. Starting may take 3 times as long, and loading 30 times.
  std::filesystem::path worker_program;  ///< The `samestep` program, which hosts plug-ins. Empty is the running one.
  std::function<void(const std::string&)> note;  ///< Hears what the user should, a sentence at a time, on any thread.
};

/// A name that `built_in` takes, "pipe:COMMAND" or "plugin:PATH". The last two run outside code, so `name` must come
/// from the user and never from a file.
[[nodiscard]] std::shared_ptr<const Implementation> open_implementation(std::string_view name,
                                                                        const OutsideOptions& options = {});

}  // namespace samestep
