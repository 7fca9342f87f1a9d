/// Worlds whose faults show only as they load, and input that asks for too much memory.

#include <doctest/doctest.h>

#include "core/record_limits.hpp"
#include "core/scene/atlas.hpp"
#include "harness/drift/paths.hpp"
#include "harness/explain/cause.hpp"
#include "harness/ops/op.hpp"
#include "harness/schema/json.hpp"
#include "harness/world.hpp"
#include "platform/error.hpp"
#include "testing/support.hpp"
#include "world/dat/data_files.hpp"
#include "world/dat/install.hpp"
#include "world/dat/records.hpp"
#include "world/tests/worlds.hpp"

namespace samestep {
namespace {

/// "refused: ..." for a `Refusal`, on which two sides agree, and "error: ..." for any other `Error`.
std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return std::string("refused: ") + refusal.what();
  } catch (const Error& error) {
    return std::string("error: ") + error.what();
  }
  return "none";
}

TEST_CASE("a missing shape refuses the question that names it, and is an error of the record that names it") {
  namespace dat = world::dat;
  const world::World sound = world::small_world();
  const testing::ScratchFolder folder;
  static_cast<void>(world::write_data_files(*world::source_of(sound), folder.path()));
  dat::ContainerWriter portal(folder / dat::file_name(dat::FileKind::portal), dat::FileKind::portal, "");
  portal.add(raw(world::kPost), dat::encode(sound.setups[0]));
  portal.add(raw(sound.environments[0].id), dat::encode(sound.environments[0]));
  portal.add(dat::kRegionId, dat::encode_region(sound.land_heights, {}));
  portal.finish();
  portal.commit();

  const OpenWorld shapeless(world::open_data_files(folder.path()));
  const std::string absence = shapeless.source().info().name + ": shape 0x01000001 does not exist";
  for (const auto& atlas : {shapeless.graph({}), shapeless.flat({})}) {
    CHECK(failure_of([&] { static_cast<void>(atlas->model(world::kSlab)); }) == "refused: " + absence);
    CHECK(failure_of([&] { static_cast<void>(atlas->model(world::kPost)); }) ==
          "error: " + absence + ", though setup 0x02000001 names it");
    CHECK(failure_of([&] { static_cast<void>(atlas->landblock(sound.landblocks[0].id)); }) == "error: " + absence);
  }
}

TEST_CASE("loading stops at its limit, however few bytes ask for more") {
  const auto stops = [](const world::World& greedy) {
    return testing::fails_with("loading makes more than the limit of 4000000",
                               [&] { static_cast<void>(OpenWorld(world::source_of(greedy)).graph({})); });
  };
  world::World sparse = world::small_world();
  for (int row = 0; row < 100; ++row) {
    sparse.landblocks.push_back({.id = landblock_at(1, row)});
    sparse.cells.push_back(
        {.id = cell_in(landblock_at(1, row), ShortCellId::last_room), .environment = sparse.environments[0].id});
  }
  CHECK(stops(sparse));

  world::World crowded = world::small_world();
  crowded.shapes[0].polygons.clear();
  crowded.shapes[0].tree.clear();
  crowded.setups[0].parts.resize(kMaxSetupParts, world::kSlab);
  crowded.setups[0].part_frames.resize(kMaxSetupParts);
  crowded.setups[0].cylinders = {{{}, 1, 1}};
  crowded.landblocks[0].statics.resize(4000, {world::kPost});
  CHECK(stops(crowded));
}

TEST_CASE("values that are read together share one limit of memory") {
  const Type& type = *op_named("transition").input;
  const auto read = [&](std::size_t count) {
    std::string text = "[{}";
    for (std::size_t i = 1; i < count; ++i) text += ",{}";
    return read_values(JsonDocument(text + "]", "t").root(), type).size();
  };
  CHECK(read(3) == 3);
  CHECK(testing::fails_with("t: it takes more than the limit of 128 MiB", [&] { read(kMaxValueBytes / type.size); }));
}

TEST_CASE("a difference that a file gives without its ulps is judged by its gap") {
  CHECK_FALSE(is_rounding({"x", "1", "2", "3f800000", "40000000"}));
  CHECK(is_rounding({"x", "1", "1.0000001", "3f800000", "3f800001"}));
}

TEST_CASE("a line of a trace is refused before it is split into endless words") {
  const std::string line = "1 validate_transition - ok 0xA9B40001 42d1b6d8 42977ed3 431e2b24 ";
  CHECK(parse_trace_line(line + "detail").has_value());
  CHECK_FALSE(parse_trace_line(line + std::string(100'000, ' ')).has_value());
}

TEST_CASE("a row of a path is refused before it is split into endless fields") {
  const testing::ScratchFolder folder;
  const auto file = folder.write("path.csv", "time,cell,x,y,z\n" + std::string(100'001, ','));
  CHECK(testing::fails_with("path.csv:2: a row may have at most", [&] { static_cast<void>(read_path(file)); }));
}

}  // namespace
}  // namespace samestep
