#include "harness/generate/generator.hpp"
#include "harness/tests/town.hpp"

#include <doctest/doctest.h>

#include <set>

#include "harness/candidates/built_in.hpp"
#include "harness/generate/numbers.hpp"
#include "harness/generate/probe.hpp"
#include "harness/generate/rarities.hpp"
#include "harness/ops/bodies.hpp"
#include "harness/ops/trees.hpp"
#include "harness/schema/diff.hpp"
#include "platform/allocations.hpp"
#include "testing/support.hpp"
#include "world/dat/data_files.hpp"
#include "world/meshes.hpp"

namespace samestep {
namespace {

constexpr std::size_t kWholeBlock = 1U << 20U;

using testing::town;

Values block_of(Generator& generator, const Op& op, std::uint64_t block, std::size_t count = kWholeBlock) {
  Values inputs;
  generator.make_block(op, 1, block, count, inputs);
  return inputs;
}

/// Whether `whole` begins with the cases of `part`, to the bit.
bool begins_with(const Values& whole, const Values& part) {
  for (std::size_t i = 0; i < part.size(); ++i) {
    if (!same_bits(whole.type(), whole[i], part[i])) return false;
  }
  return true;
}

/// The outcomes of some blocks, none of whose cases may be refused.
std::set<std::string_view> outcomes_of(const OpenWorld& world, Generator& generator, const Op& op, std::size_t blocks) {
  const auto runner = built_in("graph")->start(world);
  std::set<std::string_view> outcomes;
  Answers answers;
  for (std::size_t block = 0; block < blocks; ++block) {
    const Values inputs = block_of(generator, op, block);
    runner->run(op, inputs, answers);
    REQUIRE(answers.lapses.empty());
    for (std::size_t i = 0; i < inputs.size(); ++i) outcomes.insert(op.outcome(inputs[i], answers.outputs[i]));
  }
  return outcomes;
}

template <class In>
const In& as(const void* in) {
  return *static_cast<const In*>(in);
}

TEST_CASE("a block does not depend on what was made before it, and a prefix is a prefix") {
  Generator used(town(), {});
  Values reused;
  for (const Op& op : all_ops()) {
    CAPTURE(op.name);
    Generator fresh(town(), {});
    const Values expected = block_of(fresh, op, 3, 48);
    REQUIRE(expected.size() == std::min<std::size_t>(48, share_of(op).block_size));

    used.make_block(op, 9, 5, 48, reused);
    if (op.layer != Layer::cells && op.layer != Layer::terrain) CHECK_FALSE(begins_with(expected, reused));
    for (const std::size_t count : {48U, 1U, 7U, 12U, 13U}) {
      used.make_block(op, 1, 3, count, reused);
      CHECK(begins_with(expected, reused));
    }
  }
}

TEST_CASE("data files give the same cases as the world that they hold") {
  const testing::ScratchFolder folder;
  static_cast<void>(world::write_data_files(town().source(), folder.path()));
  Generator from_memory(town(), {});
  Generator from_files(open_world(folder.path().string()), {});
  for (const Op* op : select_ops("terrain,trees,cells,transitions,placements,trajectories")) {
    CAPTURE(op->name);
    for (std::uint64_t block = 0; block < 3; ++block) {
      CHECK(begins_with(block_of(from_memory, *op, block, 64), block_of(from_files, *op, block, 64)));
    }
  }
}

TEST_CASE("the town's cases reach every outcome") {
  Generator generator(town(), {});
  const auto count_of = [&](std::string_view name, std::size_t blocks) {
    return outcomes_of(town(), generator, op_named(name), blocks).size();
  };
  for (const Op* op : select_ops("polygons,obstacles,trees")) {
    CAPTURE(op->name);
    const auto outcomes = outcomes_of(town(), generator, *op, 2);
    CHECK((outcomes.size() > 1 || outcomes.contains("")));
  }
  CHECK(count_of("sphere_in_cell_tree", 16) == 3);
  CHECK(count_of("find_touching", 1) == 3);
  CHECK(count_of("collide_with_sphere", 2) == 4);
  CHECK(count_of("collide_with_cylinder", 2) == 4);
  CHECK(count_of("collide_with_terrain", 2) == 3);
  CHECK(count_of("transition", 128) == 4 * 3);  // Each mover fails, hits and goes free.
}

TEST_CASE("the dispatcher is sent down every path, also from the middle of a move") {
  Generator generator(town(), {});
  std::set<int> paths;
  std::set<InsertType> insert_types;
  std::size_t live = 0;
  for (std::uint64_t block = 0; block < 8; ++block) {  // Each has one landblock, and some have no tree to meet.
    const Values inputs = block_of(generator, op_named("find_collisions"), block);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const auto& in = as<FindCollisionsIn>(inputs[i]);
      paths.insert(dispatcher_path(in.mover, in.path));
      insert_types.insert(in.path.insert_type);
      live += in.path.check_cell ? 1 : 0;
    }
  }
  CHECK(paths.size() == 6);
  CHECK(insert_types.size() == 3);
  CHECK(live > 8);
}

TEST_CASE("many moves start from what earlier ones left") {
  Generator generator(town(), {});
  std::size_t grounded = 0;
  std::size_t sliding = 0;
  std::size_t wedged = 0;
  std::size_t moves = 0;
  for (std::uint64_t block = 0; block < 8; ++block) {
    const Values inputs = block_of(generator, op_named("transition"), block);
    for (std::size_t i = 0; i < inputs.size(); ++i, ++moves) {
      const Contact& contact = as<TransitionIn>(inputs[i]).contact;
      grounded += contact.contact_plane_valid ? 1 : 0;
      sliding += contact.sliding_normal_valid ? 1 : 0;
      wedged += contact.frames_stationary_fall > 0 ? 1 : 0;
    }
  }
  CHECK(grounded > moves / 4);
  CHECK(sliding > moves / 10);
  CHECK(wedged > moves / 50);
}

TEST_CASE("a move with leftovers is followed by variations in which they reach further") {
  Generator generator(town(), {});
  Engine engine(town().graph(), {});
  const Op& op = op_named("transition");
  generate::Probe probe;
  probe.start(op, engine);
  std::size_t rises = 0;
  for (std::uint64_t block = 0; block < 200 && rises < 3; ++block) {
    const Values inputs = block_of(generator, op, block);
    int before = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      REQUIRE(probe.run(inputs[i]));
      const int reach = probe.leftovers().reach();
      rises += before > 0 && reach > before ? 1 : 0;
      before = reach;
    }
  }
  CHECK(rises >= 3);
}

