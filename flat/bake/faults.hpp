/// Mistakes that a careless bake makes, for proving that a comparison finds them. A fault spoils what is about to be
/// flattened: the assets are valid, and the traversal knows nothing of it.
#pragma once

#include <span>
#include <string_view>

namespace samestep {
struct CellRecord;
struct SetupRecord;
namespace oracle {
struct PhysicsGraph;
}  // namespace oracle
}  // namespace samestep

namespace samestep::bake {

struct Fault {
  std::string_view name;     ///< As it follows "fault:".
  std::string_view summary;  ///< What goes wrong, in a line.
  void (*spoil_tree)(oracle::PhysicsGraph& tree) = nullptr;
  void (*spoil_cell)(CellRecord& cell) = nullptr;
  void (*spoil_setup)(SetupRecord& setup) = nullptr;
};

[[nodiscard]] std::span<const Fault> faults();

}  // namespace samestep::bake
