/// Opens a package of the built-in town, and walks a player at a cottage's door: first shut, then open.
///
///     samestep bake town -o town.pack
///     walk_through_door town.pack
#include <cstdio>

#include "core/bodies/body.hpp"
#include "flat/package.hpp"
#include "flat/storage.hpp"
#include "platform/error.hpp"

namespace {

using namespace samestep;

constexpr ModelId kPlayerSetup{0x02000001};
constexpr ModelId kDoorSetup{0x02000009};
constexpr CellId kStreet{0xA9B40021};
constexpr Vec kNorthward{0, 2, 0};  // In metres per second. A body that has not turned faces north.
constexpr int kTicksPerSecond = 25;

void walk(Engine& engine, Body& body, int seconds) {
  body.walk_velocity = kNorthward;
  for (int tick = 0; tick < seconds * kTicksPerSecond; ++tick) {
    activate(body);
    update_object(engine, body, body.now + (1.0 / kTicksPerSecond));
  }
}

void report(const char* when, const Body& body) {
  const auto& [cell, origin, orientation] = body.object->position;
  std::printf("%s: cell %s at %.2f %.2f %.2f\n", when, to_hex(cell).c_str(), origin.x, origin.y, origin.z);
}

void run(const char* file) {
  const Rules rules;  // None: ACE's physics.
  const auto storage = flat::open_storage(std::make_shared<flat::Package>(file));
  Engine engine(open_atlas(storage, rules), rules);

  DynamicObject& door = engine.scene().put_object({.id = ObjectId{0x70000001},
                                                   .setup = kDoorSetup,
                                                   .scale = 1,
                                                   .state = flags(ObjectFlag::has_physics_bsp),
                                                   .position = {kStreet, {105.14F, 6.2F, 94}}});
  Body player{.object = &engine.scene().add_object({.id = ObjectId{0x50000001},
                                                    .kind = ObjectKind::player,
                                                    .setup = kPlayerSetup,
                                                    .scale = 1,
                                                    .state = kDefaultObjectState})};
  if (!enter_world(engine, player, {kStreet, {105.34F, 3.66F, 94.005F}})) throw Error("there is no room to stand");

  walk(engine, player, 2);
  report("door shut", player);

  door.state.set(ObjectFlag::ethereal);
  face(player, 5);  // As in the game, one who has walked squarely into a wall stays put until turning.
  walk(engine, player, 2);
  report("door open", player);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: walk_through_door PACKAGE\n", stderr);
    return 2;
  }
  try {
    run(argv[1]);
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
