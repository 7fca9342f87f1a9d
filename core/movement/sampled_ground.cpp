#include "core/movement/sampled_ground.hpp"

#include <algorithm>

namespace samestep {
namespace {

struct Foothold {
  ShortCellId cell{};
  float z = 0;
};

bool covers(const SampledLandblock& landblock, Vec point) {
  const Vec local = point - landblock.offset;
  return local.x >= 0 && local.x < kLandblockSide && local.y >= 0 && local.y < kLandblockSide;
}

Foothold on_terrain(const SampledLandblock& landblock, Vec to) {
  const Vec local = to - landblock.offset;
  return {sampled_outdoor_cell(local.x, local.y), sample_terrain_z(landblock.heights, local.x, local.y)};
}

/// Taking the nearest separates storeys. From outdoors, a floor must also be within reach.
Foothold by_nearest_floor(const SampledLandblock& landblock, Vec to, CellId cell, float step_up_height) {
  constexpr float kExtraReach = 2;
  std::optional<Foothold> nearest;
  for (const Floor& floor : landblock.floors) {
    const auto z = sample_floor_z(floor.triangles, to.x, to.y);
    if (z && (!nearest || std::abs(*z - to.z) < std::abs(nearest->z - to.z))) nearest = {floor.cell, *z};
  }
  if (nearest && (is_indoor(cell) || std::abs(nearest->z - to.z) < step_up_height + kExtraReach)) return *nearest;
  return on_terrain(landblock, to);
}

/// The room that a move ends in, or `outdoors`. The first plane that it crosses wins.
ShortCellId room_after(const SampledLandblock& landblock, Vec from, Vec to, CellId cell, bool bounded) {
  const ShortCellId here = is_indoor(cell) ? short_id(cell) : ShortCellId::outdoors;
  for (const PortalPlane& portal : landblock.portals) {
    const ShortCellId near = is_indoor(cell) ? portal.owner : portal.target;
    if (near == here && crosses_portal(portal, from, to, bounded))
      return is_indoor(cell) ? portal.target : portal.owner;
  }
  return here;
}

Foothold by_portals(const SampledLandblock& landblock, Vec from, Vec to, CellId cell, bool bounded) {
  const ShortCellId room = room_after(landblock, from, to, cell, bounded);
  if (room == ShortCellId::outdoors) return on_terrain(landblock, to);
  const auto floor = std::ranges::find(landblock.floors, room, &Floor::cell);
  if (floor == landblock.floors.end()) return {room, to.z};
  return {room, sample_floor_z(floor->triangles, to.x, to.y).value_or(to.z)};
}

}  // namespace

void add_landblock(SampledGround& ground, SampledLandblock landblock) {
  const auto found = std::ranges::find(ground, landblock.id, &SampledLandblock::id);
  (found != ground.end() ? *found : ground.emplace_back()) = std::move(landblock);
}

void remove_landblock(SampledGround& ground, LandblockId id) {
  std::erase_if(ground, [id](const SampledLandblock& landblock) { return landblock.id == id; });
}

Vec offset_of(const SampledGround& ground, LandblockId id) {
  if (ground.empty()) return {};
  const auto found = std::ranges::find(ground, id, &SampledLandblock::id);
  return found != ground.end() ? found->offset : ground.front().offset + offset_between(ground.front().id, id);
}

SampledMove resolve_sampled(const SampledGround& ground, Vec position, CellId cell, Vec delta, float step_up_height,
                            const WalkerSettings& settings) {
  const Vec to = position + Vec{delta.x, delta.y, 0};
  const auto landblock = std::ranges::find_if(ground, [to](const auto& entry) { return covers(entry, to); });
  if (landblock == ground.end()) return {to, cell, false};
  const Foothold target = settings.indoor_rule == IndoorRule::portals
                              ? by_portals(*landblock, position, to, cell, settings.bounded_portals)
                              : by_nearest_floor(*landblock, to, cell, step_up_height);
  if (target.z - position.z > step_up_height) return {position, cell, true};
  return {{to.x, to.y, target.z}, cell_in(landblock->id, target.cell), true};
}

StepHeights step_heights(const SetupRecord& setup, float scale, StepRule rule) {
  constexpr float kUnscaledFallback = 2;
  constexpr StepHeights kWithoutSetup{0.01F, 0.01F};
  StepHeights heights =
      is_setup(setup.id) ? StepHeights{setup.step_up * scale, setup.step_down * scale} : kWithoutSetup;
  if (rule == StepRule::unscaled) heights.up = setup.step_up > 0 ? setup.step_up : kUnscaledFallback;
  return heights;
}

}  // namespace samestep
