#include "cli/command.hpp"

namespace samestep::cli {

std::unique_ptr<Command> make_sweep();
std::unique_ptr<Command> make_replay();
std::unique_ptr<Command> make_shrink();
std::unique_ptr<Command> make_verify();
std::unique_ptr<Command> make_merge();

std::vector<CommandEntry> all_commands() {
  return {
      {"sweep", "compare two implementations on generated cases",
       "samestep sweep --candidate fault:reverse-leaf-order --cases 100k", make_sweep},
      {"replay", "run an artifact, fixture or recorded case again, and explain it",
       "samestep replay samestep-report/mismatches/transition-412.json --trace", make_replay},
      {"shrink", "make a mismatch as small as it gets",
       "samestep shrink samestep-report/mismatches/transition-412.json -o small.json", make_shrink},
      {"verify", "hold an implementation against recorded cases",
       "samestep verify fixtures/vectors --candidate graph --skip-tag nested", make_verify},
      {"merge", "join the shards of one sweep", "samestep merge shard-1 shard-2 --out samestep-report", make_merge},
  };
}

}  // namespace samestep::cli
