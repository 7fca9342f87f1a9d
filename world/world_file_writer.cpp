#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/json_store.hpp"
#include "world/static_name.hpp"
#include "world/world_file.hpp"

namespace samestep::world {
namespace {

/// `put` has an overload for everything that a world is made of.
class WorldWriter {
 public:
  WorldWriter(JsonWriter& out, const Names& names) : out_(out), names_(names) {}

  void write(const World& world) {
    out_.begin_object().key("format").string(kWorldFormat).key("version").integer(kWorldVersion);
    if (world.provenance.game_geometry || world.provenance.built_trees) {
      open("provenance").key("game_geometry").boolean(world.provenance.game_geometry);
      out_.key("built_trees").boolean(world.provenance.built_trees).end_object();
    }
    list("land_heights", world.land_heights);
    list("shapes", world.shapes, JsonLayout::indented);
    list("setups", world.setups, JsonLayout::indented);
    list("environments", world.environments, JsonLayout::indented);
    list("landblocks", world.landblocks, JsonLayout::indented);
    list("cells", world.cells, JsonLayout::indented);
    if (!world.sites.empty()) list("sites", world.sites, JsonLayout::indented);
    out_.end_object();
  }

 private:
  JsonWriter& open() { return out_.begin_object(JsonLayout::one_line); }
  JsonWriter& open(std::string_view key) { return out_.key(key).begin_object(JsonLayout::one_line); }

  template <class Value>
  void member(std::string_view key, const Value& value) {
    out_.key(key);
    put(value);
  }

  template <class List>
  void list(std::string_view key, const List& items, JsonLayout layout = JsonLayout::one_line) {
    out_.key(key).begin_array(layout);
    for (const auto& item : items) put(item);
    out_.end_array();
  }

  template <class Key>
  void name(const std::map<Key, std::string>& names, const Key& key) {
    if (const auto found = names.find(key); found != names.end()) out_.key("name").string(found->second);
  }

  void floats(std::initializer_list<float> values) {
    out_.begin_array(JsonLayout::one_line);
    for (const float value : values) out_.f32(value);
    out_.end_array();
  }

  template <class Integer>
    requires std::is_integral_v<Integer>
  void put(Integer value) {
    out_.integer(value);
  }

  template <class Id>
    requires std::is_enum_v<Id>
  void put(Id id) {
    out_.string(to_hex(id));
  }

  void put(PolygonId id) { out_.integer(raw(id)); }
  void put(float value) { out_.f32(value); }
  void put(Vec v) { floats({v.x, v.y, v.z}); }
  void put(Quat q) { floats({q.w, q.x, q.y, q.z}); }
  void put(const Plane& p) { floats({p.normal.x, p.normal.y, p.normal.z, p.d}); }
  void put(const Sphere& s) { floats({s.center.x, s.center.y, s.center.z, s.radius}); }

  void put(const Frame& frame) {
    open();
    member("origin", frame.origin);
    member("orientation", frame.orientation);
    out_.end_object();
  }

  void put(const Polygon& polygon) {
    open();
    member("id", polygon.id);
    member("sides", polygon.sides);
    list("vertices", polygon.vertices);
    out_.end_object();
  }

  enum class TreeKind { physics, cell };

  /// Recurses no deeper than `kMaxTreeDepth`.
  void subtree(std::string_view key, const Tree& tree, TreeKind kind, std::int32_t index = 0) {
    if (index == kNoChild || tree.empty()) {
      out_.key(key).null();
      return;
    }
    const Node& node = tree.at(static_cast<std::size_t>(index));
    open(key);
    if (node.is_leaf) {
      member("leaf", node.leaf);
      if (kind == TreeKind::physics) {
        member("solid", node.solid);
        member("sphere", node.sphere);
        list("polygons", node.polygons);
      }
    } else {
      member("plane", node.plane);
      if (kind == TreeKind::physics) member("sphere", node.sphere);
      subtree("pos", tree, kind, node.pos);
      subtree("neg", tree, kind, node.neg);
    }
    out_.end_object();
  }

  void put(const Shape& shape) {
    open();
    member("id", shape.id);
    name(names_.models, shape.id);
    list("vertices", shape.vertices);
    list("polygons", shape.polygons);
    subtree("tree", shape.tree, TreeKind::physics);
    member("sort_center", shape.sort_center);
    member("drawing_sphere", shape.drawing_sphere);
    out_.end_object();
  }

  void put(const Cylinder& cylinder) {
    open();
    member("base", cylinder.base);
    member("radius", cylinder.radius);
    member("height", cylinder.height);
    out_.end_object();
  }

