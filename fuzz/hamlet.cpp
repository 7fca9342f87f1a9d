#include "fuzz/hamlet.hpp"

#include "flat/package_format.hpp"
#include "fuzz/target.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/explain/cause.hpp"
#include "harness/generate/generator.hpp"
#include "harness/shrink/edits.hpp"
#include "world/meshes.hpp"

namespace samestep::fuzz {
namespace {

constexpr ModelId kShell{0x01000001};
constexpr ModelId kRamp{0x01000002};
constexpr ModelId kBare{0x01000003};
constexpr ModelId kHuman{0x02000001};
constexpr ModelId kPost{0x02000002};
constexpr ModelId kTwoRamps{0x02000003};
constexpr EnvironmentId kInterior{0x0D000001};

void add_models(world::World& hamlet) {
  const world::Mesh front{{{-2, -2, 0}, {-1, -2, 0}, {-1, -2, 3}, {-2, -2, 3}}};
  hamlet.shapes = {world::make_shape(kShell, front), world::make_shape(kRamp, world::ramp_mesh({{}, {2, 3, 1}})),
                   world::make_shape(kBare, world::Mesh{})};
  const Sphere around{{0, 0, 1}, 1};
  const std::vector<Sphere> body{{{0, 0, 0.48F}, 0.48F}, {{0, 0, 1.35F}, 0.48F}};
  hamlet.setups = {{kHuman, 0, {kBare}, {Frame{}}, {}, {}, body, 1.8F, 0.7F, 0.6F, 1.5F, around},
                   {kPost, 0, {kBare}, {Frame{}}, {}, {{{}, 0.3F, 2}}, {}, 2, 0.3F, 0, 0, around},
                   {kTwoRamps, 0, {kRamp, kRamp}, {Frame{}, Frame{{0, 3, 1}}}, {{1, 1, 1}, {1, 1, 0.5F}}}};
  hamlet.names.models = {{kHuman, "human"}, {kPost, "post"}, {kTwoRamps, "door"}};
}

void add_house(world::World& hamlet, LandblockRecord& landblock, Vec origin) {
  const std::array doorways{world::Doorway{world::Wall::south, 4, 3}, world::Doorway{world::Wall::north, 4, 3}};
  const world::CellStruct geometry = world::box_room(0, {{-2, -2, 0}, {2, 2, 3}}, doorways);
  hamlet.environments = {{kInterior, {geometry}}};
  CellRecord porch = world::make_room(CellId{0xA9B40100}, kInterior, geometry, {origin});
  CellRecord hall = world::make_room(CellId{0xA9B40101}, kInterior, geometry, {origin + Vec{0, 4, 0}});
  world::join_rooms(porch, 1, hall, 0);
  porch.flags = CellRecord::kSeenOutside;
  hall.flags = CellRecord::kSeenOutside | CellRecord::kHasStatics;
  hall.statics = {{kRamp, {origin + Vec{0, 1, 0}}}};
  landblock.buildings = {{kShell, {origin}, world::entrances_to(porch)}};
  landblock.cell_count = 2;
  hamlet.cells = {porch, hall};
}

/// None if it throws an `Error`.
std::optional<Reply> reply_of(std::string_view side, const OpenWorld& world, const Case& question) {
  std::optional<Reply> reply;
  succeeds([&] {
    const auto runner = built_in(side)->under(question.rules.value_or(Rules{}))->start(world);
    reply = ask(*runner, *question.op, question.input);
  });
  return reply;
}

}  // namespace

world::World make_hamlet() {
  world::World hamlet;
  for (std::size_t i = 0; i < hamlet.land_heights.size(); ++i) hamlet.land_heights[i] = static_cast<float>(2 * i);
  add_models(hamlet);
  LandblockRecord home{.id = LandblockId{0xA9B4}, .statics = {{kTwoRamps, {{191, 12, 0}}}}};
  home.heights[70] = 20;
  home.scenery = {{kPost, {CellId{0xA9B40001}, {15, 6, 0}}, 1.5F}};
  add_house(hamlet, home, {12, 12, 0});
  hamlet.landblocks = {home, {.id = LandblockId{0xAAB4}}};
  hamlet.sites = {{"doorstep", CellId{0xA9B40001}, {12, 8, 0.005F}, {12, 12, 0}, 4}};
  return hamlet;
}

const OpenWorld& hamlet() {
  static const OpenWorld world = open_in_memory(make_hamlet(), "the hamlet");
  return world;
}

std::vector<Case> questions_about(const OpenWorld& world, std::uint64_t seed, std::size_t count) {
  Generator generator(world, {});
  std::vector<Case> cases;
  Values inputs;
  for (const Op& op : all_ops()) {
    if (op.reads == Reads::nothing || !generator.can_make(op)) continue;
    generator.make_block(op, seed, 0, count, inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) cases.emplace_back(op, inputs[i]);
  }
  return cases;
}

std::vector<Case> questions_for(std::string_view input) {
  constexpr std::size_t kAsked = 12;
  static const std::vector<Case> all = questions_about(hamlet(), 1, 16);
  Rng rng{seed_from(input)};
  std::vector<Case> picked;
  while (picked.size() < kAsked) picked.push_back(rng.pick(all));
  return picked;
}

void expect_agreement(const OpenWorld& world, const std::vector<Case>& cases) {
  for (const Case& question : cases) {
    const std::optional<Reply> graph = reply_of("graph", world, question);
    const std::optional<Reply> flat = reply_of("flat", world, question);
    if (!graph && !flat) continue;
    if (graph && flat && verdict_on({}, *question.op, *graph, *flat) == Verdict::same) continue;
    JsonWriter out;
    CaseCodec(world).write(out, question);
    found(std::string(graph && flat ? "graph and flat differ on " : "only one of graph and flat fails on ") +
          out.take());
  }
}

std::uint64_t seed_from(std::string_view input) { return flat::checksum(std::as_bytes(std::span(input))); }

}  // namespace samestep::fuzz
