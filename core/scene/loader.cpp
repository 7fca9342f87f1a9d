#include "core/scene/loader.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/cells/cell_search.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

/// How deep the loading of one room's statics may set off the loading of other buildings' rooms.
constexpr int kMaxLoadNesting = 200;

/// How many parts, registrations and places for rooms one load may make. A few bytes of a file can ask for thousands.
constexpr std::size_t kMaxLoadedThings = 4'000'000;

/// A landblock while it loads.
struct Draft {
  LandblockRecord record;
  std::shared_ptr<Landblock> block;
  std::map<CellId, RoomPlan> waiting;  ///< The rooms whose loading has not begun.
  std::set<LandblockId> spills_into;   ///< The other landblocks that the statics of its rooms reach.
};

/// Loading is recursive: looking a room up loads it, in the middle of whatever asked.
class Loader final : public CellFinder {
 public:
  Loader(const Models& models, Rules rules) : CellFinder(models.storage().kernels()), models_(models), rules_(rules) {}

  /// Builds the terrain, after which the landblock exists. Returns false if the world lacks it.
  bool add(LandblockId id) {
    const Storage& storage = models_.storage();
    std::optional<LandblockRecord> record = storage.landblock(id);
    if (!record) return false;
    Draft& draft = drafts_[id];
    draft.block = std::make_shared<Landblock>(*record, storage.land_heights());
    draft.record = std::move(*record);
    for (const CellId room : storage.room_ids(id)) draft.waiting.emplace(room, storage.room(room));
    return true;
  }

  [[nodiscard]] const Draft& draft(LandblockId id) const { return drafts_.at(id); }

  /// The outdoors of all the landblocks, which have been added, and then the rooms.
  void load(const LoadOrder& order) {
    try {
      for (const LandblockId id : order.landblocks) load_outdoors(id);
      for (const CellId id : order.rooms) std::ignore = cell(id);
    } catch (const Refusal& refusal) {
      throw Error(refusal.what());  // No question is at fault, but the world's own records.
    }
  }

 private:
  void load_outdoors(LandblockId id) {
    Draft& draft = drafts_.at(id);
    const LandblockRecord& record = draft.record;
    for (std::uint32_t i = 0; i < record.buildings.size(); ++i) place_building(draft, i);
    if (record.resolved) {
      for (const ResolvedStatic& resolved : *record.resolved) restore_static(draft, resolved);
      return;
    }
    StaticName name{cell_in(id, ShortCellId::outdoors), 0};
    for (const Placement& placement : record.statics) {
      if (const auto position = on_land(id, placement.frame)) place_static(name, placement.model, *position, 1);
      ++name.index;
    }
    for (const SceneryPlacement& scenery : record.scenery) {
      place_static(name, scenery.model, scenery.position, scenery.scale);
      ++name.index;
    }
  }

  const Landblock* find_landblock(LandblockId id) override {
    const auto found = drafts_.find(id);
    return found == drafts_.end() ? nullptr : found->second.block.get();
  }

  /// Walks the graph of visible rooms depth first, and places each room's statics on the way back.
  /// Quirk: a waiting room's table is incomplete, so a static of a deeper room cannot spread through all its portals.
  const Room& load_room(CellId id) override {
    if (++nesting_ > kMaxLoadNesting) {
      throw Error("cell " + to_hex(id) + ": statics reach from building to building more than " +
                  std::to_string(kMaxLoadNesting) + " times in a row");
    }
    Draft& draft = drafts_.at(landblock_of(id));
    std::vector<std::pair<Room*, RoomPlan>> stack;
    stack.push_back(begin_room(draft, id));
    while (!stack.empty()) {
      auto& [room, plan] = stack.back();
      if (room->visible.size() == plan.visible.size()) {
        room->finish_loading();
        if (!draft.record.resolved) place_room_statics(*room, plan.statics);
        stack.pop_back();
      } else if (const Room* seen = draft.block->room(plan.visible[room->visible.size()])) {
        room->visible.push_back(seen);
      } else {
        stack.push_back(begin_room(draft, cell_in(landblock_of(id), plan.visible[room->visible.size()])));
      }
    }
    --nesting_;
    return *draft.block->room(short_id(id));
  }

