#include "core/land/scenery.hpp"

#include <algorithm>
#include <span>

#include "core/math/angles.hpp"
#include "core/math/libm.hpp"

namespace samestep {
namespace {

/// Numbers from 0 up to but not including 1 that are hashes of a terrain vertex's place on the map.
struct VertexDice {
  /// What a roll is for. The index of the scene's entry is added to it.
  enum Salt : std::uint32_t { frequency = 23399, scale = 32593, east = 45773, rotation = 63127, north = 72719 };

  std::uint32_t x = 0;
  std::uint32_t y = 0;

  [[nodiscard]] static double unit(std::uint32_t hash) { return hash * 2.3283064e-10; }

  [[nodiscard]] double pick() const {
    return unit((y * ((712977289U * x) + 1813693831U)) - (1109124029U * x) + 2139937281U);
  }
  [[nodiscard]] double quadrant() const {
    return unit((1813693831U * y) - (x * ((1870387557U * y) + 1109124029U)) - 402451965U);
  }
  [[nodiscard]] double roll(Salt salt, std::uint32_t entry) const {
    return unit((1813693831U * y) - ((salt + entry) * ((1360117743U * x * y) + 1888038839U)) - (1109124029U * x));
  }
};

std::span<const SceneEntry> scene_at(const SceneTables& tables, std::uint16_t word, VertexDice dice) {
  const std::size_t type = (word >> 2U) & 0x1FU;
  const std::size_t scenery_class = word >> 11U;
  if (type >= tables.group_of.size() || scenery_class >= tables.group_of[type].size()) return {};
  const std::size_t group = tables.group_of[type][scenery_class];
  if (group >= tables.groups.size() || tables.groups[group].empty()) return {};
  const std::vector<std::uint32_t>& ids = tables.groups[group];
  const auto scene = tables.scenes.find(ids[static_cast<std::size_t>(static_cast<double>(ids.size()) * dice.pick())]);
  return scene == tables.scenes.end() ? std::span<const SceneEntry>{} : scene->second;
}

/// Where an entry stands in plan view, relative to its vertex, and the z of its base.
Vec displacement(const SceneEntry& entry, std::uint32_t index, VertexDice dice) {
  const auto along = [&](float base, float reach, VertexDice::Salt salt) {
    return reach <= 0 ? base : narrow((dice.roll(salt, index) * widen(reach)) + widen(base));
  };
  const float u = along(entry.base.origin.x, entry.displace_x, VertexDice::east);
  const float v = along(entry.base.origin.y, entry.displace_y, VertexDice::north);
  const float z = entry.base.origin.z;
  const double quadrant = dice.quadrant();
  if (quadrant >= 0.75) return {v, -u, z};
  if (quadrant >= 0.5) return {-u, -v, z};
  return quadrant >= 0.25 ? Vec{-v, u, z} : Vec{u, v, z};
}

Quat orientation_on(const Plane& ground, const SceneEntry& entry, std::uint32_t index, VertexDice dice) {
  if (entry.align) return set_heading(entry.base.orientation, vector_heading(-ground.normal));
  if (!(entry.max_rotation > 0)) return entry.base.orientation;
  return set_heading(entry.base.orientation,
                     narrow(dice.roll(VertexDice::rotation, index) * widen(entry.max_rotation)));
}

float scale_of(const SceneEntry& entry, std::uint32_t index, VertexDice dice) {
  if (entry.max_scale == entry.min_scale) return entry.max_scale;
  const double growth = libm::pow(widen(entry.max_scale / entry.min_scale), dice.roll(VertexDice::scale, index));
  return narrow(growth * widen(entry.min_scale));
}

bool is_inside_landblock(Vec center, float radius) {
  return center.x >= radius && center.y >= radius && center.x < kLandblockSide - radius &&
         center.y < kLandblockSide - radius;
}

bool within_block(const Footprint& footprint, const Frame& frame) {
  return std::all_of(footprint.begin(), footprint.end(), [&](const Sphere& sphere) {
    return is_inside_landblock(local_to_global(frame, sphere.center), sphere.radius);
  });
}

struct Spot {
  CellId cell{};
  Vec point;
  Plane ground;
};

/// The ground at `point`, unless a road, a building or the landblock's edge keeps scenery from it.
std::optional<Spot> free_ground(const LandblockRecord& landblock, const Terrain& terrain, Vec point) {
  if (!is_inside_landblock(point, 0) || on_road(landblock, point)) return std::nullopt;
  const CellId outdoors = cell_in(landblock.id, ShortCellId::outdoors);
  const CellPoint at = adjust_to_outside(outdoors, point);
  if (at.cell == CellId::nowhere) return std::nullopt;
  for (const BuildingRecord& building : landblock.buildings) {
    if (adjust_to_outside(outdoors, building.frame.origin).cell == at.cell) return std::nullopt;
  }
  const Patch& patch = terrain.patch(land_cell_index(at.cell));
  const std::optional<std::size_t> triangle = patch.find_terrain_poly(at.point);
  if (!triangle) return std::nullopt;
  const Plane& ground = patch.plane(*triangle);
  return Spot{at.cell, set_height(ground, at.point).value_or(at.point), ground};
}

}  // namespace

Footprint footprint_of(const SetupRecord& setup, bool has_tree) {
  if (setup.parts.empty()) return {};  // Such a setup makes an object without any model.
  if (has_tree || (setup.cylinders.empty() && !setup.spheres.empty())) return {setup.sorting_sphere};
  Footprint footprint;
  for (const Cylinder& cylinder : setup.cylinders) footprint.push_back({cylinder.base, cylinder.radius});
  return footprint;
}

bool on_road(const LandblockRecord& landblock, Vec point) {
  constexpr float kHalfWidth = 5;
  constexpr unsigned kSw = 1, kNw = 2, kSe = 4, kNe = 8;
  const auto x = static_cast<std::size_t>(point.x / kCellSide);
  const auto y = static_cast<std::size_t>(point.y / kCellSide);
  const float dx = point.x - (static_cast<float>(x) * kCellSide);
  const float dy = point.y - (static_cast<float>(y) * kCellSide);
  const auto corner = [&](std::size_t east, std::size_t north, unsigned bit) {
    return (landblock.terrain[(kVerticesPerSide * (x + east)) + y + north] & 3U) != 0 ? bit : 0;
  };
  const bool west = dx<kHalfWidth, east = dx> kCellSide - kHalfWidth;
  const bool south = dy<kHalfWidth, north = dy> kCellSide - kHalfWidth;
  switch (corner(0, 0, kSw) | corner(0, 1, kNw) | corner(1, 0, kSe) | corner(1, 1, kNe)) {
    case 0: return false;
    case kSw: return dx + dy < kHalfWidth;
    case kNw: return (kCellSide + dx) - dy < kHalfWidth;
    case kSe: return (kCellSide - dx) + dy < kHalfWidth;
    case kNe: return ((2 * kCellSide) - dx) - dy < kHalfWidth;
    case kSw | kNw: return west;
    case kSe | kNe: return east;
    case kSw | kSe: return south;
    case kNw | kNe: return north;
    case kSw | kNe: return std::abs(dx - dy) < kHalfWidth;
    case kNw | kSe: return std::abs((dx + dy) - kCellSide) < kHalfWidth;
    case kSw | kNw | kSe: return west || south;
    case kSw | kNw | kNe: return west || north;
    case kSw | kSe | kNe: return east || south;
    case kNw | kSe | kNe: return east || north;
    default: return true;
  }
}

std::vector<SceneryPlacement> place_scenery(const SceneTables& tables, const LandblockRecord& landblock,
                                            const Terrain& terrain,
                                            const std::function<Footprint(ModelId)>& footprint) {
  std::vector<SceneryPlacement> scenery;
  for (std::size_t vertex = 0; vertex < kLandVertices; ++vertex) {
    const auto x = static_cast<int>(vertex / kVerticesPerSide);
    const auto y = static_cast<int>(vertex % kVerticesPerSide);
    const VertexDice dice{static_cast<std::uint32_t>((kCellsPerSide * column_of(landblock.id)) + x),
                          static_cast<std::uint32_t>((kCellsPerSide * row_of(landblock.id)) + y)};
    const std::span<const SceneEntry> scene = scene_at(tables, landblock.terrain[vertex], dice);
    for (std::uint32_t index = 0; index < scene.size(); ++index) {
      const SceneEntry& entry = scene[index];
      if (!(dice.roll(VertexDice::frequency, index) < widen(entry.frequency)) || entry.weenie != 0) continue;
      const Vec away = displacement(entry, index, dice);
      const Vec point{(static_cast<float>(x) * kCellSide) + away.x, (static_cast<float>(y) * kCellSide) + away.y,
                      away.z};
      const std::optional<Spot> spot = free_ground(landblock, terrain, point);
      if (!spot || !(spot->ground.normal.z >= entry.min_slope && spot->ground.normal.z <= entry.max_slope)) continue;
      const Frame frame{spot->point, orientation_on(spot->ground, entry, index, dice)};
      if (!within_block(footprint(entry.model), frame)) continue;
      scenery.push_back({entry.model, position_in(spot->cell, frame), scale_of(entry, index, dice)});
    }
  }
  return scenery;
}

}  // namespace samestep
