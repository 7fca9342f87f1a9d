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

const Room& CellFinder::load_room(CellId id) { throw Refusal("the world has no cell " + to_hex(id)); }

}  // namespace samestep