  /// From here on the room exists, with an empty table.
  std::pair<Room*, RoomPlan> begin_room(Draft& draft, CellId id) {
    auto waiting = draft.waiting.extract(id);
    if (waiting.empty()) throw Error("the world has no cell " + to_hex(id) + ", though another record names it");
    auto& rooms = draft.block->rooms;
    const std::size_t index = room_index(short_id(id));
    if (index >= rooms.size()) {
      count_things(id, index + 1 - rooms.size());
      rooms.resize(index + 1);
    }
    rooms[index] = std::move(waiting.mapped().room);
    return {rooms[index].get(), std::move(waiting.mapped())};
  }

  /// The frame in its land cell; none if that is in another landblock, whereupon the thing is dropped.
  static std::optional<Position> on_land(LandblockId id, const Frame& frame) {
    const Position position = adjust_to_outside(position_in(cell_in(id, ShortCellId::outdoors), frame));
    if (position.cell == CellId::nowhere) throw Error("landblock " + to_hex(id) + " places something off the map");
    if (landblock_of(position.cell) != id) return std::nullopt;
    return position;
  }

  /// A building belongs to one land cell however far it extends, and replaces an earlier one there.
  void place_building(Draft& draft, std::uint32_t index) {
    const BuildingRecord& record = draft.record.buildings[index];
    const std::optional<Position> position = on_land(draft.record.id, record.frame);
    if (!position) return;
    auto building = std::make_unique<Building>(Building{index, models_.model(record.model)});
    Object object;
    object.set_model(*building->model);
    if (object.parts.empty()) throw Error("building " + to_hex(record.model) + " has no part to be its shell");
    building->shell = {object.parts.front().shape, *position, object.parts.front().scale};

    for (const BuildingPortalRecord& portal : record.portals) {
      const CellId room = cell_in(draft.record.id, portal.other_cell);
      if (has_room(draft, room)) {
        building->entrances.push_back({portal.other_cell, portal.other_portal});
      } else if (portal.other_portal != kNoPortal) {
        throw Error("building " + to_hex(record.model) + " leads to cell " + to_hex(room) + ", which the world lacks");
      }
    }
    draft.block->land[land_cell_index(position->cell)].building = building.get();
    draft.block->buildings.push_back(std::move(building));
  }

  static bool has_room(const Draft& draft, CellId id) {
    return draft.waiting.contains(id) || draft.block->room(short_id(id)) != nullptr;
  }

  [[nodiscard]] std::shared_ptr<Static> make_static(StaticName name, ModelId model, const Position& position,
                                                    float late_scale) {
    auto made = std::make_shared<Static>(Static{name, models_.model(model)});
    count_things(name.owner, 1 + made->model->shapes.size());
    made->object.set_model(*made->model);
    made->object.state.set(ObjectFlag::is_static);
    made->object.position = position;
    made->object.update_parts();
    made->object.set_scale(late_scale);
    made->object.extent = kernels().extent_of(made->object);
    return made;
  }

  void place_room_statics(const Room& room, const std::vector<Placement>& statics) {
    for (std::uint32_t i = 0; i < statics.size(); ++i) {
      place_static({room.id, i}, statics[i].model, position_in(room.id, statics[i].frame), 1);
    }
  }

  void place_static(StaticName name, ModelId model, const Position& position, float late_scale) {
    const Cell* home = cell(position.cell);
    if (home == nullptr) throw Error("scenery stands in cell " + to_hex(position.cell) + ", which the world lacks");
    const std::shared_ptr<Static> made = make_static(name, model, position, late_scale);
    CellList list;
    if (made->model->setup.cylinders.empty() || made->object.state.has(ObjectFlag::has_physics_bsp)) {
      find_cells_for_parts(*this, made->object, *home, list, rules_);
    } else {
      find_cells_for_cylinders(*this, made->object, false, list, rules_);
    }

    count_things(name.owner, list.size());
    Draft& owner = drafts_.at(landblock_of(name.owner));
    owner.block->statics.push_back(made);
    for (const CellList::Entry& entry : list) {
      if (entry.cell == nullptr) continue;
      made->cells.push_back(entry.key);
      Draft& host = drafts_.at(landblock_of(entry.key));
      if (!host.record.resolved) register_static(host, entry.key, made);
      if (is_indoor(name.owner) && &host != &owner) owner.spills_into.insert(host.record.id);
    }
  }

