/// A game may change an object after it has placed it. `flat` must not pass over it by what it was.
#include <doctest/doctest.h>

#include <functional>

#include "core/bodies/body.hpp"
#include "harness/tests/town.hpp"

namespace samestep {
namespace {

/// Where a player stops who walks north at an object that `change` has had its way with.
float walk_at_changed(std::shared_ptr<const Atlas> atlas, const ObjectSpec& spec,
                      const std::function<void(Scene&, DynamicObject&)>& change) {
  Engine engine(std::move(atlas), {});
  change(engine.scene(), engine.scene().put_object(spec));
  Body player{&engine.scene().add_object(
      {ObjectId{0x50000001}, ObjectKind::player, ModelId{0x02000001}, 1, kDefaultObjectState})};
  REQUIRE(enter_world(engine, player, {testing::kStreet, {105.8F, 3.66F, 94.005F}}));
  player.walk_velocity = {0, 2, 0};
  for (int tick = 0; tick < 50; ++tick) {
    activate(player);
    update_object(engine, player, player.now + 0.04);
  }
  return player.object->position.origin.y;
}

void check_that_change_shows(const ObjectSpec& spec, const std::function<void(Scene&, DynamicObject&)>& change) {
  const float expected = walk_at_changed(testing::town().graph(), spec, change);
  CHECK(walk_at_changed(testing::town().flat(), spec, change) == expected);
  CHECK(walk_at_changed(testing::town().graph(), spec, [](Scene&, DynamicObject&) {}) != expected);
}

TEST_CASE("a door that starts to collide by its tree is met there") {
  const ObjectSpec door{
      .id = ObjectId{1}, .setup = ModelId{0x02000009}, .scale = 1, .position = {testing::kStreet, {105.14F, 6.2F, 94}}};
  check_that_change_shows(
      door, [](Scene& /*scene*/, DynamicObject& object) { object.state.set(ObjectFlag::has_physics_bsp); });
}

TEST_CASE("a barrel that is moved by hand is met in its new place") {
  const ObjectSpec barrel{
      .id = ObjectId{1}, .setup = ModelId{0x0200000B}, .scale = 1, .position = {testing::kStreet, {110, 3, 94}}};
  check_that_change_shows(barrel, [](Scene& scene, DynamicObject& object) {
    object.position.origin = {105.7F, 5.2F, 94};
    scene.update_cells(object);
  });
}

}  // namespace
}  // namespace samestep
