/// The reference storage: a world as an object graph, traversed by plain recursion.
#pragma once

#include "core/scene/storage.hpp"
#include "world/source.hpp"

namespace samestep::oracle {

/// Parses records as they are asked for. Errors start with the source's name.
[[nodiscard]] std::shared_ptr<const Storage> open_storage(std::shared_ptr<const world::Source> source);

/// The order of the file for a source that is held whole; none for one that is read on demand.
[[nodiscard]] std::optional<LoadOrder> load_order_of(const world::Source& source);

/// Null if the source lacks it.
[[nodiscard]] std::shared_ptr<const world::CellStruct> find_cell_struct(const world::Source& source,
                                                                        EnvironmentId environment, std::uint32_t id);

}  // namespace samestep::oracle