TEST_CASE("every rarity begins some block on the town, unless landblocks are given") {
  Generator everywhere(town(), {});
  Generator confined(town(), {LandblockId{0xA9B4}});
  std::size_t count = 0;
  for (const Op& op : all_ops()) {
    for (const Value& rarity : generate::rarities_of(op)) {
      const auto is_offered = [&](Generator& generator) {
        std::uint64_t block = 0;
        while (block < 200 && !same_bits(*op.input, block_of(generator, op, block, 1)[0], rarity.get())) ++block;
        return block < 200;
      };
      ++count;
      CAPTURE(count);
      CHECK(is_offered(everywhere));
      CHECK_FALSE(is_offered(confined));
    }
  }
  CHECK(count > 0);
}

TEST_CASE("bisection gives pairs that differ in one last bit and in their outcome") {
  Generator generator(town(), {});
  const Op& op = op_named("hits_solid");
  const Values inputs = block_of(generator, op, 0);
  Answers answers;
  built_in("graph")->start(town())->run(op, inputs, answers);
  std::size_t pairs = 0;
  for (std::size_t i = 1; i < inputs.size(); ++i) {
    const auto changes = differences(*op.input, inputs[i - 1], inputs[i]);
    if (changes.size() != 1 || changes[0].ulps != 1) continue;
    CHECK(op.outcome(inputs[i], answers.outputs[i]) != op.outcome(inputs[i - 1], answers.outputs[i - 1]));
    ++pairs;
  }
  CHECK(pairs >= 5);
}

