#include <algorithm>
#include <iterator>
#include <limits>

#include "world/format.hpp"
#include "world/spelling.hpp"
#include "world/static_name.hpp"
#include "world/world_file.hpp"

namespace samestep::world {
namespace {

template <class Integer>
Integer read_integer(Json json) {
  return static_cast<Integer>(json.integer(std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()));
}

template <class Id>
Id read_id(Json json) {
  return static_cast<Id>(json.hex(std::numeric_limits<std::underlying_type_t<Id>>::max()));
}

PolygonId read_polygon_id(Json json) { return PolygonId{read_integer<std::uint16_t>(json)}; }

/// A string holds the bits, which is the only way to write a NaN or an infinity.
float read_float(Json json) {
  if (json.kind() != JsonKind::string) return json.f32();
  const std::string text = lower_case(json.string());
  if (text.size() != (text.starts_with("0x") ? 10 : 8) || !parse_hex(text)) {
    json.fail(formatted("expected a number, or a string of 8 hex digits, found {}", in_quotes(json.string())));
  }
  return float_from_bits(json.hex());
}

template <class Read>
auto read_list(Json json, Read read) {
  const std::vector<Json> items = json.items();
  std::vector<decltype(read(json))> list;
  // Not reserved: a long array of junk must fail at its first item, before memory is claimed for all.
  std::transform(items.begin(), items.end(), std::back_inserter(list), read);
  return list;
}

template <std::size_t kSize, class Item>
std::array<Item, kSize> read_array(Json json, Item (*read)(Json)) {
  const std::vector<Json> items = json.items();
  if (items.size() != kSize) json.fail(formatted("expected {} numbers, found {}", kSize, items.size()));
  std::array<Item, kSize> array{};
  for (std::size_t i = 0; i < kSize; ++i) array[i] = read(items[i]);
  return array;
}

/// A member that may be left out or null.
std::optional<Json> optional_member(Json json, std::string_view key) {
  const std::optional<Json> member = json.find(key);
  return member && !member->is_null() ? member : std::nullopt;
}

Vec read_vec(Json json) { return std::bit_cast<Vec>(read_array<3>(json, read_float)); }
Plane read_plane(Json json) { return std::bit_cast<Plane>(read_array<4>(json, read_float)); }
Sphere read_sphere(Json json) { return std::bit_cast<Sphere>(read_array<4>(json, read_float)); }

Frame read_frame(Json json) {
  json.allow_only({"origin", "orientation"});
  return {read_vec(json["origin"]), std::bit_cast<Quat>(read_array<4>(json["orientation"], read_float))};
}

Polygon read_polygon(Json json) {
  json.allow_only({"id", "sides", "vertices"});
  return {read_polygon_id(json["id"]), read_integer<std::int32_t>(json["sides"]),
          read_list(json["vertices"], read_integer<std::uint16_t>)};
}

/// Without its children.
Node read_physics_node(Json json) {
  if (!json.find("leaf")) {
    json.allow_only({"plane", "sphere", "pos", "neg", "leaf"});
    return {.sphere = read_sphere(json["sphere"]), .plane = read_plane(json["plane"])};
  }
  json.allow_only({"leaf", "solid", "sphere", "polygons"});
  return {.is_leaf = true,
          .sphere = read_sphere(json["sphere"]),
          .leaf = read_integer<std::int32_t>(json["leaf"]),
          .solid = read_integer<std::int32_t>(json["solid"]),
          .polygons = read_list(json["polygons"], read_polygon_id)};
}

Node read_cell_node(Json json) {
  if (!json.find("leaf")) {
    json.allow_only({"plane", "pos", "neg", "leaf"});
    return {.plane = read_plane(json["plane"])};
  }
  json.allow_only({"leaf"});
  return {.is_leaf = true, .leaf = read_integer<std::int32_t>(json["leaf"])};
}

Tree read_tree(Json root, Node (*read_node)(Json)) {
  struct Pending {
    Json json;
    std::size_t parent;
    std::int32_t Node::* link;
  };
  Tree tree;
  std::vector<Pending> pending{{root, 0, nullptr}};
  while (!pending.empty()) {
    const auto [json, parent, link] = pending.back();
    pending.pop_back();
    if (json.is_null()) continue;
    if (link != nullptr) tree[parent].*link = static_cast<std::int32_t>(tree.size());
    tree.push_back(read_node(json));
    if (tree.back().is_leaf) continue;
    pending.push_back({json["neg"], tree.size() - 1, &Node::neg});
    pending.push_back({json["pos"], tree.size() - 1, &Node::pos});
  }
  return tree;
}

Shape read_shape(Json json) {
  json.allow_only({"id", "name", "vertices", "polygons", "tree", "sort_center", "drawing_sphere"});
  return {.id = read_id<ModelId>(json["id"]),
          .vertices = read_list(json["vertices"], read_vec),
          .polygons = read_list(json["polygons"], read_polygon),
          .tree = read_tree(json["tree"], read_physics_node),
          .sort_center = read_vec(json["sort_center"]),
          .drawing_sphere = read_sphere(json["drawing_sphere"])};
}

Cylinder read_cylinder(Json json) {
  json.allow_only({"base", "radius", "height"});
  return {read_vec(json["base"]), read_float(json["radius"]), read_float(json["height"])};
}

SetupRecord read_setup(Json json) {
  json.allow_only({"id", "name", "flags", "parts", "part_frames", "part_scales", "cylinders", "spheres", "height",
                   "radius", "step_up", "step_down", "sorting_sphere"});
  const std::optional<Json> scales = optional_member(json, "part_scales");
  return {.id = read_id<ModelId>(json["id"]),
          .flags = read_integer<std::uint32_t>(json["flags"]),
          .parts = read_list(json["parts"], read_id<ModelId>),
          .part_frames = read_list(json["part_frames"], read_frame),
          .part_scales = scales ? read_list(*scales, read_vec) : std::vector<Vec>{},
          .cylinders = read_list(json["cylinders"], read_cylinder),
          .spheres = read_list(json["spheres"], read_sphere),
          .height = read_float(json["height"]),
          .radius = read_float(json["radius"]),
          .step_up = read_float(json["step_up"]),
          .step_down = read_float(json["step_down"]),
          .sorting_sphere = read_sphere(json["sorting_sphere"])};
}

CellStruct read_struct(Json json) {
  json.allow_only({"id", "name", "vertices", "polygons", "portals", "cell_tree", "physics_polygons", "physics_tree"});
  return {.id = read_integer<std::uint32_t>(json["id"]),
          .vertices = read_list(json["vertices"], read_vec),
          .polygons = read_list(json["polygons"], read_polygon),
          .portals = read_list(json["portals"], read_polygon_id),
          .cell_tree = read_tree(json["cell_tree"], read_cell_node),
          .physics_polygons = read_list(json["physics_polygons"], read_polygon),
          .physics_tree = read_tree(json["physics_tree"], read_physics_node)};
}

Environment read_environment(Json json) {
  json.allow_only({"id", "name", "structs"});
  return {read_id<EnvironmentId>(json["id"]), read_list(json["structs"], read_struct)};
}

Placement read_placement(Json json) {
  json.allow_only({"model", "frame"});
  return {read_id<ModelId>(json["model"]), read_frame(json["frame"])};
}

PortalRecord read_portal(Json json) {
  json.allow_only({"flags", "polygon", "other_cell", "other_portal"});
  return {read_integer<std::uint16_t>(json["flags"]), read_polygon_id(json["polygon"]),
          read_id<ShortCellId>(json["other_cell"]), read_integer<std::uint16_t>(json["other_portal"])};
}

CellRecord read_cell(Json json) {
  json.allow_only({"id", "name", "flags", "environment", "struct", "frame", "portals", "visible", "statics"});
  return {.id = read_id<CellId>(json["id"]),
          .flags = read_integer<std::uint32_t>(json["flags"]),
          .environment = read_id<EnvironmentId>(json["environment"]),
          .cell_struct = read_integer<std::uint32_t>(json["struct"]),
          .frame = read_frame(json["frame"]),
          .portals = read_list(json["portals"], read_portal),
          .visible = read_list(json["visible"], read_id<ShortCellId>),
          .statics = read_list(json["statics"], read_placement)};
}

BuildingPortalRecord read_building_portal(Json json) {
  json.allow_only({"flags", "other_cell", "other_portal", "visible"});
  return {read_integer<std::uint16_t>(json["flags"]), read_id<ShortCellId>(json["other_cell"]),
          read_integer<std::uint16_t>(json["other_portal"]), read_list(json["visible"], read_id<ShortCellId>)};
}

BuildingRecord read_building(Json json) {
  json.allow_only({"model", "frame", "portals"});
  return {read_id<ModelId>(json["model"]), read_frame(json["frame"]), read_list(json["portals"], read_building_portal)};
}

Position read_position(Json owner) {
  const auto cell = read_id<CellId>(owner["cell"]);
  return position_in(cell, read_frame(owner["frame"]));
}

SceneryPlacement read_scenery(Json json) {
  json.allow_only({"model", "cell", "frame", "scale"});
  return {read_id<ModelId>(json["model"]), read_position(json), read_float(json["scale"])};
}

ResolvedStatic read_resolved(Json json) {
  json.allow_only({"name", "model", "cell", "frame", "scale", "cells"});
  const std::optional<StaticName> name = parse_static_name(json["name"].string());
  if (!name) json["name"].fail(R"(expected the name of a static, such as "0xA9B4/3" or "0xA9B40100/0")");
  return {*name, read_id<ModelId>(json["model"]), read_position(json), read_float(json["scale"]),
          read_list(json["cells"], read_id<CellId>)};
}

LandblockRecord read_landblock(Json json) {
  json.allow_only({"id", "name", "heights", "terrain", "cell_count", "statics", "buildings", "scenery", "resolved"});
  LandblockRecord landblock{.id = read_id<LandblockId>(json["id"]),
                            .heights = read_array<kLandVertices>(json["heights"], read_integer<std::uint8_t>),
                            .terrain = read_array<kLandVertices>(json["terrain"], read_integer<std::uint16_t>),
                            .cell_count = read_integer<std::uint32_t>(json["cell_count"]),
                            .statics = read_list(json["statics"], read_placement),
                            .buildings = read_list(json["buildings"], read_building)};
  if (const auto scenery = optional_member(json, "scenery")) landblock.scenery = read_list(*scenery, read_scenery);
  if (const auto resolved = optional_member(json, "resolved")) landblock.resolved = read_list(*resolved, read_resolved);
  return landblock;
}

Site read_site(Json json) {
  json.allow_only({"name", "cell", "origin", "toward", "extent"});
  return {std::string(json["name"].string()), read_id<CellId>(json["cell"]), read_vec(json["origin"]),
          read_vec(json["toward"]), read_float(json["extent"])};
}

Provenance read_provenance(Json json) {
  json.allow_only({"game_geometry", "built_trees"});
  const auto flag = [json](std::string_view key) { return json.find(key) && json[key].boolean(); };
  return {flag("game_geometry"), flag("built_trees")};
}

Names read_names(Json root) {
  Names names;
  const auto keep = [](auto& map, auto id, Json record) {
    if (const std::optional<Json> name = optional_member(record, "name")) map[id] = name->string();
  };
  for (const char* list : {"shapes", "setups"}) {
    for (const Json model : root[list].items()) keep(names.models, read_id<ModelId>(model["id"]), model);
  }
  for (const Json environment : root["environments"].items()) {
    const auto id = read_id<EnvironmentId>(environment["id"]);
    for (const Json room : environment["structs"].items()) {
      keep(names.structs, std::pair(id, read_integer<std::uint32_t>(room["id"])), room);
    }
  }
  for (const Json cell : root["cells"].items()) keep(names.cells, read_id<CellId>(cell["id"]), cell);
  return names;
}

/// Comes before all else, since another format or version explains any other oddity.
void check_format(Json root) {
  const std::string_view format = root["format"].string();
  if (format != kWorldFormat) root.fail(formatted("its format is {}, not \"{}\"", in_quotes(format), kWorldFormat));
  const std::int64_t version = root["version"].integer(1, std::numeric_limits<std::int32_t>::max());
  if (version <= kWorldVersion) return;
  root.fail(formatted("it is {} version {}, and this samestep reads up to version {}; use a newer samestep",
                      kWorldFormat, version, kWorldVersion));
}

}  // namespace

World read_world(Json root) {
  check_format(root);
  root.allow_only({"format", "version", "provenance", "land_heights", "shapes", "setups", "environments", "landblocks",
                   "cells", "sites"});
  World world{.land_heights = read_array<std::tuple_size_v<LandHeights>>(root["land_heights"], read_float),
              .shapes = read_list(root["shapes"], read_shape),
              .setups = read_list(root["setups"], read_setup),
              .environments = read_list(root["environments"], read_environment),
              .landblocks = read_list(root["landblocks"], read_landblock),
              .cells = read_list(root["cells"], read_cell),
              .names = read_names(root)};
  if (const auto sites = optional_member(root, "sites")) world.sites = read_list(*sites, read_site);
  if (const auto provenance = optional_member(root, "provenance")) world.provenance = read_provenance(*provenance);
  return world;
}

World read_world_file(const std::filesystem::path& file) { return read_world(JsonDocument::read(file).root()); }

}  // namespace samestep::world
