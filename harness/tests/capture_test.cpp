#include <doctest/doctest.h>

#include <algorithm>

#include "harness/candidates/built_in.hpp"
#include "harness/captures/replay.hpp"
#include "harness/tests/town.hpp"
#include "testing/support.hpp"

namespace samestep {
namespace {

using testing::kMainRoom;
using testing::kStreet;
using world::CapturedMove;

/// What a client would capture of a free move along the town's level ground.
CapturedMove level_move(CellId cell, Vec from, Vec to) {
  const world::CapturedBody standing{
      .contact = world::CapturedContact{plane_through(from, kUp), cell}, .state = 1040, .transient_state = 131};
  return {.input = {cell, from, to, 0.48F, 1.835F, 0.6F, 1.5F, true, 768, ObjectId{1}},
          .result = {cell, to, true},
          .before = standing,
          .after = standing};
}

ReplayedMove in_town(const CapturedMove& move) {
  static const OpenWorld town = open_world("town");
  return CaptureReplayer(*built_in("graph"), town).replay(move);
}

std::string fields_of(const ReplayedMove& move) {
  std::string fields;
  for (const CaptureGap& gap : move.gaps) fields += (fields.empty() ? "" : ", ") + gap.field;
  return fields;
}

bool lacks(const ReplayedMove& move, std::string_view words) {
  return std::ranges::any_of(move.lacks,
                             [&](const std::string& lack) { return lack.find(words) != std::string::npos; });
}

TEST_CASE("capture: a result agrees within a millimetre, wherever the client's world is centred") {
  for (const Vec corner : {Vec{}, Vec{192, -384, 0}}) {
    for (const auto& [cell, from] : {std::pair{kStreet, Vec{108, 4, 94}}, std::pair{kMainRoom, Vec{107.5F, 9, 94}}}) {
      CapturedMove move = level_move(cell, from + corner, from + corner + Vec{0, 0.3F, 0});
      move.result.position.x += 0.0005F;
      const ReplayedMove replayed = in_town(move);
      CHECK(replayed.input.has_value());
      CHECK(fields_of(replayed) == "");
      CHECK(replayed.lacks.empty());
      move.result.position.x += 0.001F;
      CHECK(fields_of(in_town(move)) == "position");
    }
  }
}

TEST_CASE("capture: a walk through a wall parts by the length of the move") {
  const ReplayedMove replayed = in_town(level_move(kStreet, {108, 5.7F, 94}, {108, 6.1F, 94}));
  CHECK(fields_of(replayed) == "position, collision normal, sliding");
  CHECK(replayed.metres == doctest::Approx(0.4).epsilon(0.001));
}

TEST_CASE("capture: what a record needs and the world lacks is named") {
  const CapturedMove free = level_move(kStreet, {108, 4, 94}, {108, 4.3F, 94});
  CapturedMove move = free;
  move.result.collision_normal = Vec{0, -1, 0};
  CHECK(lacks(in_town(move), "what was hit"));

  move = free;
  move.before.reset();
  CHECK(lacks(in_town(move), "no body"));

  move = free;
  move.result.cell = CellId{0xA9B40777};
  CHECK(lacks(in_town(move), "no cell 0xA9B40777"));

  CHECK(lacks(in_town(level_move(kStreet, {108, 4, 94.5F}, {108, 4.3F, 94.5F})), "ground that it stands on"));

  for (const std::uint32_t cell : {0xA9B40777U, 0x12340001U, 0xFFFF0001U, 0xA9B40000U, 0U}) {
    move.input.cell = CellId{cell};
    const ReplayedMove replayed = in_town(move);
    CHECK_FALSE(replayed.input.has_value());
    CHECK(lacks(replayed, "in which the move starts"));
  }
}

TEST_CASE("capture: the real moves on the cellar ramp, which no dump holds") {
  const auto real = testing::external_data("real");
  if (!real) return;
  const std::filesystem::path folder = *real / "cellar-ascent";
  CaptureReplayer replayer(*built_in("flat"), open_world(folder.string()));
  std::map<std::uint64_t, ReplayedMove> ticks;
  for (const CapturedMove& move : world::read_capture(folder / "live-capture.jsonl"))
    ticks[move.tick] = replayer.replay(move);
  CHECK(fields_of(ticks.at(0)) == "on the ground, on_walkable");
  CHECK(lacks(ticks.at(0), "no contact plane"));
  CHECK(ticks.at(376).metres == 0);
  CHECK(lacks(ticks.at(376), "leaving the ground"));
  CHECK(lacks(ticks.at(1183), "ground that it stands on"));
  CHECK(fields_of(ticks.at(1183)) == "position, collision normal, sliding");
}

}  // namespace
}  // namespace samestep
