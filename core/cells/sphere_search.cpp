/// The cells that spheres overlap.

#include <algorithm>
#include <utility>

#include "core/cells/cell_search.hpp"

namespace samestep {
namespace {

/// One search for the cells that some spheres overlap.
class SphereWalk {
 public:
  SphereWalk(CellFinder& cells, const SphereSearch& search, CellList& list, Rules rules)
      : cells_(cells), search_(search), list_(list), rules_(rules) {}

  CellsFound run() {
    if (rules_.has(Rule::fresh_cell_list)) list_.clear();
    const Cell* start = cells_.cell(search_.start);
    if (is_indoor(search_.start)) {
      found_.hits_interior_cell = true;
      list_.add(search_.start, start);
    } else {
      add_outside_cells();
    }
    if (start == nullptr) {
      if (search_.want_cell) found_.containing_cell = CellId::nowhere;
      if (is_indoor(search_.start) && !search_.keep_unseen) prune(nullptr);
      return found_;
    }

    for (std::size_t i = 0; i < list_.size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows.
      if (const Cell* cell = list_[i].cell) expand(*cell);
    }
    if (search_.want_cell) found_.containing_cell = containing_cell();
    if (found_.containing_cell && is_indoor(*found_.containing_cell)) {
      found_.hits_interior_cell = true;
    } else if (is_indoor(search_.start) && !search_.keep_unseen) {
      prune(&as_room(*start));
    }
    return found_;
  }

 private:
  /// Quirk: no block offset is applied, so spheres meet the rooms of another landblock as if they were in it.
  void expand(const Cell& cell) {
    if (is_indoor(cell.id)) {
      if (as_room(cell).expand_by_spheres(search_.spheres, list_, rules_)) add_outside_cells();
      return;
    }
    add_outside_cells();
    if (const Building* building = as_land(cell).building) enter_building(*building, landblock_of(cell.id));
  }

  /// The portals' polygons play no part.
  void enter_building(const Building& building, LandblockId landblock) {
    for (const Building::Entrance& entrance : building.entrances) {
      const Room& room = as_room(*cells_.cell(cell_in(landblock, entrance.room)));  // Even for no portal: it may load.
      if (entrance.portal == kNoPortal) continue;
      if (std::ranges::any_of(search_.spheres, [&](const Sphere& s) { return room.is_touched_by(s, rules_); })) {
        found_.hits_interior_cell = true;
        list_.add(room.id, &room);
      }
    }
  }

  /// Doing it again would add nothing.
  void add_outside_cells() {
    if (!std::exchange(outside_done_, true))
      cells_.kernels().add_outside_cells(cells_, search_.start, search_.spheres, list_);
  }

  /// The first room that holds the first sphere's centre, and otherwise the last such land cell.
  [[nodiscard]] std::optional<CellId> containing_cell() const {
    std::optional<CellId> answer;
    for (const CellList::Entry& entry : list_) {
      if (entry.cell == nullptr) continue;
      const Vec center = search_.spheres.front().center - block_offset(search_.start, entry.key);
      if (!point_in_cell(cells_.kernels(), *entry.cell, center, rules_)) continue;
      answer = entry.key;
      if (is_indoor(entry.key)) break;
    }
    return answer;
  }

  /// Removes the cells that `start` cannot see, which includes all land cells. Placeholders stay.
  void prune(const Room* start) {
    const auto is_seen = [&](const Cell* cell) {
      return start != nullptr && (cell == start || std::ranges::find(start->visible, cell) != start->visible.end());
    };
    for (std::size_t i = 0; i < list_.size();) {
      if (list_[i].cell == nullptr || is_seen(list_[i].cell)) {
        ++i;
      } else if (rules_.has(Rule::fresh_cell_list)) {
        list_.replace_with_last(i);
      } else {
        list_.remove(i);
      }
    }
  }

  CellFinder& cells_;
  const SphereSearch& search_;
  CellList& list_;
  Rules rules_;
  CellsFound found_;
  bool outside_done_ = false;
};

}  // namespace

bool point_in_cell(Kernels& kernels, const Cell& cell, Vec point, Rules rules) {
  if (is_indoor(cell.id)) return as_room(cell).contains(point, rules);
  return kernels.find_ground(as_land(cell).patch(), point) != nullptr;
}

void add_cells_under(CellFinder& cells, GridPoint at, const Sphere& sphere, CellList& list) {
  const auto add = [&](int x, int y) {
    if (const Cell* cell = cells.cell(grid_to_cell_id({x, y}))) list.add(cell->id, cell);
  };
  const auto add_north_and_south = [&](int column) {
    if (sphere.center.y > kCellSide - sphere.radius) add(column, at.y + 1);
    if (sphere.center.y < sphere.radius) add(column, at.y - 1);
  };
  add(at.x, at.y);
  if (sphere.center.x > kCellSide - sphere.radius) {
    add(at.x + 1, at.y);
    add_north_and_south(at.x + 1);
  }
  if (sphere.center.x < sphere.radius) {
    add(at.x - 1, at.y);
    add_north_and_south(at.x - 1);
  }
  add_north_and_south(at.x);
}

CellsFound find_cell_list(CellFinder& cells, const SphereSearch& search, CellList& list, Rules rules) {
  return SphereWalk(cells, search, list, rules).run();
}

void find_cells_for_cylinders(CellFinder& cells, const Object& object, bool keep_unseen, CellList& list, Rules rules) {
  constexpr std::size_t kMostCylinders = 10;  // The game's own limit: further ones collide, but add no cells.
  const std::vector<Cylinder>& cylinders = object.model->setup.cylinders;
  const std::size_t count = std::min(cylinders.size(), kMostCylinders);
  std::array<Sphere, kMostCylinders> spheres;
  for (std::size_t i = 0; i < count; ++i) {
    spheres[i] = {local_to_global(object.position.frame(), cylinders[i].base), cylinders[i].radius};
  }
  find_cell_list(cells, {.start = object.position.cell, .spheres = {spheres.data(), count}, .keep_unseen = keep_unseen},
                 list, rules);
}

AdjustedPosition adjust_position(CellFinder& cells, Position position, Vec local_point, Rules rules) {
  if (!is_in_range(position.cell)) return {position};
  if (is_indoor(position.cell)) {
    const Cell* cell = cells.cell(position.cell);
    if (cell == nullptr) return {position};
    const Room& room = as_room(*cell);
    const Vec point = local_to_global(position.frame(), local_point);
    if (room.contains(point, rules)) return {position, &room};
    for (const Room* seen : room.visible) {
      if (seen->contains(point, rules)) return {position_in(seen->id, position.frame()), seen};
    }
    if (!room.seen_outside) return {position};
  }
  position = adjust_to_outside(position);
  return {position, cells.cell(position.cell)};
}

}  // namespace samestep
