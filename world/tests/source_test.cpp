#include <doctest/doctest.h>

#include "testing/support.hpp"
#include "world/export.hpp"
#include "world/open.hpp"
#include "world/tests/worlds.hpp"
#include "world/tiled.hpp"
#include "world/validate.hpp"

namespace samestep::world {
namespace {

using testing::fails_with;

bool refused(std::string_view words, void (*spoil)(World&)) {
  World world = small_world();
  spoil(world);
  return fails_with(words, [&] { static_cast<void>(source_of(world)); });
}

TEST_CASE("a faulty record is refused by name") {
  CHECK(refused("world: shape 0x01000001: leaf 0 names polygon 9, which does not exist",
                [](World& w) { w.shapes[0].tree[2].polygons[0] = PolygonId{9}; }));
  CHECK(refused("polygon 0 names vertex 3", [](World& w) { w.shapes[0].polygons[0].vertices[1] = 3; }));
  CHECK(refused("polygon 0 has 2 vertices", [](World& w) { w.shapes[0].polygons[0].vertices.pop_back(); }));
  CHECK(refused("polygon 0 appears twice", [](World& w) { w.shapes[0].polygons.push_back(w.shapes[0].polygons[0]); }));
  CHECK(refused("no physics tree", [](World& w) { w.shapes[0].tree.clear(); }));
  CHECK(refused("node 1 has the child 3", [](World& w) { w.shapes[0].tree[1].neg = 3; }));
  CHECK(refused("node 1 has the child -2", [](World& w) { w.shapes[0].tree[1].neg = -2; }));
  CHECK(refused("cyclic: node 1 leads back to node 0", [](World& w) { w.shapes[0].tree[1].neg = 0; }));
  CHECK(refused("node 2 is shared", [](World& w) { w.shapes[0].tree[0].neg = 2; }));
  CHECK(refused("node 1 is unreachable", [](World& w) { w.shapes[0].tree[0].pos = 2; }));
  CHECK(refused("deeper than the limit", [](World& w) { w.shapes[0].tree = chain(kMaxTreeDepth + 1); }));
  CHECK(refused("1 parts but 0 part frames", [](World& w) { w.setups[0].part_frames.clear(); }));
  CHECK(refused("struct 0: cell tree: it is cyclic",
                [](World& w) { w.environments[0].structs[0].cell_tree = {{.pos = 0}}; }));
  CHECK(refused("landblock 0xFF00: it is off the map", [](World& w) { w.landblocks[0].id = LandblockId{0xFF00}; }));
  CHECK(refused("a room's id must", [](World& w) { w.cells[0].id = CellId{0xA9B40001}; }));
  CHECK(refused("visible twice", [](World& w) { w.cells[0].visible.assign(2, ShortCellId::first_room); }));
}

TEST_CASE("counts past their limits are refused") {
  CHECK(refused("1025 parts, but the limit is 1024", [](World& w) { w.setups[0].parts.resize(1025, kSlab); }));
  CHECK(refused("256 portals, but the limit is 255", [](World& w) { w.cells[0].portals.resize(256); }));
}

TEST_CASE("an orientation of four zeros is refused wherever it places something") {
  static constexpr Quat kZeros{0, -0.0F, 0, 0};
  static constexpr Position kBlank{CellId{0xA9B40001}, {}, kZeros};
  CHECK(refused("0xA9B40100: it has an orientation of", [](World& w) { w.cells[0].frame.orientation = kZeros; }));
  CHECK(refused("0xA9B40100: static 0 has an", [](World& w) { w.cells[0].statics[0].frame.orientation = kZeros; }));
  CHECK(refused("0xA9B4: static 0 has an", [](World& w) { w.landblocks[0].statics[0].frame.orientation = kZeros; }));
  CHECK(refused("building 0 has an", [](World& w) { w.landblocks[0].buildings[0].frame.orientation = kZeros; }));
  CHECK(refused("scenery 0 has an", [](World& w) { w.landblocks[0].scenery = {{kSlab, kBlank}}; }));
  CHECK(refused("four zeros", [](World& w) { w.landblocks[0].resolved = {{{{}, kSlab, kBlank}}}; }));
}

TEST_CASE("a reference to what does not exist is refused by name") {
  CHECK(refused("cell 0xA9B40100: it appears twice", [](World& w) { w.cells.push_back(w.cells[0]); }));
  CHECK(refused("its landblock 0xA9B4 does not exist", [](World& w) { w.landblocks.clear(); }));
  CHECK(refused("a part names shape 0x02000001", [](World& w) { w.setups[0].parts[0] = kPost; }));
  CHECK(refused("landblock 0xA9B4: static 0 names model 0x02000001", [](World& w) { w.setups.clear(); }));
  CHECK(refused("names environment 0x0D000001", [](World& w) { w.environments.clear(); }));
  CHECK(refused("names struct 4", [](World& w) { w.cells[0].cell_struct = 4; }));
  CHECK(refused("portal 0 names polygon 5", [](World& w) { w.cells[0].portals[0].polygon = PolygonId{5}; }));
  CHECK(refused("lists cell 0x0101 as visible", [](World& w) { w.cells[0].visible = {ShortCellId{0x101}}; }));
  CHECK(refused("building 0 leads to cell 0x0100", [](World& w) { w.cells.clear(); }));
  CHECK(refused("building 0 leads to portal 0 of cell 0x0100", [](World& w) { w.cells[0].portals.clear(); }));
  CHECK(refused("building 0 leads to portal 0 of cell 0x0100",
                [](World& w) { w.environments[0].structs[0].portals.clear(); }));
  CHECK(refused("building 0 names setup 0x02000001, which has no part", [](World& w) {
    w.setups[0] = {.id = kPost};
    w.landblocks[0].buildings[0].model = kPost;
  }));
  CHECK(refused("static 0 stands off the map", [](World& w) { w.landblocks[0].statics[0].frame.origin.x = 1e6F; }));

  World world = small_world();
  world.cells[0].portals[0].other_cell = ShortCellId{0x777};
  CHECK(source_of(world)->cell(CellId{0xA9B40777}) == nullptr);
}

TEST_CASE("a filter keeps the chosen landblocks and only what they need") {
  const LandblockId dungeon{0x8A02};
  const World part = read_whole(*town(), {dungeon, dungeon});
  CHECK(part.landblocks.size() == 1);
  CHECK(part.cells.size() == 46);
  CHECK(part.shapes.size() < town()->shape_ids().size());
  CHECK(source_of(part)->cell_ids(dungeon) == town()->cell_ids(dungeon));
  CHECK(fails_with("town: it has no landblock 0x8A03; did you mean 0x8A02",
                   [] { static_cast<void>(read_whole(*town(), {LandblockId{0x8A03}})); }));
}

TEST_CASE("a tiled world is consistent and has the size asked for") {
  const auto source = tiled(town(), {.landblocks = 50, .cells = 600});
  CHECK_NOTHROW(validate_references(*source));
  const World world = read_whole(*source);
  CHECK(world.landblocks.size() == 50);
  CHECK((world.cells.size() > 550 && world.cells.size() <= 600));
  CHECK(source->landblock(landblock_at(0, 8)) == nullptr);

  const testing::ScratchFolder folder;
  CHECK(fails_with("too large for a world file",
                   [&] { static_cast<void>(export_world(*tiled(town(), kRetailSize), folder / "w.json")); }));
}

TEST_CASE("the kind of a world is told from its content") {
  const testing::ScratchFolder folder;
  const auto kind_of = [&](std::string_view name) { return open_source((folder / name).string())->info().kind; };
  CHECK(open_source("") == town());
  CHECK(export_world(*source_of(small_world()), folder / "new/world.JSON").empty());
  CHECK(export_world(*source_of(small_world()), folder / "files").empty());
  std::filesystem::rename(folder / "new/world.JSON", folder / "world.dat");
  std::filesystem::rename(folder / "files/client_cell_1.dat", folder / "files/CLIENT_Cell_1.DAT");
  CHECK(kind_of("world.dat") == SourceKind::world_file);
  for (const char* name : {"files", "files/client_portal.dat", "files/CLIENT_Cell_1.DAT"}) {
    CHECK(kind_of(name) == SourceKind::data_files);
  }
  std::filesystem::remove(folder / "files/client_portal.dat");
  CHECK(fails_with("client_portal.dat is missing", [&] { kind_of("files"); }));
  CHECK(fails_with(R"(did you mean "world.dat"?)", [&] { kind_of("wrold.dat"); }));
  CHECK(fails_with(R"(did you mean "town"?)", [] { static_cast<void>(open_source("twon")); }));
  CHECK(open_source("Random:0x10")->info().name == "random:16");
  CHECK(fails_with("random:-1: the seed must be", [] { static_cast<void>(open_source("random:-1")); }));
  folder.write("list.json", "[]");
  CHECK(fails_with("neither a world file nor a dump", [&] { kind_of("list.json"); }));
}

}  // namespace
}  // namespace samestep::world
