/// An input is the two data files, one after the other. Or else it is one byte that picks a decoder, and a bare record,
/// whose length can then change without breaking the container around it.

#include "world/dat/data_files.hpp"

#include "fuzz/hamlet.hpp"
#include "fuzz/mutators.hpp"
#include "fuzz/target.hpp"
#include "world/dat/install.hpp"
#include "world/dat/records.hpp"
#include "world/validate.hpp"

namespace samestep::fuzz {
namespace {

namespace dat = world::dat;

constexpr std::uint32_t kSceneId = 0x12000001;

void decode_record(char kind, std::string_view record) {
  dat::ByteReader in(record);
  switch (kind) {
    case 's': return world::validate(dat::decode_shape(in));
    case 'u': return world::validate(dat::decode_setup(in));
    case 'e': return world::validate(dat::decode_environment(in));
    case 'c': return world::validate(dat::decode_cell(in));
    case 'l': return world::validate(dat::decode_contents(in, {}));
    case 't': return world::validate(dat::decode_terrain(in).landblock);
    case 'n': return static_cast<void>(dat::decode_scene(in));
    default: return static_cast<void>(dat::decode_region(in));
  }
}

void run_data_files(std::string_view input) {
  if (input.empty()) return;
  const std::size_t second = input.find(dat::export_mark({}), 1);
  if (second == std::string_view::npos) return decode_record(input.front(), input.substr(1));
  scratch_file(dat::file_name(dat::FileKind::portal), input.substr(0, second));
  scratch_file(dat::file_name(dat::FileKind::cell), input.substr(second));
  const OpenWorld world(world::open_data_files(scratch_folder()));
  // A sweep reads records on demand, without this check.
  succeeds([&] { world::validate_references(world.source()); });
  expect_agreement(world, questions_for(input));
}

/// The exporter writes scene tables only for a world that has some, so this adds to its records by itself.
std::string portal_file(const world::World& world, const SceneTables& tables) {
  const std::filesystem::path path = scratch_folder() / "portal";
  dat::ContainerWriter file(path, dat::FileKind::portal, dat::export_mark({}));
  for (const world::Shape& shape : world.shapes) file.add(raw(shape.id), dat::encode(shape));
  for (const SetupRecord& setup : world.setups) file.add(raw(setup.id), dat::encode(setup));
  for (const world::Environment& each : world.environments) file.add(raw(each.id), dat::encode(each));
  file.add(kSceneId, dat::encode_scene(kSceneId, tables.scenes.at(kSceneId)));
  file.add(dat::kRegionId, dat::encode_region(world.land_heights, tables));
  file.finish();
  file.commit();
  return bytes_of(path);
}

Seeds data_file_seeds() {
  world::World world = make_hamlet();
  const SceneEntry bush{.model = world.setups[1].id, .frequency = 0.1F, .displace_x = 9, .max_scale = 2, .align = true};
  const SceneTables tables{{{0}}, {{kSceneId}}, {{kSceneId, {bush}}}};
  Seeds seeds{"s" + dat::encode(world.shapes[1]),
              "u" + dat::encode(world.setups[2]),
              "e" + dat::encode(world.environments[0]),
              "c" + dat::encode(world.cells[1]),
              "l" + dat::encode_contents(world.landblocks[0]),
              "t" + dat::encode_terrain(world.landblocks[0]),
              "n" + dat::encode_scene(kSceneId, {bush}),
              "r" + dat::encode_region(world.land_heights, tables)};
  const auto add_files = [&] {
    static_cast<void>(world::write_data_files(*world::source_of(world), scratch_folder()));
    const std::string cells = bytes_of(scratch_folder() / dat::file_name(dat::FileKind::cell));
    seeds.push_back(bytes_of(scratch_folder() / dat::file_name(dat::FileKind::portal)) + cells);
    seeds.push_back(portal_file(world, tables) + cells);
  };
  add_files();
  // Enough records for a directory of two levels.
  for (std::uint16_t id = 0; id < dat::DirectoryNode::kMaxEntries; ++id) world.landblocks.push_back({LandblockId{id}});
  add_files();
  return seeds;
}

}  // namespace

const Target kDataFiles{"data_files", run_data_files, data_file_seeds, mutate_numbers};

}  // namespace samestep::fuzz
