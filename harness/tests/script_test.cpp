#include <doctest/doctest.h>

#include "core/math/angles.hpp"
#include "harness/schema/diff.hpp"
#include "harness/tests/walks.hpp"

using namespace samestep;
using namespace samestep::walks;

namespace {

constexpr std::string_view kPlain =
    "set run_skill 100\nstart door-centre right 0.5\nhold forward turn_left for 0.25s\n";

bool reads_as_plain(std::string_view script) {
  const WalkIn plain = compile(kPlain);
  const WalkIn other = compile(script);
  return same_bits(*op_named("walk").input, &plain, &other);
}

bool fails_to_compile(std::string_view words, std::string_view script) {
  return testing::fails_with(words, [&] { (void)compile(script); });
}

}  // namespace

TEST_CASE("a script becomes a case of walk") {
  const WalkIn walk = compile(
      "mover mover-small scale 2 creature\nset ground sampled\nset ledge_drop 0.5\nset bounded_portals off\n"
      "start 0xA9B40039 190 10 94 facing east ahead 3 left 1 up 50cm\nobject door as gate at start ahead 2\n"
      "frame 0.1\njump 0.5\nhold back run 0.25\nturn left 30\nopen gate\nforce to start\n");
  CHECK(walk.mover.setup == ModelId{0x02000002});
  CHECK(walk.mover.scale == 2);
  CHECK(walk.mover.kind == ObjectKind::creature);
  CHECK(walk.mover.position.cell == CellId{0xAAB40001});
  CHECK(length(walk.mover.position.origin - Vec{1, 11, 94.5F}) < 0.001F);
  CHECK(get_heading(walk.mover.position.orientation) == doctest::Approx(90));
  CHECK(walk.settings.ledge_drop == 0.5F);
  CHECK(!walk.settings.bounded_portals);
  CHECK(walk.ground.size() == 6);
  REQUIRE(walk.objects.size() == 1);
  CHECK(walk.objects[0].state.bits == 0x10008);

  REQUIRE(walk.ticks.size() == 6);
  CHECK(walk.ticks[0].jump == 0.5F);
  CHECK(!walk.ticks[1].jump);
  CHECK(walk.ticks[1].dt == 0.1);
  CHECK(walk.ticks[2].dt == doctest::Approx(0.05));
  CHECK((walk.ticks[2].keys.back && walk.ticks[2].keys.run && !walk.ticks[2].keys.forward));
  CHECK(walk.ticks[3].turn == -30);
  CHECK(walk.ticks[4].open == walk.objects[0].id);
  CHECK(walk.ticks[5].force.has_value());
}

TEST_CASE("a script may be typed and saved in many ways") {
  CHECK(
      reads_as_plain("\xEF\xBB\xBF# A door\r\nVERSION 1\r\n\r\nSet Run-Skill = 100\r\n\tSTART at Door_Centre RIGHT 50 "
                     "cm # off\r\nHold Forward, Turn-Left 250MS"));
  CHECK(reads_as_plain("# Old Macs\rset run_skill 1e2\rstart door-centre right +.5m\rhold forward turn_left 1/4\r"));
  CHECK(
      reads_as_plain("frame 20fps\nset run_skill\xC2\xA0"
                     "100\nstart door-centre left \xE2\x88\x92"
                     "0.5\nhold forward turn_left 0.25 s"));
  std::string utf16 = "\xFF\xFE";
  for (const char letter : kPlain) utf16 += {letter, '\0'};
  CHECK(reads_as_plain(utf16));
  CHECK(compile("start a9b40021 105.3, 1.5, 94").mover.position.origin.y == 1.5F);
}