  void put(const SetupRecord& setup) {
    open();
    member("id", setup.id);
    name(names_.models, setup.id);
    member("flags", setup.flags);
    list("parts", setup.parts);
    list("part_frames", setup.part_frames);
    if (setup.part_scales.empty()) {
      out_.key("part_scales").null();
    } else {
      list("part_scales", setup.part_scales);
    }
    list("cylinders", setup.cylinders);
    list("spheres", setup.spheres);
    member("height", setup.height);
    member("radius", setup.radius);
    member("step_up", setup.step_up);
    member("step_down", setup.step_down);
    member("sorting_sphere", setup.sorting_sphere);
    out_.end_object();
  }

  void put(const Environment& environment) {
    open();
    member("id", environment.id);
    out_.key("structs").begin_array();
    for (const CellStruct& room : environment.structs) {
      open();
      member("id", room.id);
      name(names_.structs, std::pair(environment.id, room.id));
      list("vertices", room.vertices);
      list("polygons", room.polygons);
      list("portals", room.portals);
      subtree("cell_tree", room.cell_tree, TreeKind::cell);
      list("physics_polygons", room.physics_polygons);
      subtree("physics_tree", room.physics_tree, TreeKind::physics);
      out_.end_object();
    }
    out_.end_array().end_object();
  }

  void put(const Placement& placement) {
    open();
    member("model", placement.model);
    member("frame", placement.frame);
    out_.end_object();
  }

  void put(const PortalRecord& portal) {
    open();
    member("flags", portal.flags);
    member("polygon", portal.polygon);
    member("other_cell", portal.other_cell);
    member("other_portal", portal.other_portal);
    out_.end_object();
  }

  void put(const CellRecord& cell) {
    open();
    member("id", cell.id);
    name(names_.cells, cell.id);
    member("flags", cell.flags);
    member("environment", cell.environment);
    member("struct", cell.cell_struct);
    member("frame", cell.frame);
    list("portals", cell.portals);
    list("visible", cell.visible);
    list("statics", cell.statics);
    out_.end_object();
  }

  void put(const BuildingPortalRecord& portal) {
    open();
    member("flags", portal.flags);
    member("other_cell", portal.other_cell);
    member("other_portal", portal.other_portal);
    list("visible", portal.visible);
    out_.end_object();
  }

  void put(const BuildingRecord& building) {
    open();
    member("model", building.model);
    member("frame", building.frame);
    list("portals", building.portals);
    out_.end_object();
  }

  void scaled_model(ModelId model, const Position& position, float scale) {
    member("model", model);
    member("cell", position.cell);
    member("frame", position.frame());
    member("scale", scale);
  }

  void put(const SceneryPlacement& object) {
    open();
    scaled_model(object.model, object.position, object.scale);
    out_.end_object();
  }

  void put(const ResolvedStatic& object) {
    open().key("name").string(to_string(object.name));
    scaled_model(object.model, object.position, object.scale);
    list("cells", object.cells);
    out_.end_object();
  }

  void put(const LandblockRecord& landblock) {
    open();
    member("id", landblock.id);
    list("heights", landblock.heights);
    list("terrain", landblock.terrain);
    member("cell_count", landblock.cell_count);
    list("statics", landblock.statics);
    list("buildings", landblock.buildings);
    if (!landblock.scenery.empty()) list("scenery", landblock.scenery);
    if (landblock.resolved) list("resolved", *landblock.resolved);
    out_.end_object();
  }

  void put(const Site& site) {
    open().key("name").string(site.name);
    member("cell", site.cell);
    member("origin", site.origin);
    member("toward", site.toward);
    member("extent", site.extent);
    out_.end_object();
  }

  JsonWriter& out_;
  const Names& names_;
};

}  // namespace

void write_world(JsonWriter& out, const World& world) { WorldWriter(out, world.names).write(world); }

Error too_large_for_world_file(const std::filesystem::path& file) {
  return Error(to_utf8(file) +
               ": the world is too large for a world file; choose some landblocks, or write data files");
}

void write_world_file(const std::filesystem::path& file, const World& world) {
  AtomicFile output(file);
  std::size_t values = 1;
  JsonWriter out(JsonLayout::indented, [&](std::string_view text) {
    output.write(text);
    values += most_json_values(text) - 1;
    if (output.size() < kMaxTextFileBytes && values <= kMaxJsonValues) return;
    throw too_large_for_world_file(file);
  });
  write_world(out, world);
  output.write("\n");
  output.commit();
}

}  // namespace samestep::world
