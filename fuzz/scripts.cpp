/// An input is a script, which is played in the built-in town, or a recorded path.

#include "fuzz/mutators.hpp"
#include "fuzz/target.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/drift/paths.hpp"
#include "harness/explain/cause.hpp"
#include "harness/script/script.hpp"

namespace samestep::fuzz {
namespace {

void run_scripts(std::string_view input) {
  constexpr std::size_t kTicksPlayed = 100;
  static const OpenWorld town = open_world("town");
  const std::filesystem::path file = scratch_file("script.txt", input);
  succeeds([&] {
    const std::vector<PathPoint> path = read_path(file);
    static_cast<void>(drift_along(path, path));
  });
  WalkIn walk = read_script(file, town);
  walk.ticks.resize(std::min(walk.ticks.size(), kTicksPlayed));
  const Op& op = op_named("walk");
  static_cast<void>(ask(*built_in("flat")->start(town), op, Value(*op.input, &walk)));
}

Seeds script_seeds() {
  Seeds seeds{"time,cell,x,y,z\n0,0xA9B40021,105.3,1.5,94\n0.05,0xA9B40021,105.3,1.6,94\n",
              "\"pose time\";\"cell\";\"x\";\"y\";\"z\"\r\n0,5;A9B40021;105,3;1,5;94\r\n",
              "{\"time\":0,\"cell\":\"0xA9B40021\",\"x\":105.3,\"y\":1.5,\"z\":94}\n",
              "mover 0x02000001 scale 1.2 creature\nset ground sampled\nset floor_min_normal_z 0.5\nset friction 0.9\n"
              "start ledge up 10cm\nobject door scale 2 as gate at start ahead 1 m\nface west\nturn right 10 deg\n"
              "hold back for 1/3\n"};
  for (const std::filesystem::path& file : project_files("examples/scripts")) seeds.push_back(bytes_of(file));
  return seeds;
}

}  // namespace

const Target kScripts{"scripts", run_scripts, script_seeds, mutate_text};

}  // namespace samestep::fuzz
