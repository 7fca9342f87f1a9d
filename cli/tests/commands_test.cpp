#include <doctest/doctest.h>

#include "cli/command.hpp"
#include "cli/tests/program.hpp"
#include "platform/files.hpp"
#include "testing/support.hpp"
#include "world/json.hpp"

namespace samestep::testing {
namespace {

std::uint64_t number_in(const Run& run, std::string_view key) {
  return JsonDocument(run.output, run.errors).root()[key].unsigned_integer();
}

TEST_CASE("counts and times are read as people write them") {
  std::uint64_t count = 0;
  double seconds = 0;
  cli::Options options;
  const auto take_count = options.number("--n", "N", count, {}).take;
  const auto take_time = options.seconds("--t", seconds, {}).take;
  for (const std::string text : {"1500000", "1,500,000", "1_500_000", "1.5M", "1500k", "1.5e6", "0x16E360"}) {
    count = 0;
    take_count(text);
    CHECK(count == 1'500'000);
  }
  take_count("18446744073709551615");
  CHECK(count == UINT64_MAX);
  for (const std::string text : {"", "-1", "1.5", "1,5", "1e20", "k", "12x", "18446744073709551616"}) {
    CHECK(fails_with("expected a whole number", [&] { take_count(text); }));
  }
  take_time("1.5m");
  CHECK(seconds == 90);
  for (const std::string text : {"", "0", "-1s", "nan", "inf", "5 parsecs"}) {
    CHECK(fails_with("expected a positive time", [&] { take_time(text); }));
  }
}

TEST_CASE("a benchmark of files says which options do not apply to them") {
  const testing::ScratchFolder folder;
  const std::string file =
      to_utf8(folder.write("dot.json", R"({"op":"dot","in":{"a":[1,0,0],"b":[2,0,0]},"out":{"result":2}})"));
  CHECK(run_samestep({"bench", file}).errors.empty());
  for (const std::string option : {"--cases", "--seed", "--landblocks"}) {
    const Run run = run_samestep({"bench", file, option, "1010"});
    CHECK(run.ended_with(0));
    CHECK(run.errors.find("choose generated cases") != std::string::npos);
  }
}

TEST_CASE("a benchmark that would time nothing is refused") {
  const std::string fixtures = to_utf8(project_file("fixtures/vectors/trees.jsonl"));
  const std::string only_negates = "pipe:\"" PATH_OF_BAD_PIPE "\"";
  CHECK(run_samestep({"bench", fixtures, "--ops", "dot"}).was_refused("no case of the chosen ops"));
  CHECK(run_samestep({"bench", "--ops", "dot", "--cases", "10", "--candidate", only_negates})
            .was_refused("answers none of the chosen ops"));
  CHECK(run_samestep({"bench", "--repeat", "1", "--reference", "grpah"}).was_refused("graph"));
}

TEST_CASE("no command writes over a world, and ignoring every field is no success") {
  const testing::ScratchFolder folder;
  const std::string world = to_utf8(folder / "world.json");
  const std::string data = to_utf8(folder.write("client_portal.dat", "precious"));
  const std::string fixture =
      to_utf8(folder.write("dot.json", R"({"op":"dot","in":{"a":[1,0,0],"b":[2,0,0]},"out":{"result":3}})"));
  REQUIRE(run_samestep({"export", "random:1", "-o", world}).ended_with(0));
  CHECK(run_samestep({"record", "--world", world, "--cases", "5", "-o", world}).was_refused("world being read"));
  CHECK(run_samestep({"replay", fixture, "--world", world, "--save", world}).was_refused("world being read"));
  CHECK(run_samestep({"record", "--cases", "5", "-o", data}).was_refused("game data file"));
  CHECK(run_samestep({"bake", "random:1", "-o", data}).was_refused("game data file"));
  CHECK(read_text_file(folder / "client_portal.dat") == "precious");
  CHECK(run_samestep({"verify", fixture, "--ignore", "result"}).was_refused("nothing would be compared"));
}

TEST_CASE("every command has help, and mistakes get the nearest match") {
  const Run overview = run_samestep({"--help"});
  for (const cli::CommandEntry& entry : cli::all_commands()) {
    if (entry.summary.empty()) continue;
    CHECK(overview.printed(entry.summary));
    const Run help = run_samestep({std::string(entry.name), "--help"});
    CHECK(help.ended_with(0));
    CHECK(help.printed(entry.example));
  }
  CHECK(run_samestep({"--version"}).output.starts_with("samestep "));
  CHECK(run_samestep({}).ended_with(2));
  CHECK(run_samestep({"verfy"}).was_refused(R"(did you mean "verify")"));
  CHECK(run_samestep({"verify", "--skip-tags", "x"}).was_refused(R"(did you mean "--skip-tag")"));
  CHECK(run_samestep({"verify"}).was_refused("FILE is required"));
  CHECK(run_samestep({"record", "--cases", "0"}).was_refused("--cases: expected a whole number from 1"));
  CHECK(run_samestep({"ops", "transitoin"}).was_refused(R"(did you mean "transition")"));
}

TEST_CASE("what is recorded verifies, and the exit status tells how") {
  const ScratchFolder folder;
  const std::string file = to_utf8(folder / "des cas.jsonl");
  REQUIRE(run_samestep({"record", "--cases", "1000", "--ops", "trees", "-o", file}).ended_with(0));
  CHECK(run_samestep({"record", "--cases", "1k", "--ops", "trees", "--reference", "flat"}).output ==
        read_text_file(path_from_utf8(file)));

  const Run same = run_samestep({"verify", "--skip-tag", "edge", file, "--json"});
  CHECK(same.ended_with(0));
  CHECK(number_in(same, "cases") == 1000);
  const Run spoiled = run_samestep({"verify", file, "--candidate", "fault:swap-children"});
  CHECK(spoiled.ended_with(1));
  CHECK(spoiled.printed("mismatch in "));
  CHECK(spoiled.errors.empty());
  CHECK(run_samestep({"verify", file, "--world", "random:1"}).errors.find("give it as --world") != std::string::npos);
  CHECK(run_samestep({"verify", file, "--ops", "dot"}).was_refused("no case was compared"));
  CHECK(run_samestep({"verify", file + "x"}).was_refused("no such file"));
}

TEST_CASE("an op's example is a case that serve answers alike") {
  const Run described = run_samestep({"ops", "find_collisions"});
  CHECK(described.printed("0x400 ignore_creatures"));
  const std::string example = described.output.substr(described.output.rfind("\n{") + 1);
  const Run served = run_samestep({"serve"}, "nonsense\n" + example);
  CHECK(served.output.starts_with(R"({"id":"","error":"line 1)"));
  CHECK(served.output.ends_with(example.substr(example.find(R"("out":)"))));
  CHECK(served.ended_with(2));
}

TEST_CASE("an export holds what its world did") {
  const ScratchFolder folder;
  const Run town = run_samestep({"inspect", "town", "--json"});
  for (const std::string name : {"world.json", "data"}) {
    const std::string path = to_utf8(folder / name);
    REQUIRE(run_samestep({"export", "town", "-o", path}).ended_with(0));
    const Run copy = run_samestep({"inspect", path, "--json"});
    CHECK(number_in(copy, "tree_nodes") == number_in(town, "tree_nodes"));
    CHECK(run_samestep({"export", path, "-o", path}).was_refused("the world being read"));
  }
  CHECK(number_in(run_samestep({"export", "-o", to_utf8(folder / "one.json"), "--landblocks", "a9b4", "--json"}),
                  "landblocks") == 1);
}

#ifndef _WIN32

/// A script that can call `samestep`.
Run shell(const std::string& script) {
  return run_to_end(Process::shell(script, path_from_utf8(PATH_OF_SAMESTEP).parent_path()));
}

TEST_CASE("a closed pipe ends the program quietly") {
  const Run run = shell("samestep record --cases 1e9 --ops dot | head -n 1");
  CHECK(run.printed("dot-0"));
  CHECK(run.errors.empty());
}

TEST_CASE("nothing that a candidate started outlives a killed run") {
  // Only the grandchild has the named pipe open for writing, so reading it ends when that does.
  const ScratchFolder folder;
  const Run run = shell("cd '" + to_utf8(folder.path()) + R"(' && mkfifo life
      samestep sweep --candidate 'pipe:(echo born; sleep 20; echo survived) >life & wait' &
      { read -r line; echo "$line"; kill -s KILL $!; cat; } <life)");
  CHECK(run.output == "born\n");
}

TEST_CASE("a request to terminate ends the wait for a candidate") {
  const ScratchFolder folder;
  const Run run = shell("cd '" + to_utf8(folder.path()) + R"(' && mkfifo life
      samestep verify . --timeout 1 --candidate 'pipe:echo born >life; sleep 60' &
      read -r line <life; kill $!; wait $!; echo $?)");
  CHECK(run.output == "130\n");
  CHECK(run.errors.find("interrupted while starting") != std::string::npos);
}

#endif

}  // namespace
}  // namespace samestep::testing
