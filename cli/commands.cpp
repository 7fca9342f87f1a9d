#include "cli/command.hpp"
#include "harness/candidates/plugin_host.hpp"

namespace samestep::cli {

std::unique_ptr<Command> make_sweep();
std::unique_ptr<Command> make_replay();
std::unique_ptr<Command> make_shrink();
std::unique_ptr<Command> make_export();
std::unique_ptr<Command> make_inspect();
std::unique_ptr<Command> make_ops();
std::unique_ptr<Command> make_record();
std::unique_ptr<Command> make_serve();
std::unique_ptr<Command> make_plugin_worker();
std::unique_ptr<Command> make_verify();
std::unique_ptr<Command> make_bake();
std::unique_ptr<Command> make_merge();
std::unique_ptr<Command> make_drift();
std::unique_ptr<Command> make_simulate();
std::unique_ptr<Command> make_soak();
std::unique_ptr<Command> make_bench();

std::vector<CommandEntry> all_commands() {
  return {
      {"sweep", "compare two implementations on generated cases",
       "samestep sweep --candidate fault:reverse-leaf-order --cases 100k", make_sweep},
      {"replay", "run an artifact, fixture, recorded case or capture again, and explain it",
       "samestep replay samestep-report/mismatches/transition-412.json --trace", make_replay},
      {"shrink", "make a mismatch as small as it gets",
       "samestep shrink samestep-report/mismatches/transition-412.json -o small.json", make_shrink},
      {"verify", "hold an implementation against recorded cases",
       "samestep verify fixtures/vectors --candidate graph --skip-tag nested", make_verify},
      {"record", "write generated cases with the reference's outputs",
       "samestep record --ops polygons --cases 5000 -o polygons.jsonl", make_record},
      {"serve", "answer cases on standard input, as a pipe candidate does",
       "samestep sweep --candidate 'pipe:samestep serve'", make_serve},
      {kPluginHostCommand, {}, {}, make_plugin_worker},
      {"merge", "join the shards of one sweep", "samestep merge shard-1 shard-2 --out samestep-report", make_merge},
      {"drift", "measure in metres how far two implementations part",
       "samestep drift --reference flat@ace --candidate flat@original --cases 100k --within 1cm", make_drift},
      {"simulate", "play a script of player inputs", "samestep simulate examples/scripts/door.txt -o door.csv",
       make_simulate},
      {"ops", "list the ops; for one, its fields and an example", "samestep ops find_walkable", make_ops},
      {"inspect", "say what a world or package holds, and check all of it", "samestep inspect ~/AsheronsCall",
       make_inspect},
      {"export", "write a world as a world file or as game data files",
       "samestep export ~/AsheronsCall --landblocks A9B4 -o holtburg.json", make_export},
      {"bake", "write a package of flat assets", "samestep bake town -o town.pack", make_bake},
      {"soak", "run the streaming route in shadow mode", "samestep soak --world random:7 --laps 100", make_soak},
      {"bench", "time implementations side by side", "samestep bench --ops transition,trees", make_bench},
  };
}

}  // namespace samestep::cli
