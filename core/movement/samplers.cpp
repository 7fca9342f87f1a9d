#include "core/movement/samplers.hpp"

#include <algorithm>

#include "core/land/grid.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

int cell_along(float metres) { return std::clamp(to_int(metres / kCellSide), 0, kCellsPerSide - 1); }

float fraction_along(float metres) {
  return std::clamp(metres / kCellSide, 0.0F, float{kCellsPerSide}) - static_cast<float>(cell_along(metres));
}

float blend(float a, float b, float t) { return (a * (1 - t)) + (b * t); }

std::optional<float> height_of(const FloorTriangle& triangle, float x, float y) {
  constexpr float kLeastArea = 1e-10F;
  constexpr float kEdgeSlack = 1e-6F;
  const auto& [a, b, c] = triangle;
  const Vec e = c - a;
  const Vec g = b - a;
  const Vec p = Vec{x, y, 0} - a;
  const float denominator = (dot_xy(e, e) * dot_xy(g, g)) - (dot_xy(e, g) * dot_xy(e, g));
  if (std::abs(denominator) < kLeastArea) return std::nullopt;  // A wall.
  const float r = 1 / denominator;
  const float u = ((dot_xy(g, g) * dot_xy(e, p)) - (dot_xy(e, g) * dot_xy(g, p))) * r;
  const float v = ((dot_xy(e, e) * dot_xy(g, p)) - (dot_xy(e, g) * dot_xy(e, p))) * r;
  if (u < -kEdgeSlack || v < -kEdgeSlack || u + v > 1 + kEdgeSlack) return std::nullopt;
  return ((a.z * ((1 - u) - v)) + (b.z * v)) + (c.z * u);
}

}  // namespace

HeightGrid look_up_heights(std::span<const std::uint8_t> heights, std::span<const float> height_table) {
  if (heights.size() < kLandVertices) throw Error("a landblock needs 81 heights");
  if (height_table.size() < std::tuple_size_v<LandHeights>) throw Error("the height table needs 256 entries");
  HeightGrid grid{};
  for (std::size_t i = 0; i < grid.size(); ++i) grid[i] = height_table[heights[i]];
  return grid;
}

float sample_terrain_z(const HeightGrid& heights, float x, float y) {
  const std::size_t west = (kVerticesPerSide * cell_along(x)) + cell_along(y);
  const std::size_t east = west + kVerticesPerSide;
  const float south = blend(heights[west], heights[east], fraction_along(x));
  const float north = blend(heights[west + 1], heights[east + 1], fraction_along(x));
  return blend(south, north, fraction_along(y));
}

ShortCellId sampled_outdoor_cell(float x, float y) {
  return static_cast<ShortCellId>(1 + (kCellsPerSide * cell_along(x)) + cell_along(y));
}

void add_to_floor(std::vector<FloorTriangle>& floor, std::span<const Vec> vertices, std::span<const Outline> polygons,
                  std::optional<float> min_normal_z) {
  const auto is_known = [&](std::int32_t index) { return static_cast<std::size_t>(index) < vertices.size(); };
  for (const Outline& outline : polygons) {
    if (outline.size() < 3 || !std::ranges::all_of(outline, is_known)) continue;
    const std::size_t size_before = floor.size();
    Vec normal;
    for (std::size_t i = 2; i < outline.size(); ++i) {
      const FloorTriangle triangle{vertices[outline[0]], vertices[outline[i - 1]], vertices[outline[i]]};
      normal += cross(triangle.b - triangle.a, triangle.c - triangle.a);
      floor.push_back(triangle);
    }
    if (min_normal_z && normalize(normal).z < *min_normal_z) floor.resize(size_before);
  }
}

std::optional<float> sample_floor_z(std::span<const FloorTriangle> floor, float x, float y) {
  for (const FloorTriangle& triangle : floor) {
    if (const auto z = height_of(triangle, x, y)) return z;
  }
  return std::nullopt;
}

PortalPlane portal_plane(std::span<const Vec> vertices, ShortCellId owner, ShortCellId target) {
  if (vertices.size() < 3) throw Error("a portal needs three vertices");
  const Vec normal = normalize(cross(vertices[1] - vertices[0], vertices[2] - vertices[0]));
  Vec sum;
  for (const Vec vertex : vertices) sum += vertex;
  const Vec center = sum / static_cast<float>(vertices.size());
  float radius = 0;
  for (const Vec vertex : vertices) radius = std::max(radius, length(vertex - center));
  return {plane_through(vertices[0], normal), center, radius, owner, target};
}

bool crosses_portal(const PortalPlane& portal, Vec from, Vec to, bool bounded) {
  const float dx = std::min(std::abs(from.x - portal.center.x), std::abs(to.x - portal.center.x));
  const float dy = std::min(std::abs(from.y - portal.center.y), std::abs(to.y - portal.center.y));
  if (bounded && std::sqrt((dx * dx) + (dy * dy)) > portal.radius) return false;
  return plane_distance(portal.plane, from) * plane_distance(portal.plane, to) < 0;
}

}  // namespace samestep
