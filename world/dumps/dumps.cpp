#include "world/dumps/dumps.hpp"

#include <algorithm>
#include <set>

#include "core/land/grid.hpp"
#include "world/dumps/dump_files.hpp"
#include "world/format.hpp"
#include "world/meshes.hpp"

namespace samestep::world {
namespace {

using Cells = std::map<CellId, CellDump>;

bool is_exit(const PortalRecord& portal) { return portal.other_cell == ShortCellId::outdoors; }
bool has_exit(const CellRecord& room) { return std::any_of(room.portals.begin(), room.portals.end(), is_exit); }

/// In the landblock's coordinates.
std::vector<Vec> corners_of(const CellDump& cell, const PortalRecord& portal) {
  const std::vector<Polygon>& drawn = cell.geometry.polygons;
  const auto polygon = std::find_if(drawn.begin(), drawn.end(), [&](const auto& p) { return p.id == portal.polygon; });
  std::vector<Vec> corners = outline_of(*polygon, cell.geometry.vertices);
  for (Vec& corner : corners) corner = local_to_global(cell.room.frame, corner);
  return corners;
}

/// The neighbour's portal that leads back through the same opening.
std::uint16_t partner_of(const CellDump& cell, const PortalRecord& portal, const CellDump& neighbour) {
  const std::vector<Vec> corners = corners_of(cell, portal);
  const auto is_shared = [&](Vec other) {
    constexpr float kTolerance = 0.01F;
    return std::any_of(corners.begin(), corners.end(), [&](Vec own) { return length(own - other) < kTolerance; });
  };
  for (std::size_t i = 0; i < neighbour.room.portals.size(); ++i) {
    const PortalRecord& back = neighbour.room.portals[i];
    if (back.other_cell != short_id(cell.room.id)) continue;
    const std::vector<Vec> others = corners_of(neighbour, back);
    if (std::all_of(others.begin(), others.end(), is_shared)) return static_cast<std::uint16_t>(i);
  }
  return kNoPortal;
}

/// Pairs the portals and forgets absent cells. Gives the number of portals that lead to one.
std::size_t link_rooms(Cells& cells) {
  std::size_t dead_ends = 0;
  for (auto& [id, cell] : cells) {
    const LandblockId landblock = landblock_of(id);
    std::erase_if(cell.room.visible, [&](ShortCellId seen) { return !cells.contains(cell_in(landblock, seen)); });
    for (PortalRecord& portal : cell.room.portals) {
      const auto neighbour = cells.find(cell_in(landblock, portal.other_cell));
      if (neighbour != cells.end()) portal.other_portal = partner_of(cell, portal, neighbour->second);
      dead_ends += neighbour == cells.end() && !is_exit(portal) ? 1 : 0;
    }
  }
  return dead_ends;
}

/// Marks the rooms that have an exit, and all that can be seen or reached from them.
void mark_seen_outside(Cells& cells) {
  std::vector<CellId> pending;
  for (const auto& [id, cell] : cells) {
    if (has_exit(cell.room)) pending.push_back(id);
  }
  while (!pending.empty()) {
    const auto found = cells.find(pending.back());
    pending.pop_back();
    if (found == cells.end() || found->second.room.flags == CellRecord::kSeenOutside) continue;
    CellRecord& room = found->second.room;
    room.flags = CellRecord::kSeenOutside;
    for (const ShortCellId seen : room.visible) pending.push_back(cell_in(landblock_of(room.id), seen));
    for (const PortalRecord& portal : room.portals)
      pending.push_back(cell_in(landblock_of(room.id), portal.other_cell));
  }
}

/// The client dumps a house in the coordinates of whichever landblock it is centred on. Gives how many rooms moved.
std::size_t bring_houses_home(Cells& cells) {
  std::size_t moved = 0;
  for (auto& [id, cell] : cells) {
    Vec& origin = cell.room.frame.origin;
    const Vec blocks{std::floor(origin.x / kLandblockSide), std::floor(origin.y / kLandblockSide), 0};
    if (cell.room.flags != CellRecord::kSeenOutside || is_exactly_zero(blocks)) continue;
    origin -= blocks * kLandblockSide;
    ++moved;
  }
  return moved;
}

/// The height of the lowest doorstep of each landblock that has one.
std::map<LandblockId, float> ground_levels(const Cells& cells) {
  std::map<LandblockId, float> levels;
  for (const auto& [id, cell] : cells) {
    for (const PortalRecord& portal : cell.room.portals) {
      if (!is_exit(portal)) continue;
      const float sill = box_around(corners_of(cell, portal)).min.z;
      if (!std::isfinite(sill)) continue;
      float& level = levels.emplace(landblock_of(id), sill).first->second;
      level = std::min(level, sill);
    }
  }
  return levels;
}

/// Gives the world a table of heights that holds the levels, and each landblock the nearest of them.
void lay_ground(World& world, const std::map<LandblockId, float>& levels) {
  std::set<float> distinct{0};
  for (const auto& [id, level] : levels) distinct.insert(level);
  const std::vector<float> sorted(distinct.begin(), distinct.end());
  LandHeights& table = world.land_heights;
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = sorted[i * sorted.size() / table.size()];
  for (LandblockRecord& landblock : world.landblocks) {
    const float level = levels.contains(landblock.id) ? levels.at(landblock.id) : 0;
    const auto nearer = [level](float a, float b) { return std::abs(a - level) < std::abs(b - level); };
    const auto byte = std::min_element(table.begin(), table.end(), nearer) - table.begin();
    landblock.heights.fill(static_cast<std::uint8_t>(byte));
  }
}

/// Lets a mover in by the room's exits, from the land cell of the room's origin, where the game has its building.
void add_entrances(LandblockRecord& landblock, const CellRecord& room, ModelId shell) {
  const auto land_cell = [&](const Frame& frame) { return adjust_to_outside(room.id, frame.origin).cell; };
  if (landblock_of(land_cell(room.frame)) != landblock.id || land_cell(room.frame) == CellId::nowhere) return;
  auto building = std::find_if(landblock.buildings.begin(), landblock.buildings.end(),
                               [&](const BuildingRecord& b) { return land_cell(b.frame) == land_cell(room.frame); });
  if (building == landblock.buildings.end()) building = landblock.buildings.insert(building, {shell, room.frame});
  for (BuildingPortalRecord& entrance : entrances_to(room)) building->portals.push_back(std::move(entrance));
}

/// Each landblock gets one environment, with a struct for each room.
void add_room(World& world, CellDump cell, ModelId shell) {
  const LandblockId landblock = landblock_of(cell.room.id);
  if (world.landblocks.empty() || world.landblocks.back().id != landblock) {
    world.landblocks.push_back({.id = landblock});
    world.environments.push_back({.id = static_cast<EnvironmentId>(0x0D000001 + world.environments.size())});
  }
  cell.room.environment = world.environments.back().id;
  cell.room.cell_struct = cell.geometry.id = world.landblocks.back().cell_count++;
  if (has_exit(cell.room)) add_entrances(world.landblocks.back(), cell.room, shell);
  world.environments.back().structs.push_back(std::move(cell.geometry));
  world.cells.push_back(std::move(cell.room));
}

}  // namespace

DumpWorld read_dumps(const std::filesystem::path& file_or_folder) {
  DumpFiles dumps = read_dump_files(file_or_folder);
  mark_seen_outside(dumps.cells);
  const std::size_t moved = bring_houses_home(dumps.cells);
  const std::size_t dead_ends = link_rooms(dumps.cells);
  const std::map<LandblockId, float> levels = ground_levels(dumps.cells);

  std::vector<std::string> notes{
      "Dumps hold no trees: these were built by samestep and are not the game's, so ties may fall otherwise."};
  if (!dumps.cells.empty()) {
    notes.emplace_back(
        "Dumps hold no terrain or statics: the ground is flat, at each landblock's lowest exit or at 0.");
  }
  if (!dumps.shapes.empty()) notes.emplace_back("Dumped shapes have no position, so they serve for tree queries only.");
  if (dead_ends != 0) notes.push_back(formatted("Portals that lead to a cell with no dump: {}.", dead_ends));
  if (moved != 0) notes.push_back(formatted("Rooms moved by multiples of 192 m into their own landblock: {}.", moved));

  World world{.provenance = {.game_geometry = true, .built_trees = true}};
  ModelId shell{0x0100FFFF};
  while (dumps.shapes.contains(shell)) shell = ModelId{raw(shell) + 1};
  for (auto& [id, cell] : dumps.cells) add_room(world, std::move(cell), shell);
  lay_ground(world, levels);
  const auto has_house = [](const LandblockRecord& landblock) { return !landblock.buildings.empty(); };
  if (std::any_of(world.landblocks.begin(), world.landblocks.end(), has_house)) {
    dumps.shapes.emplace(shell, make_shape(shell, Mesh{}));
    world.names.models[shell] = "empty-shell";
    notes.emplace_back("Each house with an exit was given a building with an empty shell, so that it can be entered.");
  }
  for (auto& [id, shape] : dumps.shapes) world.shapes.push_back(std::move(shape));
  notes.insert(notes.end(), dumps.notes.begin(), dumps.notes.end());
  return {std::move(world), std::move(notes)};
}

}  // namespace samestep::world
