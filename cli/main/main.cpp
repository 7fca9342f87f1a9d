/// The `samestep` program. This is the only file that knows the argument parser.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <new>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep::cli {
namespace {

void print_overview() {
  print_line("samestep: does your collision code still take the same step, to the last bit?\n");
  print_line("Usage: samestep COMMAND [OPTIONS]\n");
  Table table;
  for (const CommandEntry& entry : all_commands()) {
    if (!entry.summary.empty()) table.add({std::string(entry.name), std::string(entry.summary)});
  }
  table.print("  ");
  print_line(R"(
A world is town, random:SEED, a world file, a folder of game data files, dumps or a package.
An implementation is graph[@RULES], flat[@RULES], fault:NAME, plugin:PATH or pipe:COMMAND.
Exit status: 0 all the same, 1 a mismatch, 2 bad usage or input, 130 interrupted.

`samestep COMMAND --help` lists a command's options, and `samestep --version` gives the version.)");
}

CommandEntry command_named(const std::string& name) {
  std::vector<std::string_view> names{"help", "--help", "--version"};
  for (const CommandEntry& entry : all_commands()) {
    if (entry.name == lower_case(name)) return entry;
    if (!entry.summary.empty()) names.push_back(entry.name);
  }
  const std::string hint = did_you_mean(name, names);
  throw Error(formatted("unknown command {}{}", in_quotes(name),
                        hint.empty() ? "; `samestep --help` lists the commands, and options come after one" : hint));
}

void add_option(CLI::App& app, const Option& option) {
  const std::string help =
      option.shown_default.empty() ? option.help : formatted("{} (default: {})", option.help, option.shown_default);
  if (option.is_flag) {
    app.add_flag_callback(option.names, [&option] { option.take({}); }, help)->disable_flag_override();
    return;
  }
  const auto take_all = [&option](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) option.take(value);
    } catch (const Error& error) {
      throw error.within(option.names.substr(option.names.find(',') + 1));
    }
    return true;
  };
  CLI::Option* added = app.add_option(option.names, take_all, help)->required(option.is_required);
  added->option_text(option.value_name.empty() ? " " : option.value_name);
  if (!option.repeats) return;
  added->take_all();
  if (!option.names.starts_with('-')) added->expected(1, -1)->allow_extra_args();
}

/// Before parsing, which would first complain of whatever the mistyped option left missing.
void refuse_unknown_options(const CLI::App& app, const std::vector<std::string>& arguments) {
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  const auto is_known = [&](const std::string& name) { return std::ranges::find(names, name) != names.end(); };
  for (const std::string& argument : arguments) {
    if (argument == "--") return;
    const std::string name = argument.substr(0, argument.find('='));
    if (is_known(name)) continue;
    // The parser would take "-out" for "-o ut", and a word processor's dash for the start of a file's name.
    const std::string mended = "--" + name.substr(std::min(name.find_first_not_of("-\u2013\u2014"), name.size()));
    const bool has_wrong_dashes = mended != "--" + name && is_known(mended);
    if (!name.starts_with("--") && !has_wrong_dashes) continue;
    const std::string hint = did_you_mean(mended, names);
    throw Error(formatted("unknown option {}{}", in_quotes(name),
                          hint.empty() ? formatted("; see `{} --help`", app.get_name()) : hint));
  }
}

Exit run_command(const CommandEntry& entry, std::vector<std::string> arguments) {
  const std::unique_ptr<Command> command = entry.make();
  Options options;
  command->declare(options);

  CLI::App app(std::string(entry.summary), formatted("samestep {}", entry.name));
  app.set_help_flag("-h,--help", "show this help");
  app.allow_windows_style_options(false);
  if (!entry.example.empty()) app.footer(formatted("Example:\n  {}", entry.example));
  for (const Option& option : options.all()) add_option(app, option);
  refuse_unknown_options(app, arguments);
  try {
    std::reverse(arguments.begin(), arguments.end());  // The parser takes them from the back.
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return Exit::same;
  } catch (const CLI::ParseError& error) {
    throw Error(formatted("{}; see `{} --help`", error.what(), app.get_name()));
  }
  return command->run();
}

Exit dispatch(const std::vector<std::string>& arguments) {
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (first == "--version" || first == "-V" || first == "version") {
    print_line("samestep " SAMESTEP_VERSION);
    return Exit::same;
  }
  if (first == "help" && arguments.size() > 1) return run_command(command_named(arguments[1]), {"--help"});
  if (arguments.empty() || first == "help" || first == "--help" || first == "-h") {
    print_overview();
    return arguments.empty() ? Exit::bad_input : Exit::same;
  }
  return run_command(command_named(first), {arguments.begin() + 1, arguments.end()});
}

Exit run(const std::vector<std::string>& arguments) {
  std::string message;
  try {
    const Exit status = dispatch(arguments);
    flush_output();
    return status;
  } catch (const OutputClosed&) {
    return Exit::output_closed;
  } catch (const std::bad_alloc&) {
    message = "out of memory";
  } catch (const std::exception& error) {
    message = error.what();
  }
  std::fflush(stdout);
  std::fprintf(stderr, "samestep: %s\n", message.c_str());
  return was_interrupted() ? Exit::interrupted : Exit::bad_input;
}

}  // namespace
}  // namespace samestep::cli

int main(int argc, char** argv) { return static_cast<int>(samestep::cli::run(samestep::start_console(argc, argv))); }
