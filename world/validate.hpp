/// What makes a world consistent. Every check throws an `Error` that names the cause.
#pragma once

#include "world/source.hpp"

namespace samestep::world {

/// The data files count a polygon's vertices in one byte.
inline constexpr std::size_t kMaxPolygonVertices = 255;

/// Checks of one record in itself. The caller knows where the record came from, and adds that to the error.
void validate(const Shape& shape);
void validate(const SetupRecord& setup);
void validate(const Environment& environment);
void validate(const LandblockRecord& landblock);
void validate(const CellRecord& cell);

/// Reads every record of a source and checks that all that it names exists. Only a room's portal may lead to a cell
/// that is absent. The error starts with the source's name and the record.
void validate_references(const Source& source);

}  // namespace samestep::world
