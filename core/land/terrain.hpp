/// The ground: two triangles for each land cell, and the water on them. Points are in the landblock's coordinates.
#pragma once

#include <array>
#include <optional>

#include "core/land/grid.hpp"
#include "core/records.hpp"

namespace samestep {

enum class WaterType : std::uint8_t { not_water, partially_water, entirely_water };

/// Whether a land cell's diagonal runs from south-west to north-east. It is a hash of the cell's place on the map.
[[nodiscard]] constexpr bool sw_to_ne_cut(GridPoint cell) {
  const auto x = static_cast<std::uint32_t>(cell.x);
  const auto y = static_cast<std::uint32_t>(cell.y);
  return (y * ((214614067U * x) + 1813693831U)) - (1109124029U * x) - 1369149221U >= 0x80000000U;
}

/// The ground of one land cell.
class Patch {
 public:
  Patch() = default;
  Patch(const LandblockRecord& record, const LandHeights& land_heights, std::size_t index);

  /// Triangle 0 or 1, counter-clockwise from above.
  [[nodiscard]] std::array<Vec, 3> triangle(std::size_t which) const;
  [[nodiscard]] const Plane& plane(std::size_t which) const { return planes_[which]; }
  [[nodiscard]] bool is_cut_sw_to_ne() const { return sw_to_ne_; }
  [[nodiscard]] float west() const { return west_; }
  [[nodiscard]] float south() const { return south_; }
  [[nodiscard]] WaterType water_type() const {
    if (wet_corners_ == 0) return WaterType::not_water;
    return wet_corners_ == kAllCorners ? WaterType::entirely_water : WaterType::partially_water;
  }

  /// The first triangle that covers the point in plan view. Edges count, with no tolerance.
  [[nodiscard]] std::optional<std::size_t> find_terrain_poly(Vec point) const;

  /// How far a mover sinks below the drawn surface, which is the water's: there is no separate bed.
  [[nodiscard]] float water_depth(Vec point) const;

 private:
  static constexpr std::uint8_t kAllCorners = 0xF;

  /// Corners are numbered 2 east + north.
  [[nodiscard]] Vec corner(std::size_t which) const;

  std::array<Plane, 2> planes_;
  std::array<float, 4> heights_{};
  float west_ = 0;
  float south_ = 0;
  std::uint8_t wet_corners_ = 0;  ///< A bit for each.
  bool sw_to_ne_ = false;
};

/// The ground of one landblock.
class Terrain {
 public:
  Terrain(const LandblockRecord& record, const LandHeights& land_heights);

  /// `index` is a `land_cell_index`.
  [[nodiscard]] const Patch& patch(std::size_t index) const { return patches_[index]; }
  [[nodiscard]] WaterType water_type() const { return water_type_; }

  /// The drawn height under a point, or `point.z` outside the landblock. Collision does not use it.
  [[nodiscard]] float terrain_height(Vec point) const;

 private:
  std::array<Patch, kLandCells> patches_;
  WaterType water_type_;
};

}  // namespace samestep
