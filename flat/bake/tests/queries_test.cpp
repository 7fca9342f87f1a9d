/// Both traversals against values that were worked out by hand.
#include <doctest/doctest.h>

#include <functional>

#include "flat/bake/assets.hpp"
#include "flat/bake/tests/fixtures.hpp"
#include "flat/storage.hpp"
#include "oracle/storage.hpp"
#include "platform/error.hpp"

namespace samestep::fixtures {
namespace {

constexpr Vec kDown{0, 0, -1};
constexpr Footing kLevelGround{kUp, 0.5F};
constexpr int kNoPolygon = -1;

int id_of(const std::optional<Polygon>& polygon) { return polygon ? raw(polygon->id) : kNoPolygon; }

void on_both_storages(world::World world, const std::function<void(const Storage&)>& test) {
  const auto source = world::source_of(std::move(world));
  {
    INFO("graph");
    test(*oracle::open_storage(source));
  }
  INFO("flat");
  test(*flat::open_storage(bake::flatten_on_demand(source)));
}

void on_both(const world::Shape& shape, const std::function<void(const PhysicsTree&)>& test) {
  on_both_storages({.shapes = {shape}}, [&](const Storage& storage) { test(*storage.shape(kShape).tree); });
}

void on_both(const world::Tree& cell_tree, const std::function<void(const CellTree&)>& test) {
  world::World world = small_world();
  world.environments[0].structs[0].cell_tree = cell_tree;
  const CellId room = world.cells[0].id;
  on_both_storages(world, [&](const Storage& storage) { test(*storage.room(room).room->cell_tree); });
}

/// A sphere that is sunk a quarter of a metre in the level z = 0.
Sphere sunk_at(float x) { return {{x, 0, 0.25F}, 0.5F}; }

/// Floor 1 is listed in front of the meridian and floor 2 behind it, though both lie across it.
world::Shape two_sides() { return floors({{1, 0}, {2, 0}}, {inner(kMeridian, 1, 2), leaf({1}), leaf({2}, 1)}); }

TEST_CASE("a missing child on either side is an empty leaf") {
  for (const float side : {1.0F, -1.0F}) {
    const world::Node root = side > 0 ? inner(kMeridian, 1, kNone) : inner(kMeridian, kNone, 1);
    on_both(floors({{0, 0}}, {root, leaf({0})}), [&](const PhysicsTree& tree) {
      for (const float x : {2 * side, 0.0F, -2 * side}) {
        const bool expected = x != -2 * side;
        CHECK(tree.find_touching(sunk_at(x), kDown).hit == expected);
        CHECK(tree.find_walkable({sunk_at(x), 1}, kDown, kLevelGround).polygon.has_value() == expected);
        CHECK(tree.hits_walkable(sunk_at(x), kLevelGround, {}) == expected);
        CHECK(tree.hits_solid(sunk_at(x), true) == expected);
        CHECK(tree.find_solid_polygon(sunk_at(x), 0.5F, true, {}).polygon.has_value() == expected);
        CHECK(tree.static_overlap(sunk_at(x)).has_value() == expected);
        CHECK(tree.time_of_impact(sunk_at(x), kDown).has_value() == expected);
      }
    });
  }
}

TEST_CASE("a tree that is one leaf hits nothing, but keeps its bound and its polygons") {
  on_both_storages({.shapes = {floors({{3, 0}}, {leaf({3}, 1, {{}, 7})})}}, [](const Storage& storage) {
    const Shape shape = storage.shape(kShape);
    CHECK(shape.bound.radius == 7);
    CHECK_FALSE(shape.tree->hits_solid(sunk_at(0), true));
    CHECK(id_of(shape.tree->polygon(PolygonId{3})) == 3);
    CHECK(id_of(shape.tree->polygon(PolygonId{2})) == kNoPolygon);
    CHECK(id_of(shape.tree->polygon(PolygonId{4})) == kNoPolygon);
  });
}

TEST_CASE("a shape without polygons has no tree, and is bounded by its drawing sphere") {
  const world::Shape shape{.id = kShape, .vertices = {{1, 5, 3}, {2, 4, 3}}, .drawing_sphere = {{}, 6}};
  on_both_storages({.shapes = {shape}}, [](const Storage& storage) {
    const Shape loaded = storage.shape(kShape);
    CHECK_FALSE(loaded.tree);
    CHECK(loaded.bound.radius == 6);
    CHECK(is_exactly_zero(loaded.box.min - Vec{1, 4, 3}));
    CHECK(is_exactly_zero(loaded.box.max - Vec{2, 5, 3}));
  });
}

TEST_CASE("a missing model is a refusal that starts with the world's name") {
  on_both_storages(small_world(), [](const Storage& storage) {
    CHECK_THROWS_WITH_AS(std::ignore = storage.shape(ModelId{0x01000099}), "world: shape 0x01000099 does not exist",
                         Refusal);
    CHECK_THROWS_WITH_AS(std::ignore = storage.setup(ModelId{0x02000099}), "world: setup 0x02000099 does not exist",
                         Refusal);
    CHECK_THROWS_WITH(std::ignore = storage.room(CellId{0xA9B40199}), "world: cell 0xA9B40199 does not exist");
    CHECK_FALSE(storage.landblock(LandblockId{0x0101}));
  });
}

TEST_CASE("a centre exactly on a plane is in front, except in the search for a polygon to push out of") {
  on_both(two_sides(), [](const PhysicsTree& tree) {
    CHECK(id_of(tree.find_touching(sunk_at(0), kDown).polygon) == 1);
    CHECK(id_of(tree.static_overlap(sunk_at(0))) == 1);
    CHECK_FALSE(tree.hits_solid({{0, 0, 3}, 0.5F}, true));
    CHECK(tree.hits_solid({{-0.01F, 0, 3}, 0.5F}, true));
    CHECK_FALSE(tree.hits_solid({{-0.01F, 0, 3}, 0.5F}, false));

    const SolidSearch ace = tree.find_solid_polygon(sunk_at(0), 0.5F, true, {});
    CHECK((ace.found && ace.center_solid && id_of(ace.polygon) == 2));
    const SolidSearch mended = tree.find_solid_polygon(sunk_at(0), 0.5F, true, flags(Rule::placement_pushes_out));
    CHECK((!mended.found && !mended.center_solid && id_of(mended.polygon) == 1));
  });
}

TEST_CASE("a sphere exactly as far from a plane as it reaches stays on its own side") {
  const float reach = 0.5F - kEpsilon;
  const float nearer = std::nextafter(reach, 0.0F);
  on_both(two_sides(), [&](const PhysicsTree& tree) {
    CHECK(id_of(tree.find_touching(sunk_at(-reach), kDown).polygon) == 2);
    CHECK(id_of(tree.find_touching(sunk_at(-nearer), kDown).polygon) == 1);
    CHECK(id_of(tree.static_overlap(sunk_at(-reach))) == 2);
    CHECK(id_of(tree.static_overlap(sunk_at(-nearer))) == 1);
    // The last graze is kept, which shows whether the back was visited.
    CHECK(id_of(tree.find_touching(sunk_at(reach), kUp).polygon) == 1);
    CHECK(id_of(tree.find_touching(sunk_at(nearer), kUp).polygon) == 2);
  });
}

TEST_CASE("a sphere that just touches a bounding sphere does not reach it") {
  on_both(floors({{0, 0}}, {inner(kMeridian, 1, kNone), leaf({0}, 0, {{0, 0, 0.25F}, 1.5F})}),
          [](const PhysicsTree& tree) {
            CHECK_FALSE(tree.find_touching(sunk_at(2), kDown).hit);
            CHECK_FALSE(tree.static_overlap(sunk_at(2)));
            CHECK(tree.find_touching(sunk_at(std::nextafter(2.0F, 0.0F)), kDown).hit);
            CHECK(tree.static_overlap(sunk_at(std::nextafter(2.0F, 0.0F))));
          });
}

TEST_CASE("of two polygons in one plane the first in the leaf wins, whatever its id") {
  on_both(floors({{4, 0}, {9, 0}}, {inner(kMeridian, 1, kNone), leaf({9, 4})}), [](const PhysicsTree& tree) {
    CHECK(id_of(tree.find_touching(sunk_at(1), kDown).polygon) == 9);
    CHECK(id_of(tree.find_walkable({sunk_at(1), 1}, kDown, kLevelGround).polygon) == 9);
    CHECK(id_of(tree.find_solid_polygon(sunk_at(1), 0.5F, false, {}).polygon) == 9);
    CHECK(id_of(tree.static_overlap(sunk_at(1))) == 9);
    CHECK(id_of(tree.time_of_impact(sunk_at(1), kDown)->polygon) == 9);

    const Touching grazed = tree.find_touching(sunk_at(1), kUp);
    CHECK((!grazed.hit && id_of(grazed.polygon) == 4));
  });
}

TEST_CASE("the search for ground goes on with the sphere that the last polygon raised") {
  // Floor 1 gives back a quarter of the drop. Only then is floor 2 in reach, and it gives back three quarters more.
  on_both(floors({{1, 0}, {2, 0.75F}}, {inner(kMeridian, 1, 2), leaf({1}), leaf({2})}), [](const PhysicsTree& tree) {
    const Resting resting = tree.find_walkable({sunk_at(0), 1}, kDown, kLevelGround);
    CHECK(id_of(resting.polygon) == 2);
    CHECK(resting.descent.sphere.center.z == 1.25F);
    CHECK(resting.descent.walk_interp == 0.75F * 0.25F);
  });
}

TEST_CASE("only a leaf with polygons and a mark of exactly 1 is solid") {
  const Sphere aloft{{2, 0, 3}, 0.5F};
  for (const auto& [front, expected] : {std::pair(leaf({0}, 1), true), {leaf({0}, 2), false}, {leaf({}, 1), false}}) {
    const bool is_solid = expected;
    on_both(floors({{0, 0}}, {inner(kMeridian, 1, kNone), front}), [&](const PhysicsTree& tree) {
      CHECK(tree.hits_solid(aloft, true) == is_solid);
      CHECK(tree.find_solid_polygon(aloft, 0.5F, true, {}).center_solid == is_solid);
      CHECK_FALSE(tree.static_overlap(aloft));
    });
  }
}

TEST_CASE("a static overlap is from either side, and gives the polygon's normal") {
  on_both(two_sides(), [](const PhysicsTree& tree) {
    CHECK(is_exactly_zero(tree.static_overlap({{2, 0, -0.25F}, 0.5F})->plane.normal - kUp));
    CHECK_FALSE(tree.static_overlap({{2, 0, 0.5F}, 0.5F}));
    CHECK(tree.static_overlap({{4.25F, 0, 0.25F}, 0.5F}));      // 0.35 from the edge.
    CHECK_FALSE(tree.static_overlap({{4.4F, 0, 0.4F}, 0.5F}));  // 0.57 from it.
  });
}

TEST_CASE("the time of impact is 0 or 1, and the earlier wins") {
  on_both(floors({{1, 0}, {2, 2}}, {inner(kMeridian, 1, kNone), leaf({1, 2})}), [](const PhysicsTree& tree) {
    const auto impact = [&](float from, float by) {
      const std::optional<Impact> found = tree.time_of_impact({{1, 0, from}, 0.5F}, {0, 0, by});
      return found ? std::pair(id_of(found->polygon), found->time) : std::pair(kNoPolygon, -1.0F);
    };
    CHECK(impact(1, -0.75F) == std::pair(1, 1.0F));
    CHECK(impact(2.25F, -2) == std::pair(2, 0.0F));  // It ends in floor 1, which is listed first.
    CHECK(impact(1, -0.5F).first == kNoPolygon);     // It comes to rest on the floor.
    CHECK(impact(1, -2).first == kNoPolygon);        // It jumps the floor.
    CHECK(impact(0.25F, 0.1F).first == kNoPolygon);  // It moves away.
    CHECK(impact(0.25F, 0).first == kNoPolygon);
  });
}

TEST_CASE("the time of impact looks as far as the move is long") {
  on_both(floors({{0, 0}}, {inner(kMeridian, kNone, 1), leaf({0})}), [](const PhysicsTree& tree) {
    CHECK(tree.time_of_impact(sunk_at(1.25F), kDown));
    CHECK_FALSE(tree.time_of_impact(sunk_at(1.5F), kDown));
  });
  // A bound counts from 0.5 + 1 + 1 + 0.1 away.
  on_both(floors({{0, 0}}, {inner(kMeridian, 1, kNone), leaf({0}, 0, {{0, 0, 0.25F}, 1})}),
          [](const PhysicsTree& tree) {
            CHECK(tree.time_of_impact(sunk_at(2.59F), kDown));
            CHECK_FALSE(tree.time_of_impact(sunk_at(2.61F), kDown));
          });
}

TEST_CASE("the deepest tree that is allowed can be traversed") {
  on_both(floors({{0, 0}}, zigzag(kMaxTreeDepth)), [](const PhysicsTree& tree) {
    CHECK(tree.find_touching(sunk_at(0), kDown).hit);
    CHECK(tree.find_walkable({sunk_at(0), 1}, kDown, kLevelGround).polygon);
    CHECK(tree.hits_walkable(sunk_at(0), kLevelGround, {}));
    CHECK(tree.hits_solid(sunk_at(0), true));
    CHECK(tree.find_solid_polygon(sunk_at(0), 0.5F, true, {}).polygon);
    CHECK(tree.static_overlap(sunk_at(0)));
    CHECK(tree.time_of_impact(sunk_at(0), kDown));
  });
}

TEST_CASE("a cell tree is its chain of positive children") {
  const Plane ceiling{kDown, 3};
  const Plane excludes_all{{}, -1};
  const world::Tree room{inner(kMeridian, 2, 1), inner(excludes_all, kNone, kNone), inner(ceiling, kNone, kNone)};
  on_both(room, [](const CellTree& tree) {
    const Rules rounded = flags(Rule::rounded_limits);
    CHECK(tree.point_in_cell_tree({-kEpsilon, 0, 0}, {}));
    CHECK_FALSE(tree.point_in_cell_tree({std::nextafter(-kEpsilon, -1.0F), 0, 0}, {}));
    CHECK_FALSE(tree.point_in_cell_tree({-kEpsilon, 0, 0}, rounded));
    CHECK(tree.point_in_cell_tree({0, 0, 3}, rounded));
    CHECK_FALSE(tree.point_in_cell_tree({1, 0, 4}, {}));

    const float reach = 0.5F + CellTree::kSphereMargin;
    CHECK(tree.sphere_in_cell_tree(sunk_at(-reach), {}) == Containment::outside);
    CHECK(tree.sphere_in_cell_tree(sunk_at(-reach), rounded) == Containment::partly_inside);
    CHECK(tree.sphere_in_cell_tree(sunk_at(0.5F), {}) == Containment::partly_inside);
    CHECK(tree.sphere_in_cell_tree(sunk_at(reach), {}) == Containment::wholly_inside);

    CHECK(tree.box_in_cell_tree({{-2, 0, 0}, {0, 1, 1}}));
    CHECK_FALSE(tree.box_in_cell_tree({{-2, 0, 0}, {-1, 1, 1}}));
  });
}

TEST_CASE("a cell tree that ends in a leaf holds no sphere wholly, and an empty one holds all") {
  on_both(world::Tree{inner(kMeridian, 1, kNone), leaf({})},
          [](const CellTree& tree) { CHECK(tree.sphere_in_cell_tree(sunk_at(9), {}) == Containment::partly_inside); });
  on_both(world::Tree{}, [](const CellTree& tree) {
    CHECK(tree.point_in_cell_tree({-9, 0, 0}, {}));
    CHECK(tree.sphere_in_cell_tree(sunk_at(-9), {}) == Containment::wholly_inside);
  });
}

}  // namespace
}  // namespace samestep::fixtures