  void restore_static(Draft& draft, const ResolvedStatic& resolved) {
    const std::shared_ptr<Static> made = make_static(resolved.name, resolved.model, resolved.position, resolved.scale);
    made->cells = resolved.cells;
    draft.block->statics.push_back(made);
    for (const CellId id : resolved.cells) {
      const bool here = landblock_of(id) == draft.record.id && (is_land_cell(id) || has_room(draft, id));
      if (here) register_static(draft, id, made);
    }
  }

  void register_static(Draft& host, CellId id, const std::shared_ptr<Static>& made) {
    const_cast<Cell*>(cell(id))->statics.push_back(&made->object);  // The loader's own cell, not yet published.
    auto& held = host.block->statics;
    if (held.empty() || held.back() != made) held.push_back(made);
  }

  void count_things(CellId owner, std::size_t count) {
    things_ += count;
    if (things_ <= kMaxLoadedThings) return;
    throw Error("landblock " + to_hex(landblock_of(owner)) + ": loading makes more than the limit of " +
                std::to_string(kMaxLoadedThings) + " parts, registrations and rooms");
  }

  const Models& models_;
  Rules rules_;
  std::map<LandblockId, Draft> drafts_;
  int nesting_ = 0;
  std::size_t things_ = 0;
};

/// The landblocks at and around each of `centres`.
std::set<LandblockId> surroundings(const std::set<LandblockId>& centres) {
  std::set<LandblockId> ids;
  for (const LandblockId centre : centres) {
    for (int x = std::max(column_of(centre) - 1, 0); x <= std::min(column_of(centre) + 1, kMapLandblocks - 1); ++x) {
      for (int y = std::max(row_of(centre) - 1, 0); y <= std::min(row_of(centre) + 1, kMapLandblocks - 1); ++y) {
        ids.insert(landblock_at(x, y));
      }
    }
  }
  return ids;
}

/// The rooms of a neighbour that are worth loading: none if they have no exit, since nothing in them can then get out.
std::vector<CellId> rooms_that_may_spill(const Draft& draft) {
  std::vector<CellId> rooms;
  bool has_exit = false;
  for (const auto& [id, plan] : draft.waiting) {
    rooms.push_back(id);
    has_exit = has_exit || plan.has_exit;
  }
  return has_exit ? rooms : std::vector<CellId>{};
}

}  // namespace

std::vector<std::shared_ptr<const Landblock>> load_world(const Models& models, const LoadOrder& order, Rules rules) {
  Loader loader(models, rules);
  std::vector<std::shared_ptr<const Landblock>> blocks;
  LoadOrder present{.rooms = order.rooms};
  for (const LandblockId id : order.landblocks) {
    if (!loader.add(id)) continue;
    present.landblocks.push_back(id);
    blocks.push_back(loader.draft(id).block);
  }
  loader.load(present);
  return blocks;
}

// A landblock's lists depend on the statics of its neighbours. They depend on the order in which a neighbour's rooms
// load only if those rooms' statics spill over the border; that order in turn depends on the neighbour's own
// neighbours. So the set of landblocks that must come out exactly grows until nothing more spills into it. Mostly it
// stays at one.
std::shared_ptr<const Landblock> load_landblock(const Models& models, LandblockId id, Rules rules) {
  if (!is_on_map(id) || !models.storage().landblock(id)) return nullptr;
  std::set<LandblockId> exact{id};
  for (;;) {
    Loader loader(models, rules);
    LoadOrder order;
    for (const LandblockId near : surroundings(exact)) {
      if (!loader.add(near)) continue;
      order.landblocks.push_back(near);
      const auto rooms = near == id ? models.storage().room_ids(id) : rooms_that_may_spill(loader.draft(near));
      order.rooms.insert(order.rooms.end(), rooms.begin(), rooms.end());
    }
    loader.load(order);

    const std::size_t before = exact.size();
    for (const LandblockId near : order.landblocks) {
      const auto is_exact = [&](LandblockId target) { return exact.contains(target); };
      if (std::ranges::any_of(loader.draft(near).spills_into, is_exact)) exact.insert(near);
    }
    if (exact.size() == before) return loader.draft(id).block;
  }
}

}  // namespace samestep
