/// What a subcommand is. Each is one file with a `Command` and a function that makes it, listed in cli/commands.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace samestep::cli {

/// The exit status. For bad usage or input a command throws an `Error`, which ends in `bad_input`.
enum class Exit : std::uint8_t { same = 0, mismatch = 1, bad_input = 2, interrupted = 130, output_closed = 141 };

struct Option {
  std::string names;       ///< "--seed", "-o,--output", or "FILE" for a positional argument.
  std::string value_name;  ///< "N". Empty for a flag and for a positional argument.
  std::string help;
  std::string shown_default;
  bool is_flag = false;
  bool repeats = false;
  bool is_required = false;
  std::function<void(const std::string&)> take;  ///< Called with each value. Throws an `Error` for a bad one.

  Option& required() {
    is_required = true;
    return *this;
  }
};

/// A command's options, as plain data. Each is bound to a variable, whose value beforehand is shown as the default.
/// A name without a leading dash is a positional argument, and takes no `value_name`.
class Options {
 public:
  Option& flag(std::string names, bool& value, std::string help);
  Option& text(std::string names, std::string value_name, std::string& value, std::string help);
  Option& texts(std::string names, std::string value_name, std::vector<std::string>& values, std::string help);

  /// Also reads "1_000", "1,000", "1e6", "10k", "5M" and "0x10". A default below `least` stands for "not given".
  Option& number(std::string names, std::string value_name, std::uint64_t& value, std::string help,
                 std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);

  /// A positive time: "90", "1.5s", "500ms", "10m" or "2h". A default of zero stands for "not given".
  Option& seconds(std::string names, double& value, std::string help);

  Option& custom(std::string names, std::string value_name, std::function<void(const std::string&)> take,
                 std::string help);

  [[nodiscard]] const std::vector<Option>& all() const { return options_; }

 private:
  std::vector<Option> options_;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Options& options) = 0;
  [[nodiscard]] virtual Exit run() = 0;
};

struct CommandEntry {
  std::string_view name;
  std::string_view summary;  ///< One line. Empty hides the command.
  std::string_view example;  ///< Shown under its help.
  std::unique_ptr<Command> (*make)();
};

/// In the order of the help.
[[nodiscard]] std::vector<CommandEntry> all_commands();

}  // namespace samestep::cli