TEST_CASE("a bad script is refused with its line and the nearest word") {
  CHECK(fails_to_compile("script.txt:3: unknown command \"hodl\"; did you mean \"hold\"?",
                         "start ledge\n\nhodl forward 1"));
  CHECK(fails_to_compile("script.txt:1: unknown site \"door-center\"; did you mean \"door-centre\"?",
                         "start door-center"));
  CHECK(fails_to_compile("did you mean \"forward\"?", "start ledge\nhold foward 1"));
  CHECK(fails_to_compile("did you mean \"run_skill\"?", "set run_skil 1"));
  CHECK(fails_to_compile("did you mean \"door\"?", "object dooor at ledge"));
  CHECK(fails_to_compile("expected one of swept, sampled", "set ground level"));
  CHECK(fails_to_compile("version 2", "version 2"));
  CHECK(fails_to_compile("no \"start\" line", "# nothing"));
  CHECK(fails_to_compile("needs a \"start\" line", "wait 1"));
  CHECK(fails_to_compile("before the first action", "start ledge\nwait 1\nset run_skill 1"));
  CHECK(fails_to_compile("the line ends", "start ledge\nhold forward"));
  CHECK(fails_to_compile("the end of the line", "start ledge\nwait 1 minute"));
  CHECK(fails_to_compile("decimals with a point", "start ledge\nwait 1,5"));
  CHECK(fails_to_compile("found \"nan\"", "start ledge right nan"));
  CHECK(fails_to_compile("found \"2s\"", "start ledge right 2s"));
  CHECK(fails_to_compile("negative", "start ledge\nwait -1"));
  CHECK(fails_to_compile("some time", "frame 0"));
  CHECK(fails_to_compile("too large", "frame 0fps"));
  CHECK(fails_to_compile("at most 100000 ticks", "frame 1e-12\nstart ledge\nwait 1000000"));
  CHECK(fails_to_compile("whole number", "set run_skill 1.5"));
  CHECK(fails_to_compile("no spheres", "mover bench"));
  CHECK(fails_to_compile("0x12340001", "start 0x12340001 1 1 1"));
  CHECK(fails_to_compile("in no cell", "start dungeon-entry up 500"));
  CHECK(fails_to_compile("after it", "start ledge\njump"));
  CHECK(fails_to_compile("several objects", "start ledge\nobject door at start\nobject door at start\nopen door"));
  CHECK(testing::fails_with("the setting \"grund=x\"", [] { (void)compile(kPlain, {.settings = {"grund=x"}}); }));
}

TEST_CASE("a world without setups borrows the town's human") {
  CHECK(!with_borrowed_human(town()));
  world::World bare{.landblocks = {{.id = LandblockId{0xA9B4}}}};
  const OpenWorld without(world::source_of(std::move(bare)));
  const testing::ScratchFolder folder;
  const auto script = folder.write("script.txt", "start A9B40001 5 5 0.005\nhold forward 1s");
  CHECK(testing::fails_with("\"mover\" line", [&] { (void)read_script(script, without); }));

  const OpenWorld with = with_borrowed_human(without).value_or(without);
  const WalkIn walk = read_script(script, with);
  Engine engine(with.graph(), {});
  WalkOut out;
  op_named("walk").run(engine, &walk, &out);
  CHECK(out.ticks.back().origin.y == doctest::Approx(8.12));
}

TEST_CASE("the example scripts do what they say") {
  std::size_t examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(testing::project_file("examples/scripts"))) {
    CHECK(play(read_script(entry.path(), town())).back().stance == Stance::ground);
    ++examples;
  }
  CHECK(examples >= 5);

  WalkIn door = example("door");
  CHECK(play(door).back().cell == CellId{0xA9B40100});
  for (WalkTick& tick : door.ticks) tick.open.reset();
  CHECK(!is_indoor(play(door).back().cell));

  CHECK(play(example("ledge")).back().origin.z < 96);
  CHECK(play(example("teleport")).back().cell == CellId{0x8A020100});
  CHECK(play(example("hillside"), flags(Rule::steep_terrain_glides)).back().origin.x >
        play(example("hillside")).back().origin.x + 2);
}
