/// The records that collision needs, to and from their bytes. docs/physics/data-files.md gives the layouts.
#pragma once

#include "core/land/scenery.hpp"
#include "world/dat/bytes.hpp"
#include "world/world.hpp"

namespace samestep::world::dat {

inline constexpr std::uint32_t kRegionId = 0x13000000;
inline constexpr std::uint32_t kFirstEnvironmentId = 0x0D000000;

[[nodiscard]] constexpr std::uint32_t terrain_id(LandblockId id) { return (std::uint32_t{raw(id)} << 16U) | 0xFFFFU; }
[[nodiscard]] constexpr std::uint32_t contents_id(LandblockId id) { return terrain_id(id) - 1; }

/// Flags that say which optional parts a record has.
inline constexpr std::uint32_t kShapeHasPhysics = 1, kShapeHasDrawing = 2, kShapeHasDetailTable = 8;
inline constexpr std::uint32_t kSetupHasParents = 1, kSetupHasScales = 2;
inline constexpr std::uint32_t kCellHasRestriction = 8;
inline constexpr std::uint32_t kRegionHasSounds = 1, kRegionHasScenes = 2, kRegionHasSky = 0x10, kRegionHasMisc = 0x200;
inline constexpr std::uint8_t kNoFrontUvs = 4, kNoBackUvs = 8;

/// The keys of a setup's poses.
inline constexpr std::uint32_t kDefaultPose = 0, kRestingPose = 0x65;

/// The tag of a tree's node, such as "LEAF".
[[nodiscard]] constexpr std::uint32_t tag(std::string_view letters) {
  std::uint32_t value = 0;
  for (const char letter : letters) value = (value << 8U) | static_cast<std::uint8_t>(letter);
  return value;
}

enum class TreeKind : std::uint8_t { physics, cell, drawing };

struct Region {
  LandHeights land_heights{};
  SceneTables tables;  ///< Without the scenes, which are records of their own.
};

struct TerrainRecord {
  LandblockRecord landblock;  ///< Without its contents.
  bool has_contents = false;
};

/// Each reads a record from its first byte, and throws if it makes no sense.
[[nodiscard]] Shape decode_shape(ByteReader& in);
[[nodiscard]] SetupRecord decode_setup(ByteReader& in);
[[nodiscard]] Environment decode_environment(ByteReader& in);
[[nodiscard]] Region decode_region(ByteReader& in);
[[nodiscard]] std::vector<SceneEntry> decode_scene(ByteReader& in);
[[nodiscard]] TerrainRecord decode_terrain(ByteReader& in);
[[nodiscard]] LandblockRecord decode_contents(ByteReader& in, LandblockRecord terrain);
[[nodiscard]] CellRecord decode_cell(ByteReader& in);

/// Each takes a consistent record, and throws if a count or an id is too large for its field.
[[nodiscard]] std::string encode(const Shape& shape);
[[nodiscard]] std::string encode(const SetupRecord& setup);
[[nodiscard]] std::string encode(const Environment& environment);
[[nodiscard]] std::string encode(const CellRecord& cell);
[[nodiscard]] std::string encode_region(const LandHeights& land_heights, const SceneTables& tables);
[[nodiscard]] std::string encode_scene(std::uint32_t id, const std::vector<SceneEntry>& scene);
[[nodiscard]] std::string encode_terrain(const LandblockRecord& landblock);
[[nodiscard]] std::string encode_contents(const LandblockRecord& landblock);

/// Whether a landblock needs a contents record.
[[nodiscard]] bool has_contents(const LandblockRecord& landblock);

}  // namespace samestep::world::dat
