/// An input is a folder of OpenAC's files: each line that is a dump becomes a file, and the rest is a capture.

#include "core/collide/polygon.hpp"
#include "fuzz/hamlet.hpp"
#include "fuzz/mutators.hpp"
#include "fuzz/target.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/captures/replay.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/tree_builder.hpp"

namespace samestep::fuzz {
namespace {

void run_dumps(std::string_view input) {
  const std::filesystem::path folder = scratch_folder() / "dumps";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  std::string capture;
  std::size_t dumps = 0;
  for (std::string_view rest = input; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    if (line.find("Polygons\"") == std::string_view::npos) {
      capture += line;
    } else {
      scratch_file(formatted("dumps/{}.json", dumps++), line);
    }
  }
  const OpenWorld world = dumps == 0 ? hamlet() : open_world(to_utf8(folder));
  if (dumps != 0) expect_agreement(world, questions_for(input));

  const std::filesystem::path file = scratch_file("capture.jsonl", capture);
  if (!world::is_capture_file(file)) return;
  CaptureReplayer replayer(*built_in("flat"), world);
  for (const world::CapturedMove& move : world::read_capture(file)) {
    JsonWriter out;
    write_replayed_move(out, replayer.replay(move));
  }
}

std::string dump_of(Vec v) { return formatted(R"({{"X":{},"Y":{},"Z":{}}})", v.x, v.y, v.z); }

template <class Items, class Write>
std::string array_of(const Items& items, const Write& write) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",") + write(item);
  return "[" + text + "]";
}

std::string dump_of(const std::vector<world::Polygon>& polygons, const std::vector<Vec>& vertices) {
  return array_of(polygons, [&](const world::Polygon& polygon) {
    const std::vector<Vec> outline = world::outline_of(polygon, vertices);
    const Plane plane = make_plane(outline);
    return formatted(R"({{"Id":{},"NumPoints":{},"SidesType":0,"Plane":{{"Normal":{},"D":{}}},"Vertices":{}}})",
                     raw(polygon.id), outline.size(), dump_of(plane.normal), plane.d,
                     array_of(outline, [](Vec corner) { return dump_of(corner); }));
  });
}

std::string dump_of(const CellRecord& room, const world::CellStruct& geometry) {
  const auto portal = [](const PortalRecord& each) {
    return formatted(R"({{"OtherCellId":{},"PolygonId":{},"Flags":{}}})", raw(each.other_cell), raw(each.polygon),
                     each.flags);
  };
  const auto seen = [&](ShortCellId id) { return std::to_string(raw(cell_in(landblock_of(room.id), id))); };
  return formatted(R"({{"CellId":{},"WorldTransform":{{"M11":1,"M12":0,"M13":0,"M14":0,"M21":0,"M22":1,"M23":0,)"
                   R"("M24":0,"M31":0,"M32":0,"M33":1,"M34":0,"M41":{},"M42":{},"M43":0,"M44":1}},)"
                   R"("ResolvedPolygons":{},"PortalPolygons":{},"Portals":{},"VisibleCellIds":{}}})"
                   "\n",
                   raw(room.id), room.frame.origin.x, room.frame.origin.y,
                   dump_of(geometry.physics_polygons, geometry.vertices), dump_of(geometry.polygons, geometry.vertices),
                   array_of(room.portals, portal), array_of(room.visible, seen));
}

std::string captured_step(CellId cell, float y) {
  const auto at = [](float north) { return formatted(R"({{"x":12.0,"y":{},"z":0.0}})", north); };
  const std::string body = formatted(
      R"({{"orientation":{{"x":0,"y":0,"z":0,"w":1}},"velocity":{{"x":0,"y":2.5,"z":0}},"state":1040,)"
      R"("slidingNormal":{{"x":1,"y":0,"z":0}},"transientState":131,"contactPlaneValid":true,"contactPlaneCellId":{},)"
      R"("contactPlane":{{"normal":{{"x":0,"y":0,"z":1}},"d":-0}},"contactPlaneIsWater":false}})",
      raw(cell));
  return formatted(R"({{"tick":7,"input":{{"currentPos":{1},"targetPos":{2},"cellId":{0},"sphereRadius":0.48,)"
                   R"("sphereHeight":1.8,"stepUpHeight":0.6,"stepDownHeight":1.5,"isOnGround":true,"moverFlags":768,)"
                   R"("movingEntityId":9}},"bodyBefore":{3},"bodyAfter":{3},"result":{{"cellId":{0},"position":{2},)"
                   R"("isOnGround":true,"collisionNormalValid":false,"collisionNormal":{{"x":0,"y":-1,"z":0}}}}}})"
                   "\n",
                   raw(cell), at(y), at(y + 0.9F), body);
}

Seeds dump_seeds() {
  const world::World world = make_hamlet();
  const world::Shape& ramp = world.shapes[1];
  const std::string porch = dump_of(world.cells[0], world.environments[0].structs[0]);
  const std::string hall = dump_of(world.cells[1], world.environments[0].structs[0]);
  const std::string shape =
      formatted(R"({{"GfxObjId":{},"BoundingSphereOrigin":{},"BoundingSphereRadius":4,"ResolvedPolygons":{}}})"
                "\n",
                raw(ramp.id), dump_of(Vec{}), dump_of(ramp.polygons, ramp.vertices));
  const std::string capture = captured_step(CellId{0xA9B40001}, 9.4F) + captured_step(world.cells[0].id, 13.5F);
  return {porch, shape, capture, porch + capture, porch + hall + shape + capture};
}

}  // namespace

const Target kDumps{"dumps", run_dumps, dump_seeds, mutate_text};

}  // namespace samestep::fuzz
