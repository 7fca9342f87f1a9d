/// The cells that the boxes of an object's parts overlap.

#include <algorithm>
#include <utility>

#include "core/cells/cell_search.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

/// The most land cells that one object may cover: a square of 1.5 km.
constexpr std::int64_t kMaxCellsCovered = 4096;

/// A run of columns or rows of land cells, with both ends included.
struct Run {
  std::int64_t first = 0;
  std::int64_t last = 0;

  /// Takes in the cells from `low` to `high` metres, counted from the cell `origin` of their landblock.
  void cover(float low, float high, int origin) {
    first = std::min(first, std::int64_t{to_int(std::floor(low / kCellSide))} - origin);
    last = std::max(last, std::int64_t{to_int(std::floor(high / kCellSide))} - origin);
  }

  [[nodiscard]] Run placed_within(int at, Run bounds) const {
    return {std::max(at + first, bounds.first), std::min(at + last, bounds.last)};
  }
  [[nodiscard]] std::int64_t size() const { return std::max<std::int64_t>(last - first + 1, 0); }
};

class PartWalk {
 public:
  PartWalk(CellFinder& cells, std::span<const Part> parts, CellList& list, Rules rules)
      : cells_(cells), parts_(parts), list_(list), rules_(rules) {}

  void expand(const Cell& cell) {
    const LandblockId landblock = landblock_of(cell.id);
    if (is_indoor(cell.id)) {
      if (as_room(cell).expand_by_parts(parts_, list_, rules_)) add_outside_cells(landblock);
      return;
    }
    add_outside_cells(landblock);
    if (const Building* building = as_land(cell).building) enter_building(*building, landblock);
  }

 private:
  void enter_building(const Building& building, LandblockId landblock) {
    for (const Building::Entrance& entrance : building.entrances) {
      const Room& room = as_room(*cells_.cell(cell_in(landblock, entrance.room)));  // Even for no portal: it may load.
      if (entrance.portal == kNoPortal || !room.admits_parts(entrance.portal, parts_, rules_)) continue;
      list_.add(room.id, &room);
      expand(room);
    }
  }

  /// Adds the rectangle of land cells under the parts' boxes, once in a search.
  /// Quirks: ACE keeps to one landblock, and repeats the search from every part without resetting the extents.
  void add_outside_cells(LandblockId landblock) {
    if (std::exchange(outside_done_, true)) return;
    const bool overhangs = rules_.has(Rule::overhang_crosses_landblocks);
    const auto bounds = [&](std::int64_t block) {
      return overhangs ? Run{0, kMapCells - 1} : Run{block * kCellsPerSide, ((block + 1) * kCellsPerSide) - 1};
    };
    Run columns;
    Run rows;
    for (const Part& from : overhangs ? parts_.first(1) : parts_) {
      const Position anchor = adjust_to_outside(from.position);
      if (anchor.cell == CellId::nowhere) continue;
      const GridPoint at = cell_id_to_grid(anchor.cell);
      for (const Part& part : parts_) {
        const Box box = cells_.kernels().box_in_block(anchor, part, rules_);
        columns.cover(box.min.x, box.max.x, at.x % kCellsPerSide);
        rows.cover(box.min.y, box.max.y, at.y % kCellsPerSide);
      }
      add_rectangle(columns.placed_within(at.x, bounds(column_of(landblock))),
                    rows.placed_within(at.y, bounds(row_of(landblock))));
    }
  }

  void add_rectangle(Run columns, Run rows) {
    if (columns.size() * rows.size() > kMaxCellsCovered) {
      throw Refusal("an object with shape " + to_hex(parts_.front().shape->id) + " covers more than the limit of " +
                    std::to_string(kMaxCellsCovered) + " land cells");
    }
    for (auto x = static_cast<int>(columns.first); x <= columns.last; ++x) {
      for (auto y = static_cast<int>(rows.first); y <= rows.last; ++y) {
        if (const Cell* cell = cells_.cell(grid_to_cell_id({x, y}))) list_.add(cell->id, cell);
      }
    }
  }

  CellFinder& cells_;
  std::span<const Part> parts_;
  CellList& list_;
  Rules rules_;
  bool outside_done_ = false;
};

}  // namespace

void find_cells_for_parts(CellFinder& cells, const Object& object, const Cell& home, CellList& list, Rules rules) {
  if (object.parts.empty()) return;
  if (rules.has(Rule::fresh_cell_list)) list.clear();
  list.add(home.id, &home);
  PartWalk walk(cells, object.parts, list, rules);
  for (std::size_t i = 0; i < list.size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows.
    if (const Cell* cell = list[i].cell) walk.expand(*cell);
  }
}

}  // namespace samestep
