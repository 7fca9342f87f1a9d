#include "world/random_world.hpp"

#include <algorithm>

#include "core/land/terrain.hpp"
#include "core/math/angles.hpp"
#include "world/format.hpp"
#include "world/random_world_rooms.hpp"

namespace samestep::world {
namespace {

constexpr int kLandblocksPerSide = 2;
constexpr int kSide = (kLandblocksPerSide * kCellsPerSide) + 1;  // In vertices.
constexpr int kStaticsPerLandblock = 24;
constexpr std::uint16_t kGrass = 1U << 2U;
constexpr std::uint16_t kWater = 16U << 2U;

struct Vertex {
  int height = 0;
  std::uint16_t terrain = kGrass;
};

/// The terrain of all the landblocks in one grid, so that their borders agree.
class Relief {
 public:
  explicit Relief(Rng& rng) {
    const int base = rng.between(10, 100);
    for (Vertex& vertex : vertices_) vertex.height = base + rng.between(0, 3);
    for (int mesa = 0; mesa < 7; ++mesa) {
      // Over one cell, a rise of 13 or 14 is about the steepest that can be walked.
      const int rise = rng.pick({4, 8, 12, 13, 14, 25, 40});
      const GridPoint corner = random_vertex(rng);
      for (Vertex* vertex : square(corner, rng.between(1, 4))) vertex->height += rise;
    }
    for (int lake = 0; lake < 2; ++lake) flood(random_vertex(rng), 3, base);
    if (rng.one_in(4)) flood({kCellsPerSide, kCellsPerSide}, kCellsPerSide + 1, base);  // Open sea is a wall.
  }

  /// Levels and dries a land cell, and gives its height byte.
  std::size_t clear_plot(GridPoint cell) {
    const Vertex level{std::min(at(cell).height, 255)};
    for (Vertex* vertex : square(cell, 2)) *vertex = level;
    return static_cast<std::size_t>(level.height);
  }

  void copy_to(LandblockRecord& landblock, GridPoint corner) {
    const std::vector<Vertex*> vertices = square(corner, kCellsPerSide + 1);
    for (std::size_t i = 0; i < kLandVertices; ++i) {
      landblock.heights[i] = static_cast<std::uint8_t>(std::min(vertices[i]->height, 255));
      landblock.terrain[i] = vertices[i]->terrain;
    }
  }

 private:
  static GridPoint random_vertex(Rng& rng) { return {rng.between(0, kSide - 1), rng.between(0, kSide - 1)}; }

  Vertex& at(GridPoint point) { return vertices_[(static_cast<std::size_t>(point.x) * kSide) + point.y]; }

  /// Column by column, as far as the grid goes.
  std::vector<Vertex*> square(GridPoint corner, int side) {
    std::vector<Vertex*> found;
    for (int x = corner.x; x < std::min(corner.x + side, kSide); ++x) {
      for (int y = corner.y; y < std::min(corner.y + side, kSide); ++y) found.push_back(&at({x, y}));
    }
    return found;
  }

  void flood(GridPoint corner, int side, int level) {
    for (Vertex* vertex : square(corner, side)) *vertex = {level, kWater};
  }

  std::array<Vertex, std::size_t{kSide} * kSide> vertices_;
};

/// Often on a border between land cells or landblocks, or just beside one.
float random_coordinate(Rng& rng) {
  if (rng.one_in(2)) return rng.uniform(0, kLandblockSide - 1);
  const float border = kCellSide * static_cast<float>(rng.between(0, kCellsPerSide));
  return std::clamp(border + rng.pick({0.0F, -0.3F, 0.3F, -1.0F}), 0.0F, kLandblockSide - 0.1F);
}

void add_statics(Rng& rng, World& world, LandblockRecord& landblock, std::span<const ModelId> models) {
  const Terrain terrain(landblock, world.land_heights);
  const auto on_ground = [&](Vec point) {
    point = {std::clamp(point.x, 0.0F, kLandblockSide - 0.1F), std::clamp(point.y, 0.0F, kLandblockSide - 0.1F), 0};
    return Vec{point.x, point.y, terrain.terrain_height(point)};
  };
  for (int i = 0; i < kStaticsPerLandblock; ++i) {
    const bool is_crowding = i > 0 && rng.one_in(4);
    const Vec spot = on_ground(is_crowding ? landblock.statics.back().frame.origin + rng.in_cube(3)
                                           : Vec{random_coordinate(rng), random_coordinate(rng), 0});
    landblock.statics.push_back({rng.pick(models), {spot, random_heading(rng)}});

    const Vec stand = on_ground(spot + (get_vector_heading(random_heading(rng)) * 4)) + Vec{0, 0, 0.005F};
    const CellId cell = adjust_to_outside(cell_in(landblock.id, ShortCellId::outdoors), stand).cell;
    world.sites.push_back({formatted("static-{}", world.sites.size()), cell, stand, spot, 5});
  }
}

}  // namespace

World random_world(std::uint64_t seed) {
  Rng rng{seed};
  World world;
  for (std::size_t i = 0; i < world.land_heights.size(); ++i) world.land_heights[i] = 2 * static_cast<float>(i);
  const std::vector<ModelId> models = add_random_models(rng, world);

  constexpr int kLast = kMapLandblocks - kLandblocksPerSide;
  const auto random_place = [&] { return rng.one_in(3) ? rng.pick({0, kLast}) : rng.between(1, kLast - 1); };
  const GridPoint first{random_place(), random_place()};
  Relief relief(rng);
  std::vector<GridPoint> corners;
  for (int x = 0; x < kLandblocksPerSide; ++x) {
    for (int y = 0; y < kLandblocksPerSide; ++y) {
      world.landblocks.push_back({.id = landblock_at(first.x + x, first.y + y)});
      corners.push_back({x * kCellsPerSide, y * kCellsPerSide});
    }
  }

  // The last landblock may be the sea, and has no house. The plots are away from the borders, so none touch.
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
    const GridPoint plot{rng.between(1, kCellsPerSide - 2), rng.between(1, kCellsPerSide - 2)};
    const float level = world.land_heights[relief.clear_plot({corners[i].x + plot.x, corners[i].y + plot.y})];
    const Vec ground{(static_cast<float>(plot.x) + 0.5F) * kCellSide, (static_cast<float>(plot.y) + 0.5F) * kCellSide,
                     level};
    add_random_house(rng, world, world.landblocks[i], ground, models);
  }
  add_random_dungeon(rng, world, world.landblocks[rng.below(corners.size())], models);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    relief.copy_to(world.landblocks[i], corners[i]);
    add_statics(rng, world, world.landblocks[i], models);
  }
  std::sort(world.cells.begin(), world.cells.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
  return world;
}

}  // namespace samestep::world
