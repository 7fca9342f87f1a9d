/// Which cells hold an object, in worlds and scenes that the recorded cases do not cover.

#include <doctest/doctest.h>

#include "harness/candidates/built_in.hpp"
#include "harness/ops/bodies.hpp"
#include "world/open.hpp"

namespace samestep {
namespace {

constexpr ModelId kCrate{0x0100000B};
constexpr CellId kCottage{0xA9B40100};
constexpr Position kInField{CellId{0xA8B40001}, {12, 12, 100}};

TEST_CASE("a bounding sphere with a negative radius is wholly on the room's side of every portal") {
  world::World town = *world::town()->whole();
  for (world::Shape& shape : town.shapes) {
    if (shape.id != kCrate) continue;
    shape.tree.front().sphere.radius = -1000;
    for (Vec& vertex : shape.vertices) vertex = vertex * 40;  // So that its box crosses them all.
  }
  const OpenWorld world(world::source_of(std::move(town)));
  for (const char* storage : {"graph", "flat"}) {
    const auto engine = open_engine({storage}, world);
    Scene& scene = engine->scene();
    const ObjectSpec crate{.id = ObjectId{1},
                           .setup = kCrate,
                           .scale = 1,
                           .state = flags(ObjectFlag::has_physics_bsp),
                           .position = scene.room(kCottage).position};
    CHECK(scene.put_object(crate).cells == std::vector{kCottage});
  }
}

TEST_CASE("a body whose setup has no parts is registered in no cell") {
  constexpr ModelId kNothing{0x0200FFFF};
  world::World town = *world::town()->whole();
  town.setups.push_back({.id = kNothing});
  const auto engine = open_engine({"flat"}, OpenWorld(world::source_of(std::move(town))));
  Body body{&engine->scene().add_object({.id = ObjectId{1}, .setup = kNothing, .scale = 1})};
  CHECK(enter_world(*engine, body, kInField));
  CHECK(body.object->cells.empty());
}

TEST_CASE("a removed object leaves its cells, and the others keep their order") {
  const auto engine = open_engine({"flat"}, open_world("town"));
  Scene& scene = engine->scene();
  for (const std::uint32_t id : {1U, 2U, 3U}) {
    scene.put_object({.id = ObjectId{id}, .setup = kCrate, .scale = 1, .position = kInField});
  }
  scene.remove_object(ObjectId{1});
  CHECK(scene.find_object(ObjectId{1}) == nullptr);
  const auto left = scene.objects_in(kInField.cell);
  REQUIRE(left.size() == 2);
  CHECK(left[0].object == scene.find_object(ObjectId{2}));
  CHECK(left[1].object == scene.find_object(ObjectId{3}));
}

}  // namespace
}  // namespace samestep
