#include <doctest/doctest.h>

#include <algorithm>

#include "harness/candidates/built_in.hpp"
#include "harness/drift/gauge.hpp"
#include "harness/drift/paths.hpp"
#include "harness/ops/moves.hpp"
#include "harness/script/trajectory.hpp"
#include "harness/sweep/sweep.hpp"
#include "harness/tests/walks.hpp"

using namespace samestep;
using namespace samestep::walks;

namespace {

constexpr CellId kCell{0xA9B40001};

double max_drift(const std::vector<PathPoint>& a, const std::vector<PathPoint>& b) {
  return std::ranges::max(drift_along(a, b)).value_or(-1);
}

std::vector<PathPoint> path_in(std::string_view text) {
  const testing::ScratchFolder folder;
  return read_path(folder.write("path.csv", text));
}

template <class Change>
Gap gap_after(Change change) {
  const Op& op = op_named("transition");
  const MoveOut out{.result = true, .cur_pos = Position{kCell, {1, 2, 3}}, .cur_cell = kCell};
  MoveOut other = out;
  change(other);
  return gauge({}, {&op, Value(*op.input), {Value(*op.output, &out)}, {Value(*op.output, &other)}});
}

}  // namespace

TEST_CASE("drift is the distance at the same time, across landblocks and between points") {
  const std::vector<PathPoint> other{{0, {kCell, {190, 0, 0}}}, {1, {CellId{0xAAB40001}, {2, 0, 0}}}};
  const std::vector<PathPoint> path{{0, {kCell, {190, 0, 0}}}, {0.25, {kCell, {191, 3, 4}}}, {1.5, {kCell, {}}}};
  CHECK(drift_along(path, other) == std::vector<std::optional<double>>{0.0, 5.0, std::nullopt});
  const float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK(metres_between({kCell, {nan, 0, 0}}, {kCell, {nan, 1, 0}}) == 1);
  CHECK(std::isinf(metres_between({kCell, {nan, 0, 0}}, {kCell, {}})));
}

TEST_CASE("other frame times and the coarse models stay within the limit on open ground") {
  constexpr std::string_view kStroll = "start seam-flat\nhold forward 1s\nteleport to hill-0\nhold forward run 1s";
  const auto reference = path_of(play(kStroll));
  for (const double frame : {1.0 / 60, 0.1, 0.25})
    CHECK(max_drift(reference, path_of(play(kStroll, {frame}))) < kDefaultDriftLimit);
  CHECK(max_drift(reference, path_of(play(kStroll, {.settings = {"integrator=first_order"}}))) < kDefaultDriftLimit);
  CHECK(max_drift(reference, path_of(play(kStroll, {.settings = {"walk_speed=2.54"}}))) ==
        doctest::Approx(0.58).epsilon(1e-3));
}

TEST_CASE("a written trajectory reads back as the same path, in either format") {
  const Timeline<Pose> poses = play(example("teleport"));
  for (const TableFormat format : {TableFormat::jsonl, TableFormat::csv}) {
    std::string text;
    write_trajectory(poses, {}, format, [&](std::string_view line) { text += line; });
    const std::vector<PathPoint> path = path_in(text);
    CHECK(path.size() == poses.size());
    CHECK(max_drift(path_of(poses), path) == 0);
  }
}

TEST_CASE("a recorded path may come from a spreadsheet") {
  const auto path = path_in(
      "My run\r\nX; Y ;Z;\"Cell\";note;Time\r\n1,5;2;3;a9b40001;\"a;b\";100\r\n;;;;;\r\n2;2;3;a9b40001;;100,5\r\n");
  REQUIRE(path.size() == 2);
  CHECK(path[0].place.point.x == 1.5F);
  CHECK(path[1].place.cell == kCell);
  CHECK(path[1].time == 0.5);
  CHECK(path_in("time,cell,x,y,z\r0,1,1,1,1\r1,1,1,1,1\r").size() == 2);

  const auto is_refused = [](std::string_view words, std::string_view text) {
    return testing::fails_with(words, [&] { (void)path_in(text); });
  };
  CHECK(is_refused("no rows with time, cell, x, y and z", "time,x,y,z\n0,1,2,3"));
  CHECK(is_refused("path.csv:3: the time is earlier", "time,cell,x,y,z\n1,1,1,1,1\n0,1,1,1,1"));
  CHECK(is_refused("path.csv:2: expected a number", "time,cell,x,y,z\n1,1,1,,1"));
  CHECK(is_refused("path.csv:2: the row has", "time,cell,x,y,z\n1,1,1"));
  CHECK(is_refused("path.csv:2: the row has", "time,cell,x,y,z\n1,1,1,5,1,1"));
}

TEST_CASE("the gauge tells distance from decision") {
  const Gap moved = gap_after([](MoveOut& out) { out.cur_pos = Position{kCell, {1, 2, 3.5F}}; });
  CHECK(moved.decision == Decision::same);
  CHECK(moved.metres == 0.5);
  CHECK(gap_after([](MoveOut& out) { out.contact.sliding_normal.x = 1; }).decision == Decision::same);
  CHECK(gap_after([](MoveOut& out) { out.contact.contact_plane_valid = true; }).decision == Decision::contact);
  CHECK(gap_after([](MoveOut& out) { out.mover_state.set(MoverFlag::on_walkable); }).decision == Decision::contact);
  CHECK(gap_after([](MoveOut& out) { out.cur_cell.reset(); }).decision == Decision::cell);
  CHECK(gap_after([](MoveOut& out) { out = {}; }).decision == Decision::result);

  DriftTally tally;
  for (const Gap gap : {Gap{}, Gap{Decision::same, 0.001}, moved, Gap{Decision::cell, 20}}) tally.add(gap, 0.001);
  CHECK(tally.within == 2);
  CHECK(tally.beyond == 1);
  CHECK(tally.decided() == 1);
  CHECK(tally.by_band == std::array<std::uint64_t, 8>{1, 0, 1, 0, 0, 1, 0, 1});
  CHECK(tally.farthest == 20);
}

TEST_CASE("drift sorts every mismatch of the sweep, and keeps artifacts of the decisions") {
  SweepOptions options{.pair = {built_in("graph"), built_in("graph@ace+camera_clears_terrain+unit_normals")},
                       .ops = {&op_named("transition")},
                       .cases = 1000,
                       .threads = 2,
                       .make_artifacts = false};
  const std::uint64_t mismatches = sweep(town(), options).summary.mismatches();

  DriftTally tally;
  options.pair.gauge = gauge;
  options.measured = [&](const Op& /*op*/, const Gap& gap) { tally.add(gap, 0.001); };
  options.make_artifacts = true;
  const SweepResult result = sweep(town(), options);
  CHECK(tally.cases() == mismatches);
  CHECK(tally.within > 0);
  CHECK(tally.decided() == result.summary.mismatches());
  REQUIRE(!result.artifacts.empty());
  for (const Artifact& artifact : result.artifacts) CHECK(gauge({}, artifact.mismatch).decision != Decision::same);
}
