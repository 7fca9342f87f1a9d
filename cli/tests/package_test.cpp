#include <doctest/doctest.h>

#include "cli/tests/program.hpp"
#include "platform/files.hpp"
#include "testing/support.hpp"
#include "world/export.hpp"
#include "world/open.hpp"

namespace samestep::testing {
namespace {

struct BakedTown {
  BakedTown() { REQUIRE(run_samestep({"bake", "town", "-o", package}).ended_with(0)); }

  [[nodiscard]] std::string path(std::string_view name) const { return to_utf8(folder / name); }

  ScratchFolder folder;
  std::string package = path("the town.pack");
};

TEST_CASE_FIXTURE(BakedTown, "a package alone serves flat, and nothing that needs its source") {
  const std::string cases = path("cases.jsonl");
  REQUIRE(run_samestep({"record", "--ops", "trees,transitions", "--cases", "300", "-o", cases}).ended_with(0));
  CHECK(run_samestep({"verify", cases, "--world", package, "--candidate", "flat"}).ended_with(0));
  CHECK(run_samestep({"inspect", package}).printed("Every byte passes"));

  constexpr std::string_view kNeedsSource = "the town.pack: a package serves only `flat`";
  CHECK(run_samestep({"verify", cases, "--world", package, "--candidate", "graph"}).was_refused(kNeedsSource));
  CHECK(run_samestep({"sweep", "--world", package, "--out", path("report")}).was_refused(kNeedsSource));
  CHECK(run_samestep({"bake", package, "-o", path("again.pack")}).was_refused("a package already"));

  std::filesystem::resize_file(path_from_utf8(package), 4096);
  CHECK(run_samestep({"inspect", package}).was_refused("it is truncated"));
  CHECK(run_samestep({"verify", cases, "--world", package}).was_refused("it is truncated"));
}

TEST_CASE_FIXTURE(BakedTown, "a sweep tells a package from a source that has changed since") {
  const auto sweep = [&](const std::string& world) {
    return run_samestep({"sweep", "--world", world, "--package", package, "--ops", "terrain", "--cases", "2000",
                         "--no-shrink", "--out", path("report")});
  };
  const Run fresh = sweep("town");
  CHECK(fresh.ended_with(0));
  CHECK(fresh.errors.empty());
  CHECK(sweep("random:1").was_refused("the town.pack: it was not baked from random:1: only the "));

  world::World raised = *world::town()->whole();
  for (float& height : raised.land_heights) height += 0.5F;
  const std::string source = path("raised.json");
  std::ignore = world::export_world(*world::source_of(raised), path_from_utf8(source));
  const Run stale = sweep(source);
  CHECK(stale.ended_with(1));
  CHECK(stale.errors.find("as it is now: they differ in ") != std::string::npos);
  CHECK(read_text_file(folder / "report/summary.json").find("bake it again") != std::string::npos);

  const std::string artifact = to_utf8(std::filesystem::directory_iterator(folder / "report/mismatches")->path());
  CHECK(run_samestep({"replay", artifact, "--world", source, "--package", package}).ended_with(1));
  CHECK(run_samestep({"replay", artifact, "--world", source}).ended_with(0));

  CHECK(run_samestep({"bake", source, "-o", source}).was_refused("part of the world"));
}

}  // namespace
}  // namespace samestep::testing
