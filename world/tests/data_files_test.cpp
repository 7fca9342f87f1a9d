#include "world/dat/data_files.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "testing/support.hpp"
#include "world/dat/container.hpp"
#include "world/dat/records.hpp"
#include "world/open.hpp"
#include "world/rng.hpp"
#include "world/tests/worlds.hpp"
#include "world/tiled.hpp"
#include "world/validate.hpp"

namespace samestep::world::dat {
namespace {

namespace fs = std::filesystem;
using testing::fails_with;
using testing::ScratchFolder;

/// All that data files hold of a world, in their order.
std::string stored_text(const Source& source, const LandblockFilter& only = {}) {
  World world = read_whole(source, only);
  const auto sort = [](auto& list) {
    std::sort(list.begin(), list.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
  };
  sort(world.shapes);
  sort(world.setups);
  world.names = {};
  world.sites = {};
  world.provenance = {};
  return text_of(world);
}

std::string bytes_of(const fs::path& file) {
  const MappedFile mapped(file);
  return {reinterpret_cast<const char*>(mapped.bytes().data()), mapped.bytes().size()};
}

void check_all(const fs::path& folder) { validate_references(*open_data_files(folder)); }

TEST_CASE("the sample data files, from another writer, hold the town") {
  const auto folder = testing::external_data("vectors/dat");
  if (!folder) return;
  const auto source = open_data_files(*folder);
  CHECK((stored_text(*source) == stored_text(*town())));
  CHECK(source->info().provenance.game_geometry);
}

TEST_CASE("exported data files read back the same, and have the same bytes every time") {
  // The tiled world has enough records for three levels of directory.
  for (const auto& source : {town(), tiled(town(), {.landblocks = 100, .cells = 4000})}) {
    const ScratchFolder folder;
    static_cast<void>(write_data_files(*source, folder / "first"));
    const auto back = open_data_files(folder / "first");
    CHECK((stored_text(*back) == stored_text(*source)));
    CHECK(write_data_files(*back, folder / "second").empty());
    for (const char* name : {"client_portal.dat", "client_cell_1.dat"}) {
      CHECK((bytes_of(folder / "first" / name) == bytes_of(folder / "second" / name)));
    }
  }
}

TEST_CASE("a directory of any size finds all its records") {
  const ScratchFolder folder;
  for (const std::uint32_t count : {0U, 59U, 60U, 61U, 62U, 122U, 3842U, 3843U}) {
    ContainerWriter writer(folder / "file", FileKind::cell, "");
    for (std::uint32_t id = count; id > 0; --id) writer.add(2 * id, std::to_string(id));
    writer.finish();
    writer.commit();
    const Container file(folder / "file");
    std::uint32_t found = 0;
    for (std::uint32_t id = 1; id <= count; ++id) found += file.read(2 * id) == std::to_string(id) ? 1 : 0;
    CHECK(found == count);
    CHECK_FALSE(file.read(3).has_value());
    CHECK(file.ids([](auto, auto) { return true; }).size() == count + 1);  // With the file's version.
  }
}

TEST_CASE("an export keeps provenance, reports what it loses, and spares files that are not its own") {
  const ScratchFolder folder;
  World world = small_world();
  world.provenance.built_trees = true;
  world.landblocks[0].scenery = {{kSlab, {CellId{0xA9B40001}, {5, 5, 0}}, 2}};
  world.landblocks[0].resolved.emplace();
  CHECK(write_data_files(*source_of(world), folder.path()).size() == 2);
  const auto back = open_data_files(folder.path());
  CHECK(back->landblock(world.landblocks[0].id)->statics.at(1).frame.origin.x == 5);
  CHECK((back->info().provenance.built_trees && !back->info().provenance.game_geometry));

  const std::string before = bytes_of(folder / "client_portal.dat");
  world.shapes[0].sort_center.x = 1;
  world.landblocks[0].buildings[0].portals[0].visible.resize(65536);
  const auto write = [&] { static_cast<void>(write_data_files(*source_of(world), folder.path())); };
  CHECK(fails_with("is 65536, and data files hold at most 65535", write));
  CHECK((bytes_of(folder / "client_portal.dat") == before));
  folder.write("client_cell_1.dat", "someone's install");
  CHECK(fails_with("client_cell_1.dat: samestep did not write this file", write));
}

TEST_CASE("scenery is derived from the scene tables, which survive an export") {
  const ScratchFolder folder;
  const World world = small_world();
  const LandblockId id = world.landblocks[0].id;
  static_cast<void>(write_data_files(*source_of(world), folder.path()));
  // This is too wide for the landblock, so it is looked at and never placed.
  const SetupRecord wide{
      .id = ModelId{0x02000002}, .parts = {kSlab}, .part_frames = {Frame{}}, .sorting_sphere = {{}, 500}};
  ContainerWriter portal(folder / "client_portal.dat", FileKind::portal, "");
  portal.add(raw(kSlab), encode(world.shapes[0]));
  for (const SetupRecord& setup : {world.setups[0], wide}) portal.add(raw(setup.id), encode(setup));
  portal.add(raw(world.environments[0].id), encode(world.environments[0]));
  portal.add(0x12000001,
             encode_scene(0x12000001, {{.model = wide.id, .frequency = 1},
                                       {.model = kSlab, .base = {{1, 1, 0}}, .frequency = 1, .max_scale = 2}}));
  portal.add(kRegionId, encode_region({}, {.group_of = {{0}}, .groups = {{0x12000001}}}));
  portal.finish();
  portal.commit();

  const auto source = open_data_files(folder.path());
  const std::vector<SceneryPlacement> scenery = source->landblock(id)->scenery;
  CHECK(scenery.size() > 40);
  CHECK(std::all_of(scenery.begin(), scenery.end(), [](const auto& object) { return object.model == kSlab; }));
  CHECK(write_data_files(*source, folder / "copy", {id}).empty());
  CHECK(stored_text(*open_data_files(folder / "copy"), {id}) == stored_text(*source, {id}));
  CHECK(open_data_files(folder / "copy")->info().provenance.game_geometry);
}

TEST_CASE("damage is an error that names the file, the record and the cause") {
  const ScratchFolder folder;
  World world = small_world();
  world.cells[0].statics.resize(30, {kSlab});  // Five blocks, the first of the file.
  static_cast<void>(write_data_files(*source_of(world), folder.path()));
  const std::string sound = bytes_of(folder / "client_cell_1.dat");
  const std::uint32_t root = Container(folder / "client_cell_1.dat").header().root;
  const auto patch = [&](std::size_t offset, std::uint32_t value) {
    folder.write("client_cell_1.dat", std::string(sound).replace(offset, 4, ByteWriter().u32(value).bytes()));
  };
  const auto refused = [&](std::size_t offset, std::uint32_t value, std::string_view words) {
    patch(offset, value);
    return fails_with(words, [&] { check_all(folder.path()); });
  };
  constexpr std::size_t kCell = 0x400;
  CHECK(refused(0x140, 0, "client_cell_1.dat: is not a data file"));
  CHECK(refused(0x144, 4, "impossible block size 4"));
  CHECK(refused(0x14C, 1, "another kind of data file"));
  CHECK(refused(kCell, 0, "client_cell_1.dat: record 0xA9B40100: its chain of blocks ends after 252"));
  CHECK(refused(kCell + 256, kCell, "record 0xA9B40100: its chain of blocks loops"));
  CHECK(refused(kCell, 0x80000500, "runs into a free block"));
  CHECK(refused(kCell, 0x7FFFFF00, "block at 0x7FFFFF00 lies outside"));
  CHECK(refused(kCell + 4, 7, "cell 0xA9B40100: the record starts with another id"));
  CHECK(refused(kCell + 60, 0xFFFFFFFF, "a count of 4294967295 runs past the end"));
  CHECK(refused(kCell + 60, 29, "the record should end here"));
  CHECK(refused(root + 4, root, "cyclic"));
  CHECK(refused(root + 252, 62, "counts 62 entries"));
  CHECK(refused(root + 260, 1, "record 0xA9B40100: it is compressed"));
  CHECK(refused(root + 272, 0xFFFFFFFF, "more than the file holds"));
  patch(root + 4, 0xCDCDCDCD);  // No damage: it is how DatReaderWriter marks a leaf.
  CHECK_NOTHROW(check_all(folder.path()));
  for (const std::size_t size : {std::size_t{0}, std::size_t{100}, sound.size() - 1}) {
    folder.write("client_cell_1.dat", sound.substr(0, size));
    CHECK(fails_with("client_cell_1.dat: is cut off", [&] { check_all(folder.path()); }));
  }
}

TEST_CASE("spoiled records give a consistent record or an Error") {
  const std::string sound = encode(small_world().environments[0]);
  Rng rng{2};
  int refusals = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string bytes = sound;
    const std::size_t at = rng.below(bytes.size());
    bytes[at] = static_cast<char>(rng.next());
    try {
      ByteReader in(bytes);
      validate(decode_environment(in));
    } catch (const Error&) {
      ++refusals;
    }
  }
  CHECK((refusals > 0 && refusals < 2000));
}

TEST_CASE("counts in one, two and four bytes, and long strings") {
  CHECK(ByteReader("\xC1\x02\x04\x03").packed() == 0x01020304);
  for (const std::size_t count : {0U, 0x7FU, 0x80U, 0x3FFFU, 0x4000U, 0x01020304U}) {
    CHECK(ByteReader(ByteWriter().packed(count).bytes()).packed() == count);
  }
  const std::string bytes = ByteWriter().put(std::uint16_t{0xFFFF}).u32(70000).zeros(70000).align().u32(9).bytes();
  ByteReader in(bytes);
  in.skip_string();
  CHECK(in.u32() == 9);
}

TEST_CASE("a setup with rare hooks, and without a resting pose") {
  const auto setup_with = [](std::uint32_t pose, std::uint32_t last_hook) {
    ByteWriter out;
    out.put(kPost, 0, 1, kSlab, 0, 0).put(1, pose, Frame{{1, 2, 3}}).u32(3);
    out.put(26, 0).zeros(40);
    out.put(5, 0, std::uint8_t{1}, std::uint16_t{0x8001}, std::uint16_t{2}).align();
    out.put(last_hook, 0).put(0, 0, 1.5F).zeros(12 + 32 + 4 + 20);
    ByteReader in(out.bytes());
    SetupRecord setup = decode_setup(in);
    in.expect_end();
    return setup;
  };
  CHECK(setup_with(kDefaultPose, 0).part_frames.at(0).origin.z == 3);
  CHECK(setup_with(7, 0).part_frames.at(0).origin.z == 0);
  CHECK(setup_with(7, 0).height == 1.5F);
  CHECK(fails_with("unknown type 27", [&] { setup_with(7, 27); }));
}

TEST_CASE("a restricted cell, and vertex ids that are not indices") {
  const std::string cell = ByteWriter().put(0xA9B40100U, 8, 0xA9B40100U, 0, 0x00020001, Frame{}, 0x7A9B4000).bytes();
  ByteReader cell_in(cell);
  CHECK(decode_cell(cell_in).cell_struct == 2);
  CHECK_NOTHROW(cell_in.expect_end());

  ByteWriter shape;
  shape.put(kSlab, 1, std::uint8_t{0}, 1, 3).put(9, Vec{}, Vec{}).put(5, Vec{}, Vec{}).put(7, Vec{}, Vec{});
  shape.put(std::uint8_t{1}, 0x0C030000, 0, 0, std::array<std::uint16_t, 3>{5, 7, 9});
  shape.put(tag("LEAF"), 0, 0, Sphere{}, 0, Vec{});
  ByteReader shape_in(shape.bytes());
  CHECK((decode_shape(shape_in).polygons.at(0).vertices == std::vector<std::uint16_t>{1, 2, 0}));
}

}  // namespace
}  // namespace samestep::world::dat
