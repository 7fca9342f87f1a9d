/// Child processes that cannot outlive their parent.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samestep {

/// The running program.
[[nodiscard]] std::filesystem::path own_program();

/// A child whose three standard streams are pipes. It and all that it starts are killed when this is destroyed, or when
/// the parent ends in any way. Ctrl-C does not reach it. For one thread at a time.
class Process {
 public:
  struct Ending {
    bool crashed = false;
    std::string text;  ///< "exit status 3", "signal 11 (Segmentation fault)".
  };

  /// What one `exchange` moved. The views are valid until the next.
  struct Traffic {
    std::size_t sent = 0;
    std::string_view output;
    std::string_view errors;
  };

  /// Throws if it cannot be started.
  Process(const std::filesystem::path& program, const std::vector<std::string>& arguments);

  /// Runs a command line through the system's shell, with `folder` at the end of its PATH.
  [[nodiscard]] static Process shell(const std::string& command, const std::filesystem::path& folder);

  Process(Process&&) noexcept;
  Process& operator=(Process&&) noexcept;
  ~Process();

  /// Writes as much of `input` as the child will take and reads what it has written. It waits up to `seconds` for any
  /// of that to be possible, and never blocks beyond.
  [[nodiscard]] Traffic exchange(std::string_view input, double seconds);

  void close_input();

  /// None while it runs. What it wrote may still be there to read.
  [[nodiscard]] std::optional<Ending> ending();

 private:
  struct State;
  explicit Process(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace samestep
