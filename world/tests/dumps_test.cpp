#include "world/dumps/dumps.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "core/collide/polygon.hpp"
#include "platform/files.hpp"
#include "testing/support.hpp"
#include "world/dumps/capture.hpp"
#include "world/format.hpp"
#include "world/meshes.hpp"
#include "world/source.hpp"

namespace samestep::world {
namespace {

std::string text_of(Vec v) { return formatted(R"({{"X":{},"Y":{},"Z":{}}})", v.x, v.y, v.z); }

std::string text_of(const std::vector<Polygon>& polygons, const std::vector<Vec>& vertices) {
  std::string text;
  for (const Polygon& polygon : polygons) {
    const std::vector<Vec> outline = outline_of(polygon, vertices);
    const Plane plane = make_plane(outline);
    std::string corners;
    for (const Vec corner : outline) corners += "," + text_of(corner);
    text += formatted(R"(,{{"Id":{},"NumPoints":{},"SidesType":0,"Plane":{{"Normal":{},"D":{}}},"Vertices":[{}]}})",
                      raw(polygon.id), outline.size(), text_of(plane.normal), plane.d, corners.substr(1));
  }
  return "[" + text.substr(1) + "]";
}

/// A room of 4 by 4 m, turned by 180 degrees, whose portals lead north and south in the landblock.
std::string cell_dump(std::uint32_t id, float y, int north, int south) {
  const std::array doorways{Doorway{Wall::south}, Doorway{Wall::north}};
  const CellStruct room = box_room(0, {{-2, -2, 0}, {2, 2, 3}}, doorways);
  return formatted(
      R"({{"CellId":{},"WorldTransform":{{"M11":-1,"M12":0,"M13":0,"M14":0,"M21":0,"M22":-1,"M23":0,"M24":0,
      "M31":0,"M32":0,"M33":1,"M34":0,"M41":30,"M42":{},"M43":7.5,"M44":1}},"ResolvedPolygons":{},"PortalPolygons":{},
      "Portals":[{{"OtherCellId":{},"PolygonId":10,"Flags":3}},{{"OtherCellId":{},"PolygonId":11,"Flags":3}}],
      "VisibleCellIds":[{},{},{}]}})",
      id, y, text_of(room.physics_polygons, room.vertices), text_of(room.polygons, room.vertices), north, south,
      0xA9B40102, 0xA9B40101, 0xA9B40100);
}

