#include "cli/command.hpp"

namespace samestep::cli {

std::unique_ptr<Command> make_verify();

std::vector<CommandEntry> all_commands() {
  return {
      {"verify", "hold an implementation against recorded cases",
       "samestep verify fixtures/vectors --candidate graph --skip-tag nested", make_verify},
  };
}

}  // namespace samestep::cli
