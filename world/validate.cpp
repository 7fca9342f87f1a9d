#include "world/validate.hpp"

#include <algorithm>

#include "core/land/grid.hpp"
#include "core/record_limits.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/static_name.hpp"
#include "world/within.hpp"

namespace samestep::world {
namespace {

template <class Id>
std::optional<Id> repeated_in(std::vector<Id> ids) {
  std::sort(ids.begin(), ids.end());
  const auto found = std::adjacent_find(ids.begin(), ids.end());
  return found == ids.end() ? std::nullopt : std::optional(*found);
}

template <class Id>
bool holds(const std::vector<Id>& sorted, Id id) {
  return std::binary_search(sorted.begin(), sorted.end(), id);
}

bool is_room(ShortCellId id) { return id >= ShortCellId::first_room && id <= ShortCellId::last_room; }

/// Gives their ids, sorted.
std::vector<PolygonId> checked_polygons(const std::vector<Polygon>& polygons, std::size_t vertex_count) {
  std::vector<PolygonId> ids;
  for (const Polygon& polygon : polygons) {
    if (polygon.vertices.size() < 3 || polygon.vertices.size() > kMaxPolygonVertices) {
      throw Error(formatted("polygon {} has {} vertices, but needs 3 to {}", raw(polygon.id), polygon.vertices.size(),
                            kMaxPolygonVertices));
    }
    for (const std::uint16_t vertex : polygon.vertices) {
      if (vertex < vertex_count) continue;
      throw Error(formatted("polygon {} names vertex {}, but there are {}", raw(polygon.id), vertex, vertex_count));
    }
    ids.push_back(polygon.id);
  }
  if (const auto id = repeated_in(ids)) throw Error(formatted("polygon {} appears twice", raw(*id)));
  std::sort(ids.begin(), ids.end());
  return ids;
}

/// Walks down from the root, which must reach every node exactly once.
void check_tree_shape(const Tree& tree) {
  if (tree.empty()) return;
  std::vector<std::size_t> depths(tree.size());  // 0 until reached.
  std::vector<std::size_t> parents(tree.size());
  std::vector<std::size_t> pending{0};
  depths[0] = 1;
  while (!pending.empty()) {
    const std::size_t at = pending.back();
    pending.pop_back();
    if (depths[at] > kMaxTreeDepth) throw Error(formatted("it is deeper than the limit of {} levels", kMaxTreeDepth));
    if (tree[at].is_leaf) continue;
    for (const std::int32_t index : {tree[at].pos, tree[at].neg}) {
      if (index == kNoChild) continue;
      const auto child = static_cast<std::size_t>(index);
      if (child >= tree.size()) {
        throw Error(formatted("node {} has the child {}, but there are {} nodes", at, index, tree.size()));
      }
      if (depths[child] != 0) {
        std::size_t above = at;
        while (depths[above] > depths[child]) above = parents[above];
        if (above == child) throw Error(formatted("it is cyclic: node {} leads back to node {}", at, child));
        throw Error(formatted("node {} is shared: it is a child of nodes {} and {}", child, parents[child], at));
      }
      depths[child] = depths[at] + 1;
      parents[child] = at;
      pending.push_back(child);
    }
  }
  const auto missed = std::find(depths.begin(), depths.end(), std::size_t{0});
  if (missed != depths.end()) throw Error(formatted("node {} is unreachable from the root", missed - depths.begin()));
}

void check_physics(const std::vector<Polygon>& polygons, const Tree& tree, std::size_t vertex_count) {
  const std::vector<PolygonId> ids = checked_polygons(polygons, vertex_count);
  if (tree.empty() && !polygons.empty()) throw Error("it has physics polygons but no physics tree");
  within("physics tree", [&] { check_tree_shape(tree); });
  for (const Node& node : tree) {
    for (const PolygonId id : node.polygons) {
      if (holds(ids, id)) continue;
      throw Error(formatted("leaf {} names polygon {}, which does not exist", node.leaf, raw(id)));
    }
  }
}

void check_struct(const CellStruct& room) {
  const std::vector<PolygonId> drawn = checked_polygons(room.polygons, room.vertices.size());
  for (const PolygonId id : room.portals) {
    if (!holds(drawn, id)) throw Error(formatted("a portal names polygon {}, which does not exist", raw(id)));
  }
  within("cell tree", [&] { check_tree_shape(room.cell_tree); });
  check_physics(room.physics_polygons, room.physics_tree, room.vertices.size());
}

/// Holds the lists of ids, so that checking a reference to a model does not read the model.
class ReferenceChecker {
 public:
  explicit ReferenceChecker(const Source& source)
      : source_(source), shapes_(source.shape_ids()), setups_(source.setup_ids()) {}

