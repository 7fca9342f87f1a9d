/// Finding land cells and their triangles. Rounding decides only near an edge, so elsewhere plain geometry gives the
/// answer, and near one the plain code runs.
#pragma once

#include "core/land/terrain.hpp"
#include "flat/kernels/lanes.hpp"

namespace samestep::flat {

/// How far a point must be from every edge of a land cell's triangles for its side to be beyond doubt. Within
/// `kNearCell` the edge test sums four products of at most 24 m by 500 m, so its rounding is worth less than a
/// millimetre.
inline constexpr float kClearOfEdge = 0.01F;
inline constexpr float kNearCell = 250;
inline constexpr float kHalfCell = kCellSide / 2;

enum class Cover : std::uint8_t { first_triangle, second_triangle, neither, in_doubt };

/// What `Patch::find_terrain_poly` will say.
[[nodiscard]] inline Cover cover_of(const Patch& patch, const Vec& point) {
  const float east = (point.x - patch.west()) - kHalfCell;
  const float north = (point.y - patch.south()) - kHalfCell;
  const float from_middle = std::abs(east) > std::abs(north) ? std::abs(east) : std::abs(north);
  const float across = patch.is_cut_sw_to_ne() ? north - east : north + east;
  if (from_middle < kHalfCell - kClearOfEdge && std::abs(across) > kClearOfEdge) {
    return across > 0 ? Cover::second_triangle : Cover::first_triangle;
  }
  const bool is_off = from_middle > kHalfCell + kClearOfEdge && std::abs(east) + std::abs(north) < kNearCell;
  return is_off ? Cover::neither : Cover::in_doubt;
}

/// Whether both spheres are clear of the sides of a land cell, and the first centre is clear of its diagonals.
[[nodiscard]] inline bool is_well_within(const Patch& patch, Lanes a, Lanes b) {
  const Lanes corner{patch.west(), patch.west(), patch.south(), patch.south()};
  const Lanes from_middle = xsimd::abs(xsimd::zip_lo(a, b) - (corner + Lanes(kHalfCell)));
  const Lanes radii = xsimd::abs(pick<2, 3, 2, 3>(xsimd::zip_hi(a, b)));
  const float across = first_of(from_middle - spread<2>(from_middle));
  return xsimd::all(from_middle + radii < Lanes(kHalfCell - kClearOfEdge)) && std::abs(across) > kClearOfEdge;
}

/// A land cell, and a sphere whose centre is measured from its south-west corner.
struct SphereOnGrid {
  GridPoint at;
  Sphere within;
};

/// None unless the centre is well inside the landblock, where `floor` is a truncation and wrapping does nothing.
[[nodiscard]] inline std::optional<SphereOnGrid> place_on_grid(LandblockId landblock, const Sphere& sphere) {
  const auto is_inside = [](float c) { return c > kClearOfEdge && c < kLandblockSide - kClearOfEdge; };
  const Vec center = sphere.center;
  if (!is_inside(center.x) || !is_inside(center.y)) return std::nullopt;
  const auto column = static_cast<int>(center.x / kCellSide), row = static_cast<int>(center.y / kCellSide);
  const Vec corner{static_cast<float>(column) * kCellSide, static_cast<float>(row) * kCellSide, 0};
  return SphereOnGrid{{(kCellsPerSide * column_of(landblock)) + column, (kCellsPerSide * row_of(landblock)) + row},
                      {center - corner, sphere.radius}};
}

}  // namespace samestep::flat
