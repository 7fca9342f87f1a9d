#include "world/random_world_rooms.hpp"

#include <algorithm>

#include "core/land/grid.hpp"
#include "world/format.hpp"

namespace samestep::world {
namespace {

constexpr std::array kWalls{Wall::south, Wall::east, Wall::north, Wall::west};
constexpr std::array<GridPoint, 4> kSteps{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};

Vec to_vec(GridPoint point) { return {static_cast<float>(point.x), static_cast<float>(point.y), 0}; }

/// One square of a floor plan.
struct Tile {
  GridPoint at;
  std::uint32_t open_walls = 0;  ///< A bit for each wall with a doorway. It is also the id of the room's struct.

  void open(Wall wall) { open_walls |= 1U << raw(wall); }
  [[nodiscard]] bool is_open(Wall wall) const { return ((open_walls >> raw(wall)) & 1U) != 0; }
  [[nodiscard]] std::uint16_t portal(Wall wall) const {
    return static_cast<std::uint16_t>(std::popcount(open_walls & ((1U << raw(wall)) - 1)));
  }
};

/// Equal rooms on a grid. An open wall with no tile behind it is an exit.
struct FloorPlan {
  Frame frame;  ///< Of the middle of the floor of tile (0, 0).
  Vec room_size;
  Doorway doorway;
  std::vector<Tile> tiles;

  [[nodiscard]] Box room_box() const { return {room_size * Vec{-0.5F, -0.5F, 0}, room_size * Vec{0.5F, 0.5F, 1}}; }

