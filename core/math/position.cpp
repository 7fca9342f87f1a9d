#include "core/math/position.hpp"

#include "platform/error.hpp"

namespace samestep {

Vec offset_between(LandblockId from, LandblockId to) {
  if (!is_on_map(from) || !is_on_map(to)) {
    throw Refusal("there is no offset from landblock " + to_hex(from) + " to " + to_hex(to) + ": one is off the map");
  }
  return {static_cast<float>(column_of(to) - column_of(from)) * kLandblockSide,
          static_cast<float>(row_of(to) - row_of(from)) * kLandblockSide, 0};
}

}  // namespace samestep
