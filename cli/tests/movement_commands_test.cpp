/// What `simulate` and `drift` print, and how they end.

#include <doctest/doctest.h>

#include "cli/tests/program.hpp"
#include "platform/files.hpp"
#include "testing/support.hpp"
#include "world/json.hpp"

namespace samestep::testing {
namespace {

struct Rehearsal {
  static std::string script(const std::string& name) { return to_utf8(project_file("examples/scripts/" + name)); }
  [[nodiscard]] std::string path(std::string_view name) const { return to_utf8(folder / name); }

  static bool ends(int status, std::string_view words, const std::vector<std::string>& arguments) {
    const Run run = run_samestep(arguments);
    if (run.ended_with(status) && (run.output + run.errors).find(words) != std::string::npos) return true;
    MESSAGE(run.ending, "\n", run.output, run.errors);
    return false;
  }

  ScratchFolder folder;
  std::string door = script("door.txt");
};

/// The rest of the line in which `start` first stands, with single spaces.
std::string line_from(const Run& run, std::string_view start) {
  std::string line;
  for (std::size_t i = run.output.find(start); i < run.output.size() && run.output[i] != '\n'; ++i) {
    if (run.output[i] != ' ' || !line.ends_with(' ')) line += run.output[i];
  }
  return line;
}

TEST_CASE_FIXTURE(Rehearsal, "a simulation is printed, or saved to be verified and compared") {
  const Run run = run_samestep({"simulate", door});
  CHECK(run.ended_with(0));
  CHECK(JsonDocument(line_from(run, R"({"tick":52,)"), "tick 52").root()["cell"].string() == "0xA9B40100");

  REQUIRE(ends(0, "52 ticks", {"simulate", door, "-o", path("door.csv"), "--save", path("door.json")}));
  CHECK(ends(0, "1 recorded case, 0 mismatches", {"verify", path("door.json"), "--candidate", "graph"}));
  CHECK(ends(0, "max drift 0.0000 m", {"simulate", door, "--recorded", path("door.csv"), "--within", "0"}));
  CHECK(ends(2, "would be overwritten", {"simulate", door, "--recorded", path("door.csv"), "-o", path("./door.csv")}));
}

TEST_CASE_FIXTURE(Rehearsal, "a simulation fails when it drifts too far from another") {
  CHECK(ends(0, "every bit is the same", {"simulate", door, "--reference", "graph"}));
  CHECK(ends(1, "over the limit of 0.09 m", {"simulate", door, "--versus-set", "ground=sampled"}));
  CHECK(ends(1, R"("passes": false)", {"simulate", script("hillside.txt"), "--reference", "flat@original", "--json"}));
  CHECK(ends(0, "within the limit", {"simulate", script("sawtooth.txt"), "--versus-frame", "0.1"}));
  CHECK(ends(2, "needs something to drift from", {"simulate", door, "--within", "1"}));
}

TEST_CASE_FIXTURE(Rehearsal, "a fixture from another world than the built-in one carries its geometry") {
  const std::string fixture = path("elsewhere.json");
  REQUIRE(ends(0, "", {"export", "town", "-o", path("town.json")}));
  REQUIRE(
      ends(0, "", {"simulate", door, "--world", path("town.json"), "--candidate", "flat@openac", "--save", fixture}));
  CHECK(ends(0, "1 recorded case, 0 mismatches", {"verify", fixture, "--world", "random:1"}));
}

TEST_CASE_FIXTURE(Rehearsal, "drift counts the moves that part, and leaves no summary to pass for a sweep's") {
  const Run same = run_samestep({"drift", "--cases", "500", "--out", path("drift")});
  CHECK(same.ended_with(0));
  CHECK(line_from(same, "all  ").starts_with("all 500 100%"));

  const Run apart = run_samestep(
      {"drift", "--candidate", "flat@original", "--cases", "500", "--no-shrink", "--json", "--out", path("drift")});
  CHECK(apart.ended_with(1));
  CHECK(JsonDocument(apart.output, "drift").root()["different"].unsigned_integer() > 0);
  CHECK(apart.printed("mismatches/"));
  CHECK_FALSE(std::filesystem::is_empty(folder / "drift/mismatches"));
  CHECK_FALSE(std::filesystem::exists(folder / "drift/summary.json"));

  CHECK(ends(2, "no drift", {"drift", "--ops", "arithmetic", "--out", path("drift")}));
  CHECK(ends(2, "--within", {"sweep", "--within", "1"}));
}

}  // namespace
}  // namespace samestep::testing