  void check_all() const {
    for (const ModelId id : shapes_) static_cast<void>(source_.shape(id));
    for (const EnvironmentId id : source_.environment_ids()) static_cast<void>(source_.environment(id));
    for (const ModelId id : setups_) {
      if (const auto setup = source_.setup(id)) check_record("setup", *setup, {});
    }
    for (const LandblockId id : source_.landblock_ids()) {
      const std::vector<CellId> cells = source_.cell_ids(id);
      for (const CellId cell_id : cells) {
        if (const auto cell = source_.cell(cell_id)) check_record("cell", *cell, cells);
      }
      if (const auto landblock = source_.landblock(id)) check_record("landblock", *landblock, cells);
    }
  }

 private:
  using Rooms = std::vector<CellId>;

  template <class Record>
  void check_record(const char* kind, const Record& record, const Rooms& rooms) const {
    try {
      check(record, rooms);
    } catch (const Error& error) {
      throw error.within(formatted("{}: {} {}", source_.info().name, kind, to_hex(record.id)));
    }
  }

  template <class Placed>
  void check_models(const char* kind, const std::vector<Placed>& list) const {
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (holds(shapes_, list[i].model) || holds(setups_, list[i].model)) continue;
      throw Error(formatted("{} {} names model {}, which does not exist", kind, i, to_hex(list[i].model)));
    }
  }

  template <class Placed>
  static void check_on_map(const char* kind, const std::vector<Placed>& list, LandblockId landblock) {
    for (std::size_t i = 0; i < list.size(); ++i) {
      const CellId cell = adjust_to_outside(cell_in(landblock, ShortCellId::outdoors), list[i].frame.origin).cell;
      if (cell == CellId::nowhere) throw Error(formatted("{} {} stands off the map", kind, i));
    }
  }

  void check(const SetupRecord& setup, const Rooms& /*none*/) const {
    for (const ModelId part : setup.parts) {
      if (!holds(shapes_, part)) throw Error(formatted("a part names shape {}, which does not exist", to_hex(part)));
    }
  }

  [[nodiscard]] std::shared_ptr<const CellStruct> struct_of(const CellRecord& cell) const {
    const auto environment = source_.environment(cell.environment);
    if (!environment) throw Error(formatted("it names environment {}, which does not exist", to_hex(cell.environment)));
    for (const CellStruct& each : environment->structs) {
      if (each.id == cell.cell_struct) return {environment, &each};
    }
    throw Error(
        formatted("it names struct {}, which environment {} lacks", cell.cell_struct, to_hex(cell.environment)));
  }

  /// A way in from a building takes its side from the cell's portal, and its plane from the struct's.
  [[nodiscard]] bool has_portal(const CellRecord& cell, std::size_t index) const {
    try {
      return index < cell.portals.size() && index < struct_of(cell)->portals.size();
    } catch (const Error& error) {
      throw error.within("cell " + to_hex(cell.id));
    }
  }

  void check(const CellRecord& cell, const Rooms& rooms) const {
    const auto room = struct_of(cell);
    for (std::size_t i = 0; i < cell.portals.size(); ++i) {
      const PolygonId id = cell.portals[i].polygon;
      const auto is_it = [id](const Polygon& polygon) { return polygon.id == id; };
      if (std::any_of(room->polygons.begin(), room->polygons.end(), is_it)) continue;
      throw Error(formatted("portal {} names polygon {}, which its struct lacks", i, raw(id)));
    }
    for (const ShortCellId seen : cell.visible) {
      if (holds(rooms, cell_in(landblock_of(cell.id), seen))) continue;
      throw Error(formatted("it lists cell {} as visible, which does not exist", to_hex(seen)));
    }
    check_models("static", cell.statics);
  }

  void check(const LandblockRecord& landblock, const Rooms& /*rooms*/) const {
    check_models("static", landblock.statics);
    check_models("building", landblock.buildings);
    check_models("scenery", landblock.scenery);
    if (landblock.resolved) check_models("resolved static", *landblock.resolved);
    check_on_map("static", landblock.statics, landblock.id);
    check_on_map("building", landblock.buildings, landblock.id);
    for (std::size_t i = 0; i < landblock.buildings.size(); ++i) {
      const ModelId model = landblock.buildings[i].model;
      if (const auto setup = source_.setup(model); setup && setup->parts.empty()) {
        throw Error(formatted("building {} names setup {}, which has no part to be its shell", i, to_hex(model)));
      }
      for (const BuildingPortalRecord& portal : landblock.buildings[i].portals) {
        const auto inner = source_.cell(cell_in(landblock.id, portal.other_cell));
        if (inner && (portal.other_portal == kNoPortal || has_portal(*inner, portal.other_portal))) continue;
        const std::string target = inner ? formatted("portal {} of ", portal.other_portal) : "";
        throw Error(
            formatted("building {} leads to {}cell {}, which does not exist", i, target, to_hex(portal.other_cell)));
      }
    }
  }

