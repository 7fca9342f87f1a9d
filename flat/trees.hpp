/// Trees over validated arrays, which must outlive them. No query allocates.
#pragma once

#include "core/collide/tree.hpp"
#include "flat/assets.hpp"

namespace samestep::flat {

/// The queries are in queries.cpp, and the two calls that take a transition in dispatcher.cpp.
class FlatTree final : public PhysicsTree {
 public:
  explicit FlatTree(const TreeArrays& arrays) : arrays_(arrays) {}

  Touching find_touching(const Sphere& sphere, Vec movement) const override;
  Resting find_walkable(const Descent& descent, Vec movement, const Footing& footing) const override;
  bool hits_walkable(const Sphere& sphere, const Footing& footing, Rules rules) const override;
  bool hits_solid(const Sphere& sphere, bool check_center) const override;
  SolidSearch find_solid_polygon(const Sphere& sphere, float search_radius, bool check_center,
                                 Rules rules) const override;
  std::optional<Polygon> static_overlap(const Sphere& sphere) const override;
  std::optional<Impact> time_of_impact(const Sphere& sphere, Vec movement) const override;
  Outcome find_collisions(Transition& t, TreeId id, float scale) const override;
  Outcome placement_insert(Transition& t) const override;
  std::optional<Polygon> polygon(PolygonId id) const override;

 private:
  /// Goes on with a search, whose `center_solid` and `polygon` are read as they stand. Returns its new `found`.
  bool search_solid(SolidSearch& search, const Sphere& sphere, float search_radius, bool check_center,
                    Rules rules) const;

  TreeArrays arrays_;
};

}  // namespace samestep::flat
