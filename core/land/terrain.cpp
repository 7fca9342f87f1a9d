#include "core/land/terrain.hpp"

#include <algorithm>

#include "core/collide/polygon.hpp"

namespace samestep {
namespace {

enum Corner : std::uint8_t { sw, nw, se, ne };

/// By diagonal, then by triangle. The order of the corners matters to the bits of the plane.
constexpr Corner kTriangles[2][2][3] = {{{sw, se, nw}, {ne, nw, se}}, {{sw, se, ne}, {sw, ne, nw}}};

constexpr float kDeepWater = 0.9F;
constexpr float kNearWetCorner = 0.45F;
constexpr float kNearDryCorner = 0.1F;

bool is_wet(std::uint16_t terrain_word) {
  const unsigned type = (terrain_word >> 2U) & 0x1FU;
  return type >= 16 && type <= 20;
}

WaterType water_type_of(std::size_t wet, std::size_t all) {
  if (wet == 0) return WaterType::not_water;
  return wet == all ? WaterType::entirely_water : WaterType::partially_water;
}

}  // namespace

Patch::Patch(const LandblockRecord& record, const LandHeights& land_heights, std::size_t index) {
  const std::size_t x = index / kCellsPerSide;
  const std::size_t y = index % kCellsPerSide;
  west_ = static_cast<float>(x) * kCellSide;
  south_ = static_cast<float>(y) * kCellSide;
  sw_to_ne_ = sw_to_ne_cut(cell_id_to_grid(land_cell_id(record.id, index)));
  for (const Corner c : {sw, nw, se, ne}) {
    const std::size_t vertex = (kVerticesPerSide * (x + (c / 2U))) + y + (c % 2U);
    heights_[c] = land_heights[record.heights[vertex]];
    if (is_wet(record.terrain[vertex])) wet_corners_ |= 1U << c;
  }
  planes_ = {make_plane(triangle(0)), make_plane(triangle(1))};
}

Vec Patch::corner(std::size_t which) const {
  return {which >= se ? west_ + kCellSide : west_, which % 2 == 1 ? south_ + kCellSide : south_, heights_[which]};
}

std::array<Vec, 3> Patch::triangle(std::size_t which) const {
  const auto& [a, b, c] = kTriangles[sw_to_ne_ ? 1 : 0][which];
  return {corner(a), corner(b), corner(c)};
}

std::optional<std::size_t> Patch::find_terrain_poly(Vec point) const {
  for (const std::size_t which : {0U, 1U}) {
    if (point_in_polygon_xy(triangle(which), point, Facing::positive)) return which;
  }
  return std::nullopt;
}

float Patch::water_depth(Vec point) const {
  if (wet_corners_ == 0) return 0;
  if (water_type() == WaterType::entirely_water) return kDeepWater;
  const bool east = std::fmod(point.x, kCellSide) >= kCellSide / 2;
  const bool north = std::fmod(point.y, kCellSide) >= kCellSide / 2;
  const Corner nearest = east ? (north ? ne : se) : (north ? nw : sw);
  return (wet_corners_ & (1U << nearest)) != 0 ? kNearWetCorner : kNearDryCorner;
}

Terrain::Terrain(const LandblockRecord& record, const LandHeights& land_heights)
    : water_type_(water_type_of(std::ranges::count_if(record.terrain, is_wet), kLandVertices)) {
  for (std::size_t i = 0; i < patches_.size(); ++i) patches_[i] = Patch(record, land_heights, i);
}

float Terrain::terrain_height(Vec point) const {
  if (point.x < 0 || point.y < 0 || point.x > kLandblockSide || point.y > kLandblockSide) return point.z;
  constexpr int kSide = static_cast<int>(kCellSide);
  const int index = (kCellsPerSide * (to_int(point.x) / kSide)) + (to_int(point.y) / kSide);
  if (index >= kLandCells) return point.z;
  const std::optional<std::size_t> which = patches_[index].find_terrain_poly(point);
  if (!which) return point.z;
  return set_height(patches_[index].plane(*which), point).value_or(point).z;
}

}  // namespace samestep