  [[nodiscard]] std::optional<std::size_t> behind(const Tile& tile, Wall wall) const {
    const GridPoint step = kSteps[raw(wall)];
    for (std::size_t i = 0; i < tiles.size(); ++i) {
      if (tiles[i].at.x == tile.at.x + step.x && tiles[i].at.y == tile.at.y + step.y) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<Doorway> doorways(const Tile& tile) const {
    std::vector<Doorway> found;
    for (const Wall wall : kWalls) {
      if (tile.is_open(wall)) found.push_back({wall, doorway.width, doorway.height});
    }
    return found;
  }

  /// Opens a wall of a tile, and the tile behind it, which is made if there is none.
  void dig(std::size_t from, Wall wall) {
    const std::size_t to = behind(tiles[from], wall).value_or(tiles.size());
    const GridPoint step = kSteps[raw(wall)];
    if (to == tiles.size()) tiles.push_back({{tiles[from].at.x + step.x, tiles[from].at.y + step.y}});
    tiles[from].open(wall);
    tiles[to].open(opposite(wall));
  }
};

FloorPlan one_room_plan(Rng& rng, Vec origin, float longest_side) {
  return {{origin, random_heading(rng)},
          {rng.uniform(3.5F, longest_side), rng.uniform(3.5F, longest_side), rng.uniform(2.6F, 5)},
          {Wall::south, rng.pick({1.1F, 1.9F, 2.5F, longest_side}), rng.pick({2.0F, 2.5F, 5.0F})},
          {Tile{}}};
}

/// In half of the structs the portals face out of the room, as half of the game's do.
bool portals_face_out(std::uint32_t struct_id) { return std::popcount(struct_id) % 2 == 0; }

const CellStruct& struct_for(Rng& rng, Environment& environment, const FloorPlan& plan, const Tile& tile) {
  for (const CellStruct& known : environment.structs) {
    if (known.id == tile.open_walls) return known;
  }
  CellStruct room = box_room(tile.open_walls, plan.room_box(), plan.doorways(tile));
  if (portals_face_out(room.id)) {
    for (const PolygonId portal : room.portals) {
      std::vector<std::uint16_t>& corners = room.polygons[raw(portal)].vertices;
      std::reverse(corners.begin(), corners.end());
    }
  }
  const Oddity oddity = rng.one_in(3) ? static_cast<Oddity>(rng.below(kOddities)) : Oddity::none;
  room.physics_tree = odd_tree(rng, std::move(room.physics_tree), oddity);
  if (rng.one_in(3)) {  // The chain of planes may end without a leaf.
    room.cell_tree.pop_back();
    room.cell_tree.back().pos = kNoChild;
  }
  return environment.structs.emplace_back(std::move(room));
}

void furnish(Rng& rng, CellRecord& room, const FloorPlan& plan, std::span<const ModelId> furniture) {
  for (int count = rng.pick({0, 0, 1, 2}); count > 0; --count) {
    const Vec spot = rng.in_cube(0.49F) * Vec{plan.room_size.x, plan.room_size.y, 0};
    room.statics.push_back({rng.pick(furniture), combine(room.frame, {spot, random_heading(rng)})});
    room.flags |= CellRecord::kHasStatics;
  }
}

/// Joins the rooms of a plan, with a site before each doorway. Most rooms see most others, not only their neighbours.
void connect(Rng& rng, World& world, const FloorPlan& plan, std::vector<CellRecord>& rooms) {
  for (std::size_t i = 0; i < rooms.size(); ++i) {
    for (const CellRecord& other : rooms) {
      if (other.id == rooms[i].id || rng.one_in(4)) continue;
      if (std::count(rooms[i].visible.begin(), rooms[i].visible.end(), short_id(other.id)) != 0) continue;
      rooms[i].visible.push_back(short_id(other.id));
    }
    for (const Doorway& doorway : plan.doorways(plan.tiles[i])) {
      const Wall wall = doorway.wall;
      const Vec across = to_vec(kSteps[raw(wall)]) * plan.room_size;
      world.sites.push_back({formatted("doorway-{}", world.sites.size()), rooms[i].id,
                             local_to_global(rooms[i].frame, (across * 0.25F) + Vec{0, 0, 0.005F}),
                             local_to_global(rooms[i].frame, across * 0.75F), 3});
      if (const auto j = plan.behind(plan.tiles[i], wall)) {
        join_rooms(rooms[i], plan.tiles[i].portal(wall), rooms[*j], plan.tiles[*j].portal(opposite(wall)));
      }
    }
  }
}

/// Gives the rooms, which are also added to the world.
std::vector<CellRecord> add_rooms(Rng& rng, World& world, LandblockRecord& landblock, const FloorPlan& plan,
                                  std::uint32_t flags, std::span<const ModelId> furniture) {
  Environment environment{.id = static_cast<EnvironmentId>(0x0D000001 + world.environments.size())};
  std::vector<CellRecord> rooms;
  for (const Tile& tile : plan.tiles) {
    const auto number = static_cast<ShortCellId>(raw(ShortCellId::first_room) + landblock.cell_count++);
    const Frame frame = combine(plan.frame, {to_vec(tile.at) * plan.room_size, {}});
    const CellStruct& geometry = struct_for(rng, environment, plan, tile);
    CellRecord& room = rooms.emplace_back(make_room(cell_in(landblock.id, number), environment.id, geometry, frame));
    room.flags = flags;
    for (PortalRecord& portal : room.portals) {
      if (portals_face_out(geometry.id)) portal.flags ^= PortalRecord::kRoomInFront;
    }
    furnish(rng, room, plan, furniture);
  }
  connect(rng, world, plan, rooms);
  world.environments.push_back(std::move(environment));
  world.cells.insert(world.cells.end(), rooms.begin(), rooms.end());
  return rooms;
}

}  // namespace

void add_random_house(Rng& rng, World& world, LandblockRecord& landblock, Vec ground,
                      std::span<const ModelId> furniture) {
  FloorPlan plan = one_room_plan(rng, ground + Vec{0, 0, rng.pick({0.0F, 0.0F, 0.02F, 0.3F})}, 6);
  for (int more = rng.between(0, 2); more > 0; --more) plan.dig(plan.tiles.size() - 1, Wall::north);
  Tile outside;
  outside.open(Wall::south);
  plan.tiles.front().open(Wall::south);
  if (rng.one_in(2)) {
    outside.open(Wall::north);
    plan.tiles.back().open(Wall::north);
  }

  Box box = plan.room_box();
  box.max.y += plan.room_size.y * static_cast<float>(plan.tiles.size() - 1);
  BuildingRecord building{next_shape_id(world), plan.frame};
  world.shapes.push_back(make_shape(building.model, shell_mesh(box, plan.doorways(outside)), Solidity::always));
  for (const CellRecord& room : add_rooms(rng, world, landblock, plan, CellRecord::kSeenOutside, furniture)) {
    const std::vector<BuildingPortalRecord> entrances = entrances_to(room);
    building.portals.insert(building.portals.end(), entrances.begin(), entrances.end());
  }
  landblock.buildings.push_back(std::move(building));

  const CellPoint step = adjust_to_outside(cell_in(landblock.id, ShortCellId::outdoors),
                                           local_to_global(plan.frame, {0, box.min.y - 1.5F, 0}));
  world.sites.push_back({formatted("entrance-{}", world.sites.size()),
                         step.cell,
                         {step.point.x, step.point.y, ground.z + 0.005F},
                         plan.frame.origin,
                         4});
}

void add_random_dungeon(Rng& rng, World& world, LandblockRecord& landblock, std::span<const ModelId> furniture) {
  FloorPlan plan = one_room_plan(rng, {rng.uniform(0, 60), rng.uniform(-60, 10), -12}, 10);
  const auto rooms = static_cast<std::size_t>(rng.between(6, 14));
  while (plan.tiles.size() < rooms) {
    const std::size_t from = rng.below(plan.tiles.size());
    plan.dig(from, rng.pick(kWalls));
  }
  add_rooms(rng, world, landblock, plan, 0, furniture);
}

}  // namespace samestep::world
