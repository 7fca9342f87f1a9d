#include "harness/shrink/edits.hpp"

#include <cstring>

namespace samestep {
namespace {

void gather_ids(const Type& type, const void* value, std::set<std::uint32_t>& ids) {
  if (type.kind == Kind::id && type.size == sizeof(std::uint32_t)) {
    std::uint32_t id = 0;
    std::memcpy(&id, value, sizeof id);
    ids.insert(id);
  }
  for (std::size_t i = 0; type.is_container() && i < type.count(value); ++i) {
    gather_ids(*type.element, type.at(value, i), ids);
  }
  for (const Field& field : type.fields) gather_ids(*field.type, field.in(value), ids);
}

std::set<std::uint32_t> models_used(const world::World& world, std::set<std::uint32_t> used) {
  const auto add = [&](const auto& placed) {
    for (const auto& each : placed) used.insert(raw(each.model));
  };
  for (const LandblockRecord& landblock : world.landblocks) {
    add(landblock.statics);
    add(landblock.buildings);
    add(landblock.scenery);
    if (landblock.resolved) add(*landblock.resolved);
  }
  for (const CellRecord& room : world.cells) add(room.statics);
  for (const SetupRecord& setup : world.setups) {
    if (!used.contains(raw(setup.id))) continue;
    for (const ModelId part : setup.parts) used.insert(raw(part));
  }
  return used;
}

}  // namespace

std::set<std::uint32_t> ids_in(const Value& value) {
  std::set<std::uint32_t> ids;
  gather_ids(value.type(), value.get(), ids);
  return ids;
}

void remove_rooms(world::World& world, const std::function<bool(CellId)>& goes) {
  const auto is_gone = [&](CellId id) { return is_indoor(id) && goes(id); };
  const auto forget = [&](std::vector<ShortCellId>& rooms, LandblockId landblock) {
    std::erase_if(rooms, [&](ShortCellId id) { return is_gone(cell_in(landblock, id)); });
  };
  std::erase_if(world.cells, [&](const CellRecord& room) { return is_gone(room.id); });
  for (CellRecord& room : world.cells) forget(room.visible, landblock_of(room.id));
  for (LandblockRecord& landblock : world.landblocks) {
    for (BuildingRecord& building : landblock.buildings) {
      std::erase_if(building.portals,
                    [&](const BuildingPortalRecord& way) { return is_gone(cell_in(landblock.id, way.other_cell)); });
      for (BuildingPortalRecord& way : building.portals) forget(way.visible, landblock.id);
    }
    if (!landblock.resolved) continue;
    for (ResolvedStatic& object : *landblock.resolved) std::erase_if(object.cells, is_gone);
  }
}

void remove_unused(world::World& world, const std::set<std::uint32_t>& named) {
  const std::set<std::uint32_t> models = models_used(world, named);
  std::erase_if(world.shapes, [&](const world::Shape& shape) { return !models.contains(raw(shape.id)); });
  std::erase_if(world.setups, [&](const SetupRecord& setup) { return !models.contains(raw(setup.id)); });

  std::set<std::pair<EnvironmentId, std::uint32_t>> structs;
  for (const CellRecord& room : world.cells) structs.emplace(room.environment, room.cell_struct);
  for (world::Environment& environment : world.environments) {
    std::erase_if(environment.structs,
                  [&](const world::CellStruct& each) { return !structs.contains({environment.id, each.id}); });
  }
  std::erase_if(world.environments, [](const world::Environment& each) { return each.structs.empty(); });
}

OpenWorld open_in_memory(world::World world, std::string name) {
  return OpenWorld(world::source_of(std::move(world), {.name = std::move(name)}));
}

std::size_t count_polygons(const world::World& world) {
  std::size_t count = 0;
  for (const world::Shape& shape : world.shapes) count += shape.polygons.size();
  for (const world::Environment& environment : world.environments) {
    for (const world::CellStruct& room : environment.structs) count += room.physics_polygons.size();
  }
  return count;
}

}  // namespace samestep
