#pragma once

#include <vector>

#include "core/collide/tree.hpp"
#include "flat/assets.hpp"
#include "flat/kernels/lanes.hpp"

namespace samestep::flat {

/// A room's volume. Only the chain of positive children counts, and no answer depends on its order, so its planes are
/// tested four at a time.
class FlatCellTree final : public CellTree {
 public:
  explicit FlatCellTree(std::span<const CellNode> nodes);

  bool point_in_cell_tree(Vec point, Rules rules) const override { return contains(lanes_of(point), rules); }
  Containment sphere_in_cell_tree(const Sphere& sphere, Rules rules) const override;
  bool box_in_cell_tree(const Box& box) const override;

  [[nodiscard]] bool contains(Lanes point, Rules rules) const {
    const Lanes least(rules.has(Rule::rounded_limits) ? 0 : -kEpsilon);
    return !any_height(point, [&](Lanes heights) { return heights < least; });
  }

  /// Whether `sphere_in_cell_tree` is anything but `outside`.
  [[nodiscard]] bool is_touched_by(Lanes center, float radius, Rules rules) const {
    const Lanes limit(-(radius + kSphereMargin));
    if (rules.has(Rule::rounded_limits)) return !any_height(center, [&](Lanes heights) { return heights < limit; });
    return !any_height(center, [&](Lanes heights) { return heights <= limit; });
  }

  /// The plane of the chain whose normal is most nearly `direction`.
  [[nodiscard]] std::optional<Plane> plane_facing(Vec direction) const;

 private:
  template <class Test>
  [[nodiscard]] bool any_height(Lanes point, Test test) const {
    const FourVecs everywhere = FourVecs::all(point);
    for (const FourPlanes& planes : planes_) {
      if (xsimd::any(test(planes.heights(everywhere)))) return true;
    }
    return false;
  }

  std::vector<FourPlanes> planes_;  ///< The last plane is repeated to fill its group.
};

}  // namespace samestep::flat
