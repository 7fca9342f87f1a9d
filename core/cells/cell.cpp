#include "core/cells/cell.hpp"

#include "core/cells/cell_finder.hpp"
#include "platform/error.hpp"

namespace samestep {

Landblock::Landblock(const LandblockRecord& record, const LandHeights& land_heights)
    : id(record.id), terrain(record, land_heights) {
  for (std::size_t i = 0; i < land.size(); ++i) {
    land[i].id = land_cell_id(id, i);
    land[i].terrain = &terrain;
  }
}

const Cell* CellFinder::look_up(CellId id) {
  if (id == CellId::nowhere) return nullptr;
  const Landblock* block = landblock(landblock_of(id));
  if (block == nullptr) return nullptr;
  if (!is_indoor(id)) return is_land_cell(id) ? &block->land[land_cell_index(id)] : nullptr;
  const Room* room = block->room(short_id(id));
  return room != nullptr ? room : &load_room(id);
}

const Room& CellFinder::load_room(CellId id) { throw Refusal("the world has no cell " + to_hex(id)); }

}  // namespace samestep
