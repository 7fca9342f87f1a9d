#include "flat/bake/flatten.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>

#include "core/scene/atlas.hpp"
#include "flat/bake/assets.hpp"
#include "flat/bake/tests/fixtures.hpp"
#include "flat/storage.hpp"
#include "flat/validate.hpp"
#include "oracle/storage.hpp"
#include "platform/allocations.hpp"
#include "testing/support.hpp"
#include "world/json_writer.hpp"
#include "world/open.hpp"
#include "world/world_file.hpp"

namespace samestep::fixtures {
namespace {

using flat::AssetKind;

template <class T>
bool same_bits(const T& a, const T& b) {
  return std::ranges::equal(std::as_bytes(std::span(&a, 1)), std::as_bytes(std::span(&b, 1)));
}

bool same_polygon(const world::Polygon& polygon, const std::vector<Vec>& vertices, const flat::Face& face,
                  const flat::TreeArrays& tree) {
  std::vector<Vec> corners;
  corners.reserve(polygon.vertices.size());
  for (const std::uint16_t index : polygon.vertices) corners.push_back(vertices[index]);
  return face.id == polygon.id && face.sides == polygon.sides && same_bits(face.plane, make_plane(corners)) &&
         std::ranges::equal(corners, tree.vertices.subspan(face.first, face.count), same_bits<Vec>);
}

bool same_leaf(const world::Node& node, const flat::Leaf& leaf, const flat::TreeArrays& tree) {
  const auto id_of = [&](std::uint16_t index) { return tree.faces[index].id; };
  return same_bits(node.sphere, leaf.bound) && (node.solid == 1) == (leaf.solid == 1) &&
         std::ranges::equal(node.polygons, tree.leaf_polygons.subspan(leaf.first, leaf.count), {}, {}, id_of);
}

/// Walks a source's tree and a flat one side by side, for as long as `same` says that they agree.
/// A physics tree leaves out its leaves without polygons.
template <class FlatNode, class Same>
bool same_links(const world::Tree& source, std::span<const FlatNode> nodes, Same same) {
  std::vector<std::pair<std::int32_t, flat::Link>> pending{{source.empty() ? kNone : 0, nodes.empty() ? kNone : 0}};
  while (!pending.empty()) {
    const auto [index, link] = pending.back();
    pending.pop_back();
    const world::Node* child = index == kNone ? nullptr : &source[static_cast<std::size_t>(index)];
    const bool is_left_out = child == nullptr || (std::is_same_v<FlatNode, flat::Node> && index != 0 &&
                                                  child->is_leaf && child->polygons.empty());
    if (is_left_out != (link == flat::kNoChild)) return false;
    if (is_left_out) continue;
    const world::Node& node = *child;
    if (!same(node, link)) return false;
    if (flat::is_leaf(link)) continue;
    const FlatNode& twin = nodes[static_cast<std::size_t>(link)];
    if (!same_bits(node.is_leaf ? Plane{} : node.plane, twin.plane)) return false;
    pending.emplace_back(node.is_leaf ? kNone : node.pos, twin.pos);
    pending.emplace_back(node.is_leaf ? kNone : node.neg, twin.neg);
  }
  return true;
}

/// Against the source's records, so that it does not lean on the graph.
bool same_tree(const world::Tree& source, std::vector<world::Polygon> polygons, const std::vector<Vec>& vertices,
               const flat::TreeArrays& tree) {
  std::ranges::sort(polygons, {}, &world::Polygon::id);
  const auto same_face = [&](const auto& polygon, const auto& face) {
    return same_polygon(polygon, vertices, face, tree);
  };
  return std::ranges::equal(polygons, tree.faces, same_face) &&
         same_links(source, tree.nodes, [&](const world::Node& node, flat::Link link) {
           if (flat::is_leaf(link)) return node.is_leaf && same_leaf(node, tree.leaves[flat::leaf_index(link)], tree);
           return (!node.is_leaf || link == 0) &&
                  same_bits(node.sphere, tree.nodes[static_cast<std::size_t>(link)].bound);
         });
}

bool same_shape(const world::Shape& shape, std::span<const std::byte> bytes) {
  const flat::TreeArrays tree = flat::view_of<flat::ShapeAsset>(bytes).tree;
  return shape.polygons.empty() ? tree.nodes.empty() : same_tree(shape.tree, shape.polygons, shape.vertices, tree);
}

bool same_struct(const world::CellStruct& geometry, std::span<const std::byte> bytes) {
  const auto asset = flat::view_of<flat::CellStructAsset>(bytes);
  return same_tree(geometry.physics_tree, geometry.physics_polygons, geometry.vertices, asset.tree) &&
         same_links(geometry.cell_tree, asset.cell_nodes, [](const world::Node&, flat::Link) { return true; }) &&
         asset.portal_planes.size() == geometry.portals.size();
}

bool same_cell(const CellRecord& cell, std::span<const std::byte> bytes) {
  const auto asset = flat::view_of<flat::CellAsset>(bytes);
  const auto same_portal = [](const PortalRecord& a, const flat::Portal& b) {
    return a.flags == b.flags && a.other_cell == b.other_cell && a.other_portal == b.other_portal;
  };
  return same_bits(cell.frame, asset.head.frame) && cell.flags == asset.head.flags &&
         std::ranges::equal(cell.visible, asset.visible) &&
         std::ranges::equal(cell.portals, asset.portals, same_portal) &&
         std::ranges::equal(cell.statics, asset.statics, same_bits<Placement>);
}

/// How many trees and rooms of `assets` differ from those of `world`.
int differences(const world::World& world, const flat::AssetSource& assets) {
  int count = 0;
  for (const world::Shape& shape : world.shapes) {
    count += same_shape(shape, assets.find({AssetKind::shape, raw(shape.id)})->bytes) ? 0 : 1;
  }
  for (const auto& [id, structs] : world.environments) {
    for (const world::CellStruct& each : structs) {
      count += same_struct(each, assets.find({AssetKind::cell_struct, raw(id), each.id})->bytes) ? 0 : 1;
    }
  }
  for (const CellRecord& cell : world.cells) {
    count += same_cell(cell, assets.find({AssetKind::cell, raw(cell.id)})->bytes) ? 0 : 1;
  }
  return count;
}

/// The setups, landblocks and load order that a storage gives, as text that shows every bit.
std::string records_of(const Storage& storage, const world::Source& source) {
  world::World records{.land_heights = storage.land_heights()};
  for (const ModelId id : source.setup_ids()) records.setups.push_back(storage.setup(id));
  const LoadOrder order = storage.load_order().value();
  for (const LandblockId id : order.landblocks) {
    records.landblocks.push_back(storage.landblock(id).value());
    for (const CellId room : storage.room_ids(id)) records.cells.push_back({room});
  }
  for (const CellId room : order.rooms) records.cells.push_back({room});
  JsonWriter out;
  world::write_world(out, records);
  return out.take();
}

void check_flattening(const std::shared_ptr<const world::Source>& source) {
  INFO(source->info().name);
  const auto assets = bake::flatten_on_demand(source);
  CHECK(differences(*source->whole(), *assets) == 0);
  CHECK((records_of(*flat::open_storage(assets), *source) == records_of(*oracle::open_storage(source), *source)));
}

TEST_CASE("flat assets agree with their source in every node, polygon and float") {
  check_flattening(world::source_of(small_world()));
  for (const char* name : {"town", "random:1", "random:2", "random:3", "random:4"}) {
    check_flattening(world::open_source(name));
  }
}

TEST_CASE("flat assets agree with real geometry") {
  if (const auto real = testing::external_data("real")) check_flattening(world::open_source(real->string()));
}

TEST_CASE("odd floats keep their bits") {
  world::Shape shape = floors({{0, -0.0F}}, {inner(kMeridian, 1, kNone), leaf({0})});
  shape.tree[0].plane = {{float_from_bits(0x7FC12345), float_from_bits(1), -0.0F}, float_from_bits(0xFF800000)};
  CHECK(same_shape(shape, bake::flatten(oracle::load_shape(shape))));
}

TEST_CASE("every fault spoils a world, and leaves it loadable") {
  const world::World town = *world::town()->whole();
  const auto source = world::source_of(town);
  for (const bake::Fault& fault : bake::faults()) {
    INFO(std::string(fault.name));
    const auto spoiled = bake::flatten_on_demand(source, &fault);
    const bool records_differ =
        records_of(*flat::open_storage(spoiled), *source) != records_of(*oracle::open_storage(source), *source);
    CHECK((differences(town, *spoiled) > 0 || records_differ));
    CHECK(open_atlas(flat::open_storage(spoiled), {})->landblock(LandblockId{0xA9B4}));
  }
}

TEST_CASE("the order in which a source lists polygons and nodes does not show") {
  const world::Shape shape = floors({{9, 0}, {4, 1}}, {inner(kMeridian, 1, 2), leaf({9, 4}), leaf({4})});
  world::Shape shuffled = shape;
  std::swap(shuffled.polygons[0], shuffled.polygons[1]);
  shuffled.tree = {inner(kMeridian, 2, 1), leaf({4}), leaf({9, 4})};
  CHECK((bake::flatten(oracle::load_shape(shape)) == bake::flatten(oracle::load_shape(shuffled))));
}

TEST_CASE("a tree 20,000 deep flattens, and is refused when it is read") {
  const world::Shape shape = floors({{0, 0}}, zigzag(20'000));
  const bake::Bytes bytes = bake::flatten(oracle::load_shape(shape));
  const flat::TreeArrays tree = flat::view_of<flat::ShapeAsset>(bytes).tree;
  CHECK(same_shape(shape, bytes));
  CHECK_NOTHROW(flat::validate(tree, 20'000));
  CHECK(testing::fails_with("deeper than the limit of 2000", [&] { flat::validate(tree); }));
}

TEST_CASE("a reference to a polygon that does not exist is an error, and is never skipped") {
  const world::Shape shape = floors({{0, 0}, {8, 0}}, {inner(kMeridian, 1, kNone), leaf({0, 7})});
  CHECK(testing::fails_with("names polygon 7", [&] { std::ignore = bake::flatten(oracle::load_shape(shape)); }));

  world::World world = small_world();
  world::CellStruct& geometry = world.environments[0].structs[0];
  geometry.polygons.pop_back();
  CHECK(
      testing::fails_with("names polygon 4", [&] { std::ignore = bake::flatten(oracle::load_cell_struct(geometry)); }));
  CHECK(
      testing::fails_with("portal 0 names polygon 4", [&] { std::ignore = bake::flatten(world.cells[0], geometry); }));
}

TEST_CASE("a leaf that is too long for its count is an error") {
  world::Shape shape = floors({{0, 0}}, {inner(kMeridian, 1, kNone), leaf({})});
  shape.tree[1].polygons.resize(65'536);
  CHECK(testing::fails_with("limit is 65535", [&] { std::ignore = bake::flatten(oracle::load_shape(shape)); }));
}

TEST_CASE("flat trees hold under half the bytes of the graph's, and their queries allocate nothing") {
  if (!AllocationMeter::works()) return;
  const auto source = world::town();
  const auto bytes_held = [&](const Storage& storage) {
    std::vector<Shape> shapes;
    shapes.reserve(source->shape_ids().size());
    const AllocationMeter loading;
    for (const ModelId id : source->shape_ids()) shapes.push_back(storage.shape(id));
    const AllocationMeter querying;
    for (const Shape& shape : shapes) {
      if (shape.tree) CHECK(shape.tree->find_touching(shape.bound, kUp).polygon.has_value());
    }
    CHECK(querying.allocations() == 0);
    return loading.retained_bytes();
  };
  CHECK(2 * bytes_held(*flat::open_storage(bake::flatten_on_demand(source))) <
        bytes_held(*oracle::open_storage(source)));
}

}  // namespace
}  // namespace samestep::fixtures