  const Source& source_;
  std::vector<ModelId> shapes_;
  std::vector<ModelId> setups_;
};

void check_cell_id(const std::string& owner, CellId id) {
  if (is_on_map(landblock_of(id)) && (is_land_cell(id) || is_room(short_id(id)))) return;
  throw Error(formatted("{} is in {}, which is no cell's id", owner, to_hex(id)));
}

/// Four zeros are what a program writes when it forgets the orientation. Any other numbers get a defined answer.
bool is_blank(Quat q) { return q.w == 0 && q.x == 0 && q.y == 0 && q.z == 0; }

Error blank_orientation(const std::string& owner) {
  return Error(owner + " has an orientation of four zeros; what is not turned has [1, 0, 0, 0]");
}

template <class Placed>
void check_orientations(const char* kind, const std::vector<Placed>& list) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (is_blank(list[i].frame.orientation)) throw blank_orientation(formatted("{} {}", kind, i));
  }
}

}  // namespace

void validate(const Shape& shape) {
  if (!is_shape(shape.id)) throw Error("a shape's id must start with 0x01");
  check_physics(shape.polygons, shape.tree, shape.vertices.size());
}

void validate(const SetupRecord& setup) {
  if (!is_setup(setup.id)) throw Error("a setup's id must start with 0x02");
  const std::size_t parts = setup.parts.size();
  if (parts > kMaxSetupParts) throw Error(formatted("it has {} parts, but the limit is {}", parts, kMaxSetupParts));
  if (setup.part_frames.size() != parts) {
    throw Error(formatted("it has {} parts but {} part frames", parts, setup.part_frames.size()));
  }
  if (!setup.part_scales.empty() && setup.part_scales.size() != parts) {
    throw Error(formatted("it has {} parts but {} part scales", parts, setup.part_scales.size()));
  }
}

void validate(const Environment& environment) {
  if (raw(environment.id) >> 24U != 0x0D) throw Error("an environment's id must start with 0x0D");
  std::vector<std::uint32_t> ids;
  for (const CellStruct& room : environment.structs) {
    within(formatted("struct {}", room.id), [&] { check_struct(room); });
    ids.push_back(room.id);
  }
  if (const auto id = repeated_in(ids)) throw Error(formatted("struct {} appears twice", *id));
}

void validate(const LandblockRecord& landblock) {
  if (!is_on_map(landblock.id)) throw Error("it is off the map, whose last column and row are 0xFE");
  check_orientations("static", landblock.statics);
  check_orientations("building", landblock.buildings);
  for (std::size_t i = 0; i < landblock.scenery.size(); ++i) {
    if (is_blank(landblock.scenery[i].position.orientation)) throw blank_orientation(formatted("scenery {}", i));
    const CellId cell = landblock.scenery[i].position.cell;
    if (landblock_of(cell) == landblock.id && is_land_cell(cell)) continue;
    throw Error(formatted("scenery {} is in {}, which is not one of its land cells", i, to_hex(cell)));
  }
  if (!landblock.resolved) return;
  std::vector<StaticName> names;
  for (const ResolvedStatic& object : *landblock.resolved) {
    const std::string owner = "resolved static " + to_string(object.name);
    if (is_blank(object.position.orientation)) throw blank_orientation(owner);
    check_cell_id(owner, object.position.cell);
    for (const CellId cell : object.cells) check_cell_id(owner, cell);
    names.push_back(object.name);
  }
  if (const auto name = repeated_in(names))
    throw Error(formatted("resolved static {} appears twice", to_string(*name)));
}

void validate(const CellRecord& cell) {
  if (!is_room(short_id(cell.id))) throw Error("a room's id must end in 0x0100 to 0xFFFD");
  if (cell.portals.size() > kMaxRoomPortals) {
    throw Error(formatted("it has {} portals, but the limit is {}", cell.portals.size(), kMaxRoomPortals));
  }
  if (is_blank(cell.frame.orientation)) throw blank_orientation("it");
  check_orientations("static", cell.statics);
  if (const auto id = repeated_in(cell.visible))
    throw Error(formatted("it lists cell {} as visible twice", to_hex(*id)));
}

void validate_references(const Source& source) { ReferenceChecker(source).check_all(); }

}  // namespace samestep::world