TEST_CASE("a block that was made before is made again without the heap") {
  if (!AllocationMeter::works()) return;
  Generator generator(town(), {});
  for (const Op* op : select_ops("hits_solid,find_walkable,sphere_in_cell_tree,polygon_hits_sphere")) {
    CAPTURE(op->name);
    Values inputs = block_of(generator, *op, 0);
    const AllocationMeter meter;
    generator.make_block(*op, 1, 0, kWholeBlock, inputs);
    CHECK(meter.allocations() == 0);
  }
}

TEST_CASE("random worlds get cases for every op, and none is refused") {
  for (const char* name : {"random:1", "random:2"}) {
    const OpenWorld world = open_world(name);
    Generator generator(world, {});
    for (const Op& op : all_ops()) {
      if (op.reads == Reads::nothing) continue;
      CAPTURE(op.name);
      REQUIRE(generator.can_make(op));
      CHECK_FALSE(outcomes_of(world, generator, op, 1).empty());
    }
  }
}

TEST_CASE("an empty world serves only the ops that need none") {
  Generator generator(OpenWorld(world::source_of({})), {});
  for (const Op& op : all_ops()) {
    CAPTURE(op.name);
    CHECK(generator.can_make(op) == (op.reads == Reads::nothing));
    if (generator.can_make(op)) CHECK(block_of(generator, op, 0, 4).size() == 4);
  }
  CHECK(testing::fails_with("nothing that transition", [&] { block_of(generator, op_named("transition"), 0); }));
}

TEST_CASE("a shape that stands nowhere is aimed at, and bare land is walked on") {
  world::World shapes;
  shapes.shapes.push_back(world::make_shape(ModelId{0x01000001}, world::box_mesh({{}, {1, 2, 3}})));
  const OpenWorld loose(world::source_of(shapes));
  Generator at_shape(loose, {});
  CHECK(outcomes_of(loose, at_shape, op_named("find_touching"), 1).size() == 3);
  CHECK_FALSE(at_shape.can_make(op_named("point_in_cell_tree")));
  CHECK_FALSE(at_shape.can_make(op_named("transition")));

  world::World land;
  land.landblocks.push_back({.id = LandblockId{0x1234}});
  const OpenWorld bare(world::source_of(land));
  Generator on_land(bare, {});
  CHECK(outcomes_of(bare, on_land, op_named("transition"), 2).size() >= 6);
  CHECK_FALSE(on_land.can_make(op_named("find_touching")));
  CHECK_FALSE(on_land.can_make(op_named("trajectory")));
}

TEST_CASE("given landblocks, only their geometry is used") {
  constexpr LandblockId kDungeon{0x8A02};
  Generator generator(town(), {kDungeon});
  for (std::uint64_t block = 0; block < 4; ++block) {
    const Values moves = block_of(generator, op_named("transition"), block, 32);
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const LandblockId start = landblock_of(as<TransitionIn>(moves[i]).begin_pos.cell);
      CHECK((start == kDungeon || !town().source().landblock(start)));  // A few start in one that is missing.
    }
    const Values points = block_of(generator, op_named("point_in_cell_tree"), block, 32);
    for (std::size_t i = 0; i < points.size(); ++i)
      CHECK(landblock_of(as<CellTreePointIn>(points[i]).cell) == kDungeon);
  }
  CHECK_FALSE(generator.can_make(op_named("building_cell")));
  CHECK(testing::fails_with("no landblock 0x1234", [] { Generator(town(), {LandblockId{0x1234}}); }));
}

TEST_CASE("floats are ranked in order, through zero") {
  using generate::float_of_rank;
  using generate::rank_of;
  CHECK(float_of_rank(rank_of(1) + 1) == 1 + 0x1p-23F);
  CHECK(float_of_rank(rank_of(-1) + 1) == -1 + 0x1p-24F);
  CHECK(float_of_rank(rank_of(-0.0F) - 1) == -0x1p-149F);
}

}  // namespace
}  // namespace samestep