std::string porch() { return cell_dump(0xA9B40100, 10, 0x101, 0xFFFF); }
std::string hall() { return cell_dump(0xA9B40101, 14, 0x102, 0x100); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

bool has_note(const DumpWorld& dumps, std::string_view words) {
  return std::any_of(dumps.notes.begin(), dumps.notes.end(),
                     [&](const std::string& note) { return note.find(words) != std::string::npos; });
}

TEST_CASE("a folder of dumps becomes a house that stands on the ground") {
  const testing::ScratchFolder folder;
  std::filesystem::create_directory(folder / "more");
  folder.write("0xA9B40100.json", porch());
  folder.write("more/hall.JSON", "\xEF\xBB\xBF" + hall());
  folder.write("more/porch again.json", porch());
  folder.write("settings.json", "{ not even JSON");
  folder.write("nested.json", R"({"last": {"CellId": 1}})");
  folder.write("README.md", "\"CellId\"");
  const DumpWorld dumps = read_dumps(folder.path());
  const World& world = dumps.world;
  CHECK_NOTHROW(static_cast<void>(source_of(world)));
  REQUIRE(world.cells.size() == 2);
  CHECK(world.cells[0].portals[0].other_portal == 1);
  CHECK(world.cells[1].portals[0].other_portal == kNoPortal);
  CHECK(world.cells[1].visible == std::vector{ShortCellId{0x100}});
  CHECK(world.cells[1].flags == CellRecord::kSeenOutside);
  CHECK(is_zero(local_to_global(world.cells[0].frame, {1, 2, 0}) - Vec{29, 8, 7.5F}));
  CHECK(world.land_heights[world.landblocks.at(0).heights[40]] == 7.5F);
  CHECK(world.landblocks[0].buildings.at(0).portals.at(0).other_portal == 1);
  CHECK((world.provenance.built_trees && world.provenance.game_geometry));
  CHECK(has_note(dumps, "are not the game's"));
  CHECK_FALSE(has_note(dumps, "ignored"));
}

TEST_CASE("what is odd in a dump gets a note") {
  const testing::ScratchFolder folder;
  const auto read = [&](const std::string& text) { return read_dumps(folder.write("room.json", text)); };
  CHECK(has_note(read(replaced(porch(), R"("NumPoints":4)", R"("NumPoints":5)")), "NumPoints of 1"));
  CHECK(has_note(read(replaced(porch(), R"("D":)", R"("D":"NaN","Old":)")), "stored plane of 1"));
  CHECK(has_note(read(replaced(porch(), R"("Flags":3)", R"("Flags":1)")), "not convex"));
  const DumpWorld abroad = read(cell_dump(0xA9B40100, 10 - 384, 0x101, 0xFFFF));
  CHECK(has_note(abroad, "moved"));
  CHECK(abroad.world.cells.at(0).frame.origin.y == 10);
}

TEST_CASE("a damaged dump is an error that names it") {
  const testing::ScratchFolder folder;
  const auto read = [&] { static_cast<void>(read_dumps(folder.path())); };
  CHECK(testing::fails_with("holds no cell dump", read));
  const auto fails = [&](std::string_view words, const std::string& text) {
    folder.write("0xA9B40100.json", text);
    return testing::fails_with("0xA9B40100.json", read) && testing::fails_with(words, read);
  };
  CHECK(fails("", ""));
  CHECK(fails("", porch().substr(0, 500)));
  CHECK(fails("not a dump", "{}"));
  CHECK(fails("not a rotation", replaced(porch(), R"("M11":-1)", R"("M11":1)")));
  CHECK(fails("not a rotation", replaced(porch(), R"("M33":1)", R"("M33":2)")));
  std::string portals = R"("Portals":[)";
  for (int i = 0; i < 254; ++i) portals += R"({"OtherCellId":257,"PolygonId":10,"Flags":3},)";
  CHECK(fails("at most 255 portals", replaced(porch(), R"("Portals":[)", portals)));
  CHECK(fails("no polygon 99", replaced(porch(), R"("PolygonId":10)", R"("PolygonId":99)")));
  CHECK(fails("polygon 0 appears twice", replaced(porch(), R"("Id":1,)", R"("Id":0,)")));
  CHECK(fails("not a room's id", cell_dump(0xA9B40029, 10, 0x101, 0xFFFF)));
  folder.write("other.json", cell_dump(0xA9B40100, 11, 0x101, 0xFFFF));
  CHECK(fails("differs from its other dump", porch()));
}

TEST_CASE("an object dump becomes a shape") {
  const testing::ScratchFolder folder;
  const Shape box = make_shape(ModelId{0x01000A2B}, box_mesh({{}, {1, 1, 1}}));
  const std::string text =
      formatted(R"({{"GfxObjId":{},"BoundingSphereOrigin":{},"BoundingSphereRadius":0,"ResolvedPolygons":{}}})",
                raw(box.id), text_of(Vec{}), text_of(box.polygons, box.vertices));
  const Shape shape = read_dumps(folder.write("box.json", text)).world.shapes.at(0);
  CHECK(shape.id == box.id);
  CHECK(shape.vertices.size() == 8);
  CHECK(shape.tree.at(0).sphere.radius == box.tree[0].sphere.radius);
}

TEST_CASE("a capture is known by its content, and its errors name the line") {
  const testing::ScratchFolder folder;
  const std::string line =
      R"({"tick":7,"input":{"currentPos":{"x":-0,"y":2,"z":3},"targetPos":{"x":4,"y":5,"z":6},"cellId":2847146320,)"
      R"("sphereRadius":0.48,"sphereHeight":1.2,"stepUpHeight":0.6,"stepDownHeight":1.5,"isOnGround":true,)"
      R"("moverFlags":768,"movingEntityId":9},"bodyBefore":null,"bodyAfter":null,"result":{"cellId":2847146320,)"
      R"("position":{"x":4,"y":5,"z":6},"isOnGround":true,"collisionNormalValid":false}})";
  const auto file = folder.write("moves.txt", "\r\n" + line + "\r\n");
  CHECK(is_capture_file(file));
  CHECK_FALSE(is_capture_file(folder.write("room.jsonl", porch())));
  const CapturedMove move = read_capture(file).at(0);
  CHECK(move.line == 2);
  CHECK(move.input.cell == CellId{0xA9B40150});
  CHECK(bits_of(move.input.from.x) == 0x80000000);
  CHECK_FALSE((move.before || move.result.collision_normal));
  folder.write("moves.txt", line + "\n" + line.substr(0, 50));
  CHECK(testing::fails_with("moves.txt:2", [&] { static_cast<void>(read_capture(file)); }));
}

bool holds(const World& world, const CellRecord& room, Vec point) {
  const Tree& tree = world.environments.at(0).structs.at(room.cell_struct).cell_tree;
  return std::none_of(tree.begin(), tree.end(), [&](const Node& node) {
    return plane_side(node.plane, global_to_local(room.frame, point)) == PlaneSide::behind;
  });
}

TEST_CASE("real dumps and captures are read") {
  const auto real = testing::external_data("real");
  if (!real) return;
  const DumpWorld dumps = read_dumps(*real);
  const auto source = source_of(dumps.world);
  CHECK(dumps.world.cells.size() == 8);
  CHECK_FALSE((has_note(dumps, "ignored") || has_note(dumps, "not convex")));
  CHECK(dumps.world.landblocks.at(0).buildings.size() == 2);
  CHECK(std::abs(dumps.world.land_heights[dumps.world.landblocks[0].heights[0]] - 94) < 0.001F);
  for (const CellRecord& room : dumps.world.cells) {
    CHECK(room.flags == CellRecord::kSeenOutside);
    for (const PortalRecord& portal : room.portals) {
      const bool is_present = source->cell(cell_in(landblock_of(room.id), portal.other_cell)) != nullptr;
      CHECK((portal.other_portal != kNoPortal) == is_present);
    }
  }

  // The room that holds the foot sphere's centre is the one that the original client picked.
  LineReader log(*real / "conformance/find-cell-list-threshold.log");
  while (const auto line = log.next()) {
    const auto field = [&](std::string_view name) {
      return std::string(line->text.substr(line->text.find(name) + name.size()));
    };
    const Vec center{std::stof(field("px=")), std::stof(field("py=")), std::stof(field("pz=")) + 0.48F};
    const auto picked = static_cast<CellId>(std::stoul(field("picked="), nullptr, 16));
    for (const CellRecord& room : dumps.world.cells) CHECK(holds(dumps.world, room, center) == (room.id == picked));
  }

  const std::vector<CapturedMove> moves = read_capture(*real / "door-bug/live-capture.jsonl");
  REQUIRE(moves.size() == 2);
  CHECK(moves[0].before.value().contact.value().plane.d == -94);
  CHECK(moves[1].result.collision_normal.value().y > 0.99F);
}

}  // namespace
}  // namespace samestep::world
