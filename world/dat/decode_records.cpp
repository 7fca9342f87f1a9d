/// The records without geometry: setups, the region, scenes, landblocks and cells.
#include "world/dat/records.hpp"
#include "world/format.hpp"

namespace samestep::world::dat {
namespace {

/// A 32-bit count, and `read_item` that many times. Each item takes bytes, so a wild count soon meets the record's end.
template <class ReadItem>
void for_list(ByteReader& in, ReadItem read_item) {
  for (std::uint32_t left = in.u32(); left > 0; --left) read_item();
}

/// A hook is an event of an animation. Its length is not stored, and follows from its type.
void skip_hook(ByteReader& in) {
  constexpr std::array<std::uint8_t, 27> kBodyBytes{0, 4, 4, 28, 0, 1, 4,  16, 12, 16, 12, 16, 8, 40,
                                                    4, 4, 4, 0,  4, 8, 12, 16, 12, 8,  12, 4,  40};
  constexpr std::uint32_t kReplaceObject = 5;
  constexpr std::uint16_t kLongId = 0x8000;
  const std::uint32_t type = in.u32();
  if (type >= kBodyBytes.size()) in.fail(formatted("a hook is of the unknown type {}", type));
  in.u32();  // The direction.
  in.skip(kBodyBytes[type]);
  if (type == kReplaceObject && (in.u16() & kLongId) != 0) in.u16();
  in.align();
}

/// The resting pose, or else the default one, or else identity frames.
std::vector<Frame> read_pose(ByteReader& in, std::size_t parts) {
  std::vector<Frame> pose(parts);
  bool has_resting = false;
  for_list(in, [&] {
    const std::uint32_t key = in.u32();
    std::vector<Frame> frames = in.array<Frame>(parts);
    if (key == kRestingPose || (key == kDefaultPose && !has_resting)) pose = std::move(frames);
    has_resting = has_resting || key == kRestingPose;
    for_list(in, [&] { skip_hook(in); });
  });
  return pose;
}

void skip_calendar(ByteReader& in) {
  const auto skip_named = [&](std::size_t bytes_before) {
    in.skip(bytes_before);
    in.skip_string();
  };
  skip_named(20);
  for_list(in, [&] { skip_named(8); });  // Times of day.
  for_list(in, [&] { skip_named(0); });  // Week days.
  for_list(in, [&] { skip_named(4); });  // Seasons.
}

void skip_sky(ByteReader& in) {
  in.skip(2, sizeof(double));
  for_list(in, [&] {
    in.u32();
    in.skip_string();
    in.skip_list(36);
    for_list(in, [&] {
      in.skip(44);
      in.skip_list(24);
    });
  });
}

void skip_sounds(ByteReader& in) {
  for_list(in, [&] {
    in.u32();
    in.skip_list(20);
  });
}

void skip_textures(ByteReader& in) {
  if (const std::uint32_t kind = in.u32(); kind != 0)
    in.fail(formatted("the texturing is of the unknown kind {}", kind));
  in.u32();
  for (const std::size_t item_bytes : {8U, 8U, 8U, 44U}) in.skip_list(item_bytes);
}

BuildingRecord read_building(ByteReader& in) {
  BuildingRecord building{in.get<ModelId>(), in.get<Frame>()};
  in.u32();  // The number of leaves.
  for_list(in, [&] {
    building.portals.push_back({in.u16(), in.get<ShortCellId>(), in.u16(), in.array<ShortCellId>(in.u16())});
    in.align();
  });
  return building;
}

}  // namespace

SetupRecord decode_setup(ByteReader& in) {
  constexpr std::size_t kLocationBytes = 36, kLightBytes = 48, kDefaultIds = 5;
  SetupRecord setup{.id = in.get<ModelId>()};
  const std::uint32_t flags = in.u32();
  setup.flags = flags & ~(kSetupHasParents | kSetupHasScales);
  setup.parts = in.list<ModelId>();
  if ((flags & kSetupHasParents) != 0) in.skip(setup.parts.size(), sizeof(std::uint32_t));
  if ((flags & kSetupHasScales) != 0) setup.part_scales = in.array<Vec>(setup.parts.size());
  in.skip_list(kLocationBytes);  // Where it holds things.
  in.skip_list(kLocationBytes);  // Where it is held.
  setup.part_frames = read_pose(in, setup.parts.size());
  setup.cylinders = in.list<Cylinder>();
  setup.spheres = in.list<Sphere>();
  for (float* field : {&setup.height, &setup.radius, &setup.step_up, &setup.step_down}) *field = in.get<float>();
  setup.sorting_sphere = in.get<Sphere>();
  in.skip(sizeof(Sphere));  // For selection.
  in.skip_list(kLightBytes);
  in.skip(kDefaultIds, sizeof(std::uint32_t));
  return setup;
}

Region decode_region(ByteReader& in) {
  in.skip(3, sizeof(std::uint32_t));  // The id, number and version.
  in.skip_string();
  in.skip(8, sizeof(std::uint32_t));  // The measures of the map, which are constants to the physics.
  Region region{.land_heights = in.get<LandHeights>()};
  skip_calendar(in);
  const std::uint32_t parts = in.u32();
  if ((parts & kRegionHasSky) != 0) skip_sky(in);
  if ((parts & kRegionHasSounds) != 0) skip_sounds(in);
  if ((parts & kRegionHasScenes) != 0) {
    for_list(in, [&] {
      in.u32();  // The sound.
      region.tables.groups.push_back(in.list<std::uint32_t>());
    });
  }
  for_list(in, [&] {
    in.skip_string();
    in.u32();  // The colour.
    region.tables.group_of.push_back(in.list<std::uint32_t>());
  });
  skip_textures(in);
  if ((parts & kRegionHasMisc) != 0) in.skip(24);
  return region;
}

std::vector<SceneEntry> decode_scene(ByteReader& in) {
  // Every entry is tried at up to 81 vertices of each landblock.
  constexpr std::size_t kMaxEntries = 1000;
  in.u32();
  std::vector<SceneEntry> scene;
  for_list(in, [&] {
    if (scene.size() == kMaxEntries) in.fail(formatted("it has more than the limit of {} entries", kMaxEntries));
    SceneEntry entry{in.get<ModelId>(), in.get<Frame>()};
    for (float* field : {&entry.frequency, &entry.displace_x, &entry.displace_y, &entry.min_scale, &entry.max_scale,
                         &entry.max_rotation, &entry.min_slope, &entry.max_slope}) {
      *field = in.get<float>();
    }
    entry.align = in.u32() != 0;
    in.u32();  // "Orient", which nothing reads.
    entry.weenie = in.u32();
    scene.push_back(entry);
  });
  return scene;
}

TerrainRecord decode_terrain(ByteReader& in) {
  TerrainRecord record{.landblock = {.id = landblock_of(in.get<CellId>())}, .has_contents = in.u32() == 1};
  record.landblock.terrain = in.get<decltype(LandblockRecord::terrain)>();
  record.landblock.heights = in.get<decltype(LandblockRecord::heights)>();
  in.align();
  return record;
}

LandblockRecord decode_contents(ByteReader& in, LandblockRecord terrain) {
  constexpr std::uint16_t kHasRestrictions = 1;
  in.u32();
  terrain.cell_count = in.u32();
  terrain.statics = in.list<Placement>();
  const std::uint16_t buildings = in.u16();
  const std::uint16_t flags = in.u16();
  while (terrain.buildings.size() < buildings) terrain.buildings.push_back(read_building(in));
  if ((flags & kHasRestrictions) != 0) {
    const std::uint16_t restrictions = in.u16();
    in.u16();  // The number of buckets.
    in.skip(restrictions, 2 * sizeof(std::uint32_t));
  }
  return terrain;
}

CellRecord decode_cell(ByteReader& in) {
  CellRecord cell{.id = in.get<CellId>(), .flags = in.u32()};
  in.u32();  // The id again.
  const std::uint8_t surfaces = in.u8();
  const std::uint8_t portals = in.u8();
  const std::uint16_t visible = in.u16();
  in.skip(surfaces, sizeof(std::uint16_t));
  cell.environment = EnvironmentId{kFirstEnvironmentId | in.u16()};
  cell.cell_struct = in.u16();
  cell.frame = in.get<Frame>();
  cell.portals = in.array<PortalRecord>(portals);
  cell.visible = in.array<ShortCellId>(visible);
  if ((cell.flags & CellRecord::kHasStatics) != 0) cell.statics = in.list<Placement>();
  if ((cell.flags & kCellHasRestriction) != 0) in.u32();
  return cell;
}

}  // namespace samestep::world::dat
