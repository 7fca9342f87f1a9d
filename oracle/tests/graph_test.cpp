/// The graph's own shape. Its answers are tested beside the flat storage's, in flat/bake/tests.
#include "oracle/graph.hpp"

#include <doctest/doctest.h>

#include "flat/bake/tests/fixtures.hpp"
#include "oracle/storage.hpp"
#include "world/tiled.hpp"

namespace samestep::oracle {
namespace {

TEST_CASE("a graph far deeper than any stack is built and destroyed") {
  constexpr std::size_t kDepth = 300'000;
  const world::Shape shape = fixtures::floors({{0, 0}}, fixtures::zigzag(kDepth));
  const CellStructGraph graph = load_cell_struct({0, shape.vertices, {}, {}, shape.tree, shape.polygons, shape.tree});
  const auto depth_of = [](const auto* node) {
    std::size_t depth = 0;
    for (; node != nullptr; ++depth) node = (node->pos ? node->pos : node->neg).get();
    return depth;
  };
  CHECK(depth_of(graph.physics.root.get()) == kDepth);
  CHECK(depth_of(graph.volume.root.get()) == kDepth);
}

TEST_CASE("rooms of one struct share its geometry") {
  const auto storage = open_storage(world::source_of(fixtures::small_world()));
  const RoomPlan first = storage->room(CellId{0xA9B40100});
  const RoomPlan second = storage->room(CellId{0xA9B40101});
  CHECK(first.room->physics_tree == second.room->physics_tree);
  CHECK((first.has_exit && first.room->seen_outside));
  CHECK_FALSE((second.has_exit || second.room->seen_outside));
}

TEST_CASE("a whole world loads in the order of its file, and any other has no order") {
  const auto source = world::source_of(fixtures::small_world());
  CHECK((open_storage(source)->load_order()->landblocks == std::vector{LandblockId{0xA9B4}, LandblockId{0xA9B3}}));
  CHECK_FALSE(open_storage(world::tiled(source, {4, 4}))->load_order());
}

}  // namespace
}  // namespace samestep::oracle
