#include "world/world_file.hpp"

#include <doctest/doctest.h>

#include "testing/support.hpp"
#include "world/open.hpp"
#include "world/static_name.hpp"
#include "world/tests/worlds.hpp"

namespace samestep::world {
namespace {

using testing::fails_with;

World parsed(const std::string& text) { return read_world(JsonDocument(text, "w.json").root()); }

std::string text_with(std::string_view old, std::string_view replacement) {
  std::string text = text_of(small_world());
  REQUIRE(text.find(old) != std::string::npos);
  return text.replace(text.find(old), old.size(), replacement);
}

/// Compares two documents value by value, whatever their spacing and order of keys.
bool same_json(Json a, Json b) {
  if (a.kind() != b.kind()) return false;
  if (a.kind() == JsonKind::number) return bits_of(a.f32()) == bits_of(b.f32());
  if (a.kind() == JsonKind::string) return a.string() == b.string();
  if (a.is_null()) return true;
  const bool is_array = a.kind() == JsonKind::array;
  const std::vector<Json> left = is_array ? a.items() : a.members();
  const std::vector<Json> right = is_array ? b.items() : b.members();
  bool same = left.size() == right.size();
  for (std::size_t i = 0; same && i < left.size(); ++i)
    same = same_json(left[i], is_array ? right[i] : b[left[i].key()]);
  return same;
}

TEST_CASE("the built-in town writes back as the fixture that it came from") {
  const testing::ScratchFolder folder;
  write_world_file(folder / "town.json", *town()->whole());
  CHECK(same_json(JsonDocument::read(folder / "town.json").root(),
                  JsonDocument::read(testing::project_file("fixtures/town.json")).root()));
}

TEST_CASE("odd floats, scenery, resolved statics and provenance survive a world file") {
  World world = small_world();
  const std::array<std::uint32_t, 6> odd{0x7FC00001, 0xFF800000, 0x80000000, 0x00000001, 0x15AE43FD, 0x7F7FFFFF};
  for (std::size_t i = 0; i < odd.size(); ++i) world.land_heights[i] = float_from_bits(odd[i]);
  const Position place{CellId{0xA9B40001}, {1, 2, 3}};
  const StaticName name{CellId{0xA9B40100}, 7};
  world.landblocks[0].scenery = {{kSlab, place, 1.5F}};
  world.landblocks[0].resolved = {{{name, kSlab, place, 2, {place.cell}}}};
  world.provenance = {.game_geometry = true};

  const World back = parsed(text_of(world));
  for (std::size_t i = 0; i < odd.size(); ++i) CHECK(bits_of(back.land_heights[i]) == odd[i]);
  CHECK(back.landblocks[0].scenery.at(0).scale == 1.5F);
  CHECK((back.landblocks[0].resolved.value().at(0).name == name));
  CHECK(back.provenance.game_geometry);
  CHECK_FALSE(back.provenance.built_trees);
  CHECK(text_of(back) == text_of(world));

  world.landblocks[0].resolved.emplace();
  CHECK(parsed(text_of(world)).landblocks[0].resolved.has_value());
}

TEST_CASE("a tree of the greatest depth survives a world file") {
  World world = small_world();
  world.shapes[0].tree = chain(kMaxTreeDepth);
  CHECK(source_of(parsed(text_of(world)))->shape(kSlab)->tree.size() == kMaxTreeDepth);
}

TEST_CASE("a faulty world file is refused with the place and the cause") {
  const auto refused = [](std::string_view old, std::string_view replacement, std::string_view words) {
    return fails_with(words, [&] { static_cast<void>(parsed(text_with(old, replacement))); });
  };
  CHECK(refused("sort_center", "sort_centre", R"(shapes[0]: unknown key "sort_centre"; did you mean "sort_center"?)"));
  CHECK(refused(R"("version":1)", R"("version":2,"new":0)", "w.json: it is samestep-world version 2"));
  CHECK(refused("samestep-world", "other", R"(its format is "other")"));
  CHECK(refused(R"("land_heights":[0.0,)", R"("land_heights":[)", "land_heights: expected 256 numbers, found 255"));
  CHECK(refused(R"("land_heights":[0.0,)", R"("land_heights":["12",)", "land_heights[0]: expected a number"));
  CHECK(refused(R"("heights":[0,)", R"("heights":[256,)", "heights[0]: expected an integer from 0 to 255, found 256"));
  CHECK(refused(R"("id":"0xA9B4")", R"("id":"0xA9B4FFFF")", "landblocks[0].id: expected a string of hex digits"));
  CHECK(refused(R"("sides":0,)", "", R"(shapes[0].polygons[0]: "sides" is missing)"));
}

TEST_CASE("names of statics") {
  for (const char* text : {"0xA9B4/3", "0xA9B40100/0", "0x0100/1", "0x00000100/4294967295"}) {
    CHECK(to_string(parse_static_name(text).value()) == text);
  }
  CHECK((parse_static_name("a9b4/3") == StaticName{CellId{0xA9B4FFFF}, 3}));
  for (const char* text : {"", "0xA9B4", "0xA9B4/", "/3", "0xA9B4/-1", "0xA9B4/3x", "0xA9B40001/0"}) {
    CHECK_FALSE(parse_static_name(text).has_value());
  }
}

}  // namespace
}  // namespace samestep::world
