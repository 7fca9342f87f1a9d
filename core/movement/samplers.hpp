/// Heights under a point, and portals as planes: the parts of the sampled ground. None of it is used by transitions.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/records.hpp"

namespace samestep {

/// A landblock's heights in metres, at 9 x + y.
using HeightGrid = std::array<float, kLandVertices>;

/// Throws for fewer than 81 heights or a table of fewer than 256.
[[nodiscard]] HeightGrid look_up_heights(std::span<const std::uint8_t> heights, std::span<const float> height_table);

/// The bilinear height at a point of the landblock, to which `x` and `y` are clamped. The true ground is two planes in
/// each cell, and meets this on the cells' edges.
[[nodiscard]] float sample_terrain_z(const HeightGrid& heights, float x, float y);

[[nodiscard]] ShortCellId sampled_outdoor_cell(float x, float y);

struct FloorTriangle {
  Vec a;
  Vec b;
  Vec c;
};

/// Indices into a list of vertices.
using Outline = std::vector<std::int32_t>;

/// Appends the fans of those polygons whose normal's z is not below `min_normal_z`. One with fewer than three vertices,
/// or with an unknown one, is skipped. Quirk: without `min_normal_z`, a ceiling that is listed before the floor is
/// taken for it.
void add_to_floor(std::vector<FloorTriangle>& floor, std::span<const Vec> vertices, std::span<const Outline> polygons,
                  std::optional<float> min_normal_z);

/// The height of the first triangle over or under the point. Edges count as inside.
[[nodiscard]] std::optional<float> sample_floor_z(std::span<const FloorTriangle> floor, float x, float y);

struct PortalPlane {
  Plane plane;
  Vec center;  ///< With `radius`, the bound of its polygon.
  float radius = 0;
  ShortCellId owner{};
  ShortCellId target{};
};

/// The plane of the first three vertices. Throws if there are fewer.
[[nodiscard]] PortalPlane portal_plane(std::span<const Vec> vertices, ShortCellId owner, ShortCellId target);

/// Whether a move passes through the plane, in either direction. Starting or ending on it is no crossing.
[[nodiscard]] bool crosses_portal(const PortalPlane& portal, Vec from, Vec to, bool bounded);

}  // namespace samestep
