/// Each check on a flat asset, made to fail.
#include "flat/validate.hpp"

#include <doctest/doctest.h>

#include <cstring>

#include "flat/bake/assets.hpp"
#include "flat/bake/flatten.hpp"
#include "flat/bake/tests/fixtures.hpp"
#include "flat/storage.hpp"
#include "testing/support.hpp"

namespace samestep::flat {
namespace {

constexpr AssetKey kWorld{AssetKind::world};
constexpr AssetKey kShape{AssetKind::shape, 0x01000001};
constexpr AssetKey kSetup{AssetKind::setup, 0x02000001};
constexpr AssetKey kStruct{AssetKind::cell_struct, 0x0D000001, 7};
constexpr AssetKey kLandblock{AssetKind::landblock, 0xA9B4};
constexpr AssetKey kResolved{AssetKind::landblock, 0xA9B3};
constexpr AssetKey kRoom{AssetKind::cell, 0xA9B40100};

const AssetSource& sound_assets() {
  static const auto assets = bake::flatten_on_demand(world::source_of(fixtures::small_world()));
  return *assets;
}

bake::Bytes sound_bytes(const AssetKey& key) {
  const Blob blob = sound_assets().find(key).value();
  return {blob.bytes.begin(), blob.bytes.end()};
}

/// An element of a view of the test's own bytes.
template <class T>
T& edit(std::span<const T> array, std::size_t index = 0) {
  return const_cast<T&>(array[index]);
}

/// Whether a sound asset is refused with `words` once `spoil` has changed it.
template <class Asset>
bool refuses(const AssetKey& key, std::string_view words, const std::function<void(Asset&)>& spoil) {
  const bake::Bytes bytes = sound_bytes(key);
  auto asset = view_of<Asset>(bytes);
  validate(asset, key);
  spoil(asset);
  return testing::fails_with(words, [&] { validate(asset, key); });
}

bool refuses_tree(std::string_view words, const std::function<void(TreeArrays&)>& spoil) {
  return refuses<ShapeAsset>(kShape, words, [&](ShapeAsset& shape) { spoil(shape.tree); }) &&
         refuses<CellStructAsset>(kStruct, words, [&](CellStructAsset& geometry) { spoil(geometry.tree); });
}

TEST_CASE("children must be in range, in pre-order, and reached exactly once") {
  CHECK(refuses_tree("node 0 leads to node 1, which does not exist", [](auto& t) { edit(t.nodes).pos = 1; }));
  CHECK(refuses_tree("leaf 2, which does not exist", [](auto& t) { edit(t.nodes).neg = link_to_leaf(2); }));
  CHECK(refuses_tree("which does not exist", [](auto& t) { edit(t.nodes).neg = INT32_MIN; }));
  CHECK(refuses_tree("node 0, which was reached before", [](auto& t) { edit(t.nodes).neg = 0; }));
  CHECK(refuses_tree("leaf 0, which was reached before", [](auto& t) { edit(t.nodes).neg = t.nodes[0].pos; }));
  CHECK(refuses_tree("out of pre-order", [](auto& t) { std::swap(edit(t.nodes).pos, edit(t.nodes).neg); }));
  CHECK(refuses_tree("leaf 1 is unreachable", [](auto& t) { edit(t.nodes).neg = kNoChild; }));
  CHECK(refuses_tree("leaf 0 is unreachable", [](auto& t) { t.nodes = {}; }));

  const auto refuses_link = [](std::string_view words, Link link) {
    return refuses<CellStructAsset>(kStruct, words, [&](auto& geometry) { edit(geometry.cell_nodes).pos = link; });
  };
  CHECK(refuses_link("cell tree node 1 is unreachable", kNoChild));
  CHECK(refuses_link("reached before", 0));
  CHECK(refuses_link("does not exist", 2));
  CHECK(refuses_link("does not exist", link_to_leaf(0)));
}

TEST_CASE("a tree may be as deep as the limit and no deeper") {
  const auto read = [](std::size_t depth) {
    const bake::Bytes bytes = bake::flatten(oracle::load_shape(fixtures::floors({{0, 0}}, fixtures::zigzag(depth))));
    validate(view_of<ShapeAsset>(bytes), kShape);
  };
  CHECK_NOTHROW(read(kMaxTreeDepth));
  CHECK(testing::fails_with("deeper than the limit", [&] { read(kMaxTreeDepth + 1); }));
}

TEST_CASE("the ranges of a tree must lie within their arrays, without overflow") {
  CHECK(refuses_tree("leaf 1 takes 2 list entries from 2 on, but there are 3",
                     [](auto& t) { edit(t.leaves, 1).count = 2; }));
  CHECK(refuses_tree("leaf 0 takes", [](auto& t) { edit(t.leaves).first = UINT32_MAX; }));
  CHECK(refuses_tree("list entry 2 takes", [](auto& t) { edit(t.leaf_polygons, 2) = 2; }));
  CHECK(refuses_tree("polygon 9 takes 5 vertices", [](auto& t) { edit(t.faces, 1).count = 5; }));
  CHECK(refuses_tree("polygon 4 takes", [](auto& t) { edit(t.faces).first = UINT32_MAX - 1; }));
  CHECK(refuses_tree("fewer than 3 vertices", [](auto& t) { edit(t.faces).count = 2; }));
  CHECK(refuses_tree("polygon 9 is out of order", [](auto& t) { edit(t.faces).id = PolygonId{9}; }));
  CHECK(refuses_tree("solid mark is 2", [](auto& t) { edit(t.leaves).solid = 2; }));
}

/// The first element of an array, twice.
template <class T>
void double_first(std::span<const T>& array) {
  static std::array<T, 2> both;
  both.fill(array[0]);
  array = both;
}

TEST_CASE("ranges may not overlap, which would let a small asset stand for a huge record") {
  CHECK(refuses_tree("leaf 1 takes list entries that an earlier", [](auto& t) { edit(t.leaves, 1).first = 1; }));
  CHECK(refuses_tree("polygon 9 takes vertices that an earlier", [](auto& t) { edit(t.faces, 1).first = 0; }));
  CHECK(refuses<LandblockAsset>(kLandblock, "building 1 takes entrances", [](auto& l) { double_first(l.buildings); }));
  CHECK(refuses<LandblockAsset>(kLandblock, "entrance 1 takes visible", [](auto& l) { double_first(l.entrances); }));
  CHECK(refuses<LandblockAsset>(kResolved, "static 1 takes cells", [](auto& l) { double_first(l.resolved); }));
}

TEST_CASE("an asset has the limits of a world's record") {
  const std::vector<ModelId> parts(1025);
  const std::vector<Portal> portals(256);
  CHECK(refuses<SetupAsset>(kSetup, "1025 parts, but the limit", [&](auto& setup) { setup.parts = parts; }));
  CHECK(refuses<CellAsset>(kRoom, "256 portals, but the limit", [&](auto& room) { room.portals = portals; }));
}

TEST_CASE("a setup and the world record must be consistent") {
  static constexpr std::array<Vec, 2> kTwoScales{};
  CHECK(refuses<SetupAsset>(kSetup, "1 parts but 0 part frames", [](auto& setup) { setup.part_frames = {}; }));
  CHECK(refuses<SetupAsset>(kSetup, "1 parts but 2 part scales", [](auto& setup) { setup.part_scales = kTwoScales; }));

  CHECK(refuses<WorldAsset>(kWorld, "must be 0 or 1", [](auto& world) { world.has_load_order = 2; }));
  CHECK(refuses<WorldAsset>(kWorld, "marked as having none", [](auto& world) { world.has_load_order = 0; }));
  CHECK(refuses<WorldAsset>(kWorld, "0xA9B3 is listed twice", [](auto& w) { edit(w.landblocks) = w.landblocks[1]; }));
  CHECK(refuses<WorldAsset>(kWorld, "0xA9B40101 is listed twice", [](auto& w) { edit(w.rooms) = w.rooms[1]; }));
  CHECK(refuses<WorldAsset>(kWorld, "no room's id", [](auto& w) { edit(w.rooms) = CellId{0xA9B40001}; }));
}

TEST_CASE("a room's portals must agree with its visible cells") {
  static constexpr std::array kTwice{ShortCellId{0x101}, ShortCellId{0x102}, ShortCellId{0x101}};
  const auto refuses_room = [](std::string_view words, auto spoil) { return refuses<CellAsset>(kRoom, words, spoil); };
  CHECK(refuses_room("holds cell 0xA9B40105", [](auto& room) { room.head.id = CellId{0xA9B40105}; }));
  CHECK(refuses_room("0x0101 is listed twice", [](auto& room) { room.visible = kTwice; }));
  CHECK(refuses_room("0xFFFF as visible", [](auto& room) { edit(room.visible) = ShortCellId::outdoors; }));
  CHECK(refuses_room("portal 0 has the wrong index", [](auto& room) { edit(room.portals).neighbour = 0; }));
  CHECK(refuses_room("portal 1 has the wrong index", [](auto& room) { edit(room.portals, 1).neighbour = 1; }));
  CHECK(testing::fails_with("no room's id",
                            [] { validate(CellAsset{{CellId{0xA9B40001}}}, {AssetKind::cell, 0xA9B40001}); }));
}

TEST_CASE("a landblock must be consistent") {
  const auto refuses_land = [](std::string_view words, auto spoil) {
    return refuses<LandblockAsset>(kLandblock, words, spoil);
  };
  CHECK(refuses_land("holds landblock 0x0101", [](auto& land) { land.head.id = LandblockId{0x0101}; }));
  CHECK(refuses_land("81 vertices", [](auto& land) { land.heights = land.heights.first(80); }));
  CHECK(refuses_land("81 vertices", [](auto& land) { land.terrain = {}; }));
  CHECK(refuses_land("room 0 has no room's id", [](auto& land) { edit(land.rooms) = ShortCellId{1}; }));
  CHECK(refuses_land("room 1 is out of order", [](auto& land) { edit(land.rooms) = land.rooms[1]; }));
  CHECK(refuses_land("scenery 0", [](auto& land) { edit(land.scenery).position.cell = CellId{0xA9B30001}; }));
  CHECK(refuses_land("building 0 takes 2", [](auto& land) { edit(land.buildings).entrances.count = 2; }));
  CHECK(refuses_land("entrance 0 takes", [](auto& land) { edit(land.entrances).visible.first = UINT32_MAX; }));
  CHECK(refuses_land("must be 0 or 1", [](auto& land) { land.head.is_resolved = 2; }));
  CHECK(testing::fails_with("off the map",
                            [] { validate(LandblockAsset{{LandblockId{0xFF00}}}, {AssetKind::landblock, 0xFF00}); }));

  CHECK(refuses<LandblockAsset>(kResolved, "having none", [](auto& land) { land.head.is_resolved = 0; }));
  CHECK(refuses<LandblockAsset>(kResolved, "static 0 takes", [](auto& land) { edit(land.resolved).cells.count = 2; }));
  CHECK(refuses<LandblockAsset>(kResolved, "no cell", [](auto& land) { edit(land.cells) = CellId{0xA9B30041}; }));
}

TEST_CASE("whatever an asset names must exist") {
  const auto lacks = [](const AssetKey& key, const AssetKey& missing) {
    std::vector keys{kWorld, kShape, kSetup, kStruct, kResolved, kLandblock, kRoom, AssetKey{kRoom.kind, 0xA9B40101}};
    const bake::Bytes bytes = sound_bytes(key);
    validate_among(bytes, key, keys);
    std::erase(keys, missing);
    return testing::fails_with("it names " + to_string(missing), [&] { validate_among(bytes, key, keys); });
  };
  CHECK(lacks(kWorld, kLandblock));
  CHECK(lacks(kSetup, kShape));
  CHECK(lacks(kRoom, kStruct));
  CHECK(lacks(kRoom, {AssetKind::cell, 0xA9B40101}));
  CHECK(lacks({AssetKind::cell, 0xA9B40101}, kShape));
  CHECK(lacks(kLandblock, kRoom));
  CHECK(lacks(kLandblock, kSetup));
  CHECK(lacks(kResolved, kShape));
  CHECK(testing::fails_with("unknown", [] { validate_among({}, {}, {}); }));
}

TEST_CASE("arrays must fill an asset's bytes exactly") {
  const auto refuses_bytes = [](std::string_view words, const std::function<void(bake::Bytes&)>& spoil) {
    bake::Bytes bytes = sound_bytes(kLandblock);
    spoil(bytes);
    return testing::fails_with(words, [&] { std::ignore = view_of<LandblockAsset>(bytes); });
  };
  constexpr std::size_t kHeights = 12;  // Where the count of the second array is.
  CHECK(refuses_bytes("4 trailing bytes", [](auto& bytes) { bytes.resize(bytes.size() + 4); }));
  CHECK(refuses_bytes("array 10 is missing", [](auto& bytes) { bytes.pop_back(); }));
  CHECK(refuses_bytes("array 0 has 2 elements instead of 1", [](auto& bytes) { bytes[0] = std::byte{2}; }));
  CHECK(refuses_bytes("run past the end", [](auto& bytes) { std::memset(&bytes[kHeights], 0xFF, 4); }));
  CHECK(refuses_bytes("not padded with zeros", [](auto& bytes) { bytes[kHeights + 4 + 81] = std::byte{1}; }));

  const bake::Bytes bytes = sound_bytes(kLandblock);
  CHECK(
      testing::fails_with("not aligned", [&] { std::ignore = view_of<LandblockAsset>(std::span(bytes).subspan(1)); }));
}

/// Hands out a shape whose root is its own child.
struct Cyclic final : AssetSource {
  const std::string& name() const override { return sound_assets().name(); }
  std::optional<Blob> find(const AssetKey& key) const override {
    std::optional<Blob> blob = sound_assets().find(key);
    if (key == kShape) edit(view_of<ShapeAsset>(blob->bytes).tree.nodes).pos = 0;
    return blob;
  }
};

TEST_CASE("a storage validates an asset before it hands it out") {
  const auto storage = open_storage(std::make_shared<Cyclic>());
  CHECK(testing::fails_with("world: shape 0x01000001: node 0 leads to node 0",
                            [&] { std::ignore = storage->shape(fixtures::kShape); }));
}

}  // namespace
}  // namespace samestep::flat
