/// The tree queries, following indices. A query is a struct that says what to do at a leaf, and at a node whose plane
/// the sphere straddles. The common descent between those is one loop.
#include <algorithm>
#include <utility>

#include "flat/trees.hpp"

namespace samestep::flat {
namespace {

// The next three are the core's tests without the `+ 0` of `dot`, which only changes the sign of a zero. Their results
// are only ever compared, and no comparison sees that sign.

float distance_sq(Vec a, Vec b) {
  const Vec gap = a - b;
  return dot_xy(gap, gap) + (gap.z * gap.z);
}

bool reaches(const Sphere& sphere, const Sphere& bound) {
  const float reach = bound.radius + sphere.radius;
  return distance_sq(bound.center, sphere.center) < reach * reach;
}

float height_over(const Plane& plane, Vec point) {
  return (dot_xy(plane.normal, point) + (plane.normal.z * point.z)) + plane.d;
}

Polygon polygon_of(const TreeArrays& tree, const Face& face) {
  return {face.plane, tree.vertices.subspan(face.first, face.count), face.id};
}

std::span<const std::uint16_t> faces_in(const TreeArrays& tree, const Leaf& leaf) {
  return tree.leaf_polygons.subspan(leaf.first, leaf.count);
}

/// Offers a leaf's polygons to `accept` in order, until it takes one. Those whose plane the sphere does not cut are
/// passed over: that is the first thing that `polygon_hits_sphere` asks, and every query asks for that.
template <class Accept>
bool any_cut_by(const Sphere& sphere, const TreeArrays& tree, const Leaf& leaf, Accept accept) {
  for (const std::uint16_t index : faces_in(tree, leaf)) {
    const Face& face = tree.faces[index];
    if (std::abs(height_over(face.plane, sphere.center)) > sphere.radius - kEpsilon) continue;
    if (accept(polygon_of(tree, face))) return true;
  }
  return false;
}

/// What the queries have in common.
struct Query {
  const TreeArrays& tree;
  Sphere sphere;
  float reach = sphere.radius - kEpsilon;  ///< A plane that is nearer than this is straddled.

  [[nodiscard]] bool enters(const Sphere& bound) const { return reaches(sphere, bound); }
};

/// Goes down from `link` for as long as the sphere is on one side. At a plane that it straddles the positive side
/// comes first, unless the query has a `fork` of its own. A missing child, or a leaf without polygons, gives false.
template <class Q>
bool visit(Q& query, Link link) {
  const Node* const nodes = query.tree.nodes.data();
  while (link >= 0) {
    const Node& node = nodes[link];
    if (!query.enters(node.bound)) return false;
    const float height = height_over(node.plane, query.sphere.center);
    if (height >= query.reach) {
      link = node.pos;
    } else if (height <= -query.reach) {
      link = node.neg;
    } else if constexpr (requires { query.fork(node, height); }) {
      return query.fork(node, height);
    } else {
      if (visit(query, node.pos)) return true;
      link = node.neg;
    }
  }
  if (link == kNoChild) return false;
  const Leaf& leaf = query.tree.leaves[leaf_index(link)];
  return leaf.count != 0 && query.at(leaf);
}

struct TouchingQuery : Query {
  Vec movement;
  std::optional<Polygon>& touched;

  bool at(const Leaf& leaf) {
    return enters(leaf.bound) && any_cut_by(sphere, tree, leaf, [&](const Polygon& polygon) {
             const Touch touch = moving_sphere_hits(polygon, sphere, movement);
             if (touch == Touch::miss) return false;
             touched = polygon;
             return touch == Touch::hit;
           });
  }
};

/// It never gives true, so that both sides of a plane are visited, each with the sphere as it then is.
struct WalkableQuery : Query {
  Vec movement;
  Footing footing;
  Resting& resting;

  bool at(const Leaf& leaf) {
    return enters(leaf.bound) && any_cut_by(sphere, tree, leaf, [&](const Polygon& polygon) {
             if (!walkable_hits_sphere(polygon, sphere, footing)) return false;
             if (const std::optional<Descent> raised =
                     adjust_sphere_to_plane(polygon.plane, resting.descent, movement)) {
               resting = {*raised, polygon};
               sphere = raised->sphere;
             }
             return false;
           });
  }
};

struct SupportQuery : Query {
  Footing footing;
  Rules rules;

  bool at(const Leaf& leaf) {
    return enters(leaf.bound) && any_cut_by(sphere, tree, leaf, [&](const Polygon& polygon) {
             if (!walkable_hits_sphere(polygon, sphere, footing)) return false;
             return check_walkable(polygon, sphere, footing.up, Support::half_radius, rules);
           });
  }
};

/// Visits a child that does not hold the sphere's centre.
template <class Q>
bool visit_far_side(Q& query, Link link) {
  const bool check_center = std::exchange(query.check_center, false);
  const bool found = visit(query, link);
  query.check_center = check_center;
  return found;
}

struct SolidQuery : Query {
  bool check_center;

  bool fork(const Node& node, float height) {
    if (height < 0) return visit_far_side(*this, node.pos) || visit(*this, node.neg);
    return visit(*this, node.pos) || visit_far_side(*this, node.neg);
  }

  bool at(const Leaf& leaf) {
    if (check_center && leaf.solid != 0) return true;
    return enters(leaf.bound) &&
           any_cut_by(sphere, tree, leaf, [&](const Polygon& polygon) { return polygon_hits_sphere(polygon, sphere); });
  }
};

/// Stores the first polygon of the leaf that the sphere overlaps, if there is one.
bool store_overlapped(const Query& query, const Leaf& leaf, std::optional<Polygon>& slot) {
  return any_cut_by(query.sphere, query.tree, leaf, [&](const Polygon& polygon) {
    if (!polygon_hits_sphere(polygon, query.sphere)) return false;
    slot = polygon;
    return true;
  });
}

struct SolidPolygonQuery : Query {
  bool check_center;
  bool on_plane_is_behind;
  SolidSearch& search;

  bool fork(const Node& node, float height) {
    const bool behind = height < 0 || (height == 0 && on_plane_is_behind);
    visit(*this, behind ? node.neg : node.pos);
    // Quirk: a polygon on the near side ends the search, but is a hit only if the centre is in a solid leaf.
    return search.polygon ? search.center_solid : visit_far_side(*this, behind ? node.pos : node.neg);
  }

  bool at(const Leaf& leaf) {
    if (check_center && leaf.solid != 0) search.center_solid = true;
    return (enters(leaf.bound) && store_overlapped(*this, leaf, search.polygon)) || search.center_solid;
  }
};

/// A NaN is not far, where for the queries above it does not reach.
bool is_far(const Sphere& bound, Vec center, float limit) { return distance_sq(center, bound.center) >= limit * limit; }

struct OverlapQuery : Query {
  std::optional<Polygon>& overlapped;

  [[nodiscard]] bool enters(const Sphere& bound) const {
    return !is_far(bound, sphere.center, bound.radius + sphere.radius);
  }
  bool at(const Leaf& leaf) { return enters(leaf.bound) && store_overlapped(*this, leaf, overlapped); }
};

/// It never gives true: there is no early exit.
struct ImpactQuery : Query {
  static constexpr float kSlack = 0.1F;

  Vec movement;
  float travel;
  std::optional<Impact>& best;

  [[nodiscard]] bool enters(const Sphere& bound) const {
    return !is_far(bound, sphere.center, ((sphere.radius + bound.radius) + travel) + kSlack);
  }

  bool at(const Leaf& leaf) {
    if (!enters(leaf.bound)) return false;
    for (const std::uint16_t index : faces_in(tree, leaf)) {
      const Polygon polygon = polygon_of(tree, tree.faces[index]);
      if (dot(movement, polygon.plane.normal) >= 0) continue;
      const bool at_start = polygon_hits_sphere(polygon, sphere);
      if (!at_start && !polygon_hits_sphere(polygon, {sphere.center + movement, sphere.radius})) continue;
      const float time = at_start ? 0.0F : 1.0F;
      if (!best || time < best->time) best = Impact{polygon, time};
    }
    return false;
  }
};

template <class Q>
bool run(Q query) {
  return !query.tree.nodes.empty() && visit(query, 0);
}

}  // namespace

Touching FlatTree::find_touching(const Sphere& sphere, Vec movement) const {
  Touching touching;
  touching.hit = run(TouchingQuery{{arrays_, sphere}, movement, touching.polygon});
  return touching;
}

Resting FlatTree::find_walkable(const Descent& descent, Vec movement, const Footing& footing) const {
  Resting resting{descent};
  run(WalkableQuery{{arrays_, descent.sphere}, movement, footing, resting});
  return resting;
}

bool FlatTree::hits_walkable(const Sphere& sphere, const Footing& footing, Rules rules) const {
  return run(SupportQuery{{arrays_, sphere}, footing, rules});
}

bool FlatTree::hits_solid(const Sphere& sphere, bool check_center) const {
  return run(SolidQuery{{arrays_, sphere}, check_center});
}

SolidSearch FlatTree::find_solid_polygon(const Sphere& sphere, float search_radius, bool check_center,
                                         Rules rules) const {
  SolidSearch search;
  search_solid(search, sphere, search_radius, check_center, rules);
  return search;
}

bool FlatTree::search_solid(SolidSearch& search, const Sphere& sphere, float search_radius, bool check_center,
                            Rules rules) const {
  const bool on_plane_is_behind = !rules.has(Rule::placement_pushes_out);
  search.found =
      run(SolidPolygonQuery{{arrays_, sphere, search_radius - kEpsilon}, check_center, on_plane_is_behind, search});
  return search.found;
}

std::optional<Polygon> FlatTree::static_overlap(const Sphere& sphere) const {
  std::optional<Polygon> overlapped;
  run(OverlapQuery{{arrays_, sphere}, overlapped});
  return overlapped;
}

std::optional<Impact> FlatTree::time_of_impact(const Sphere& sphere, Vec movement) const {
  std::optional<Impact> best;
  const float travel = length(movement);
  run(ImpactQuery{{arrays_, sphere, sphere.radius + travel}, movement, travel, best});
  return best;
}

std::optional<Polygon> FlatTree::polygon(PolygonId id) const {
  const auto found =
      std::partition_point(arrays_.faces.begin(), arrays_.faces.end(), [id](const Face& face) { return face.id < id; });
  if (found == arrays_.faces.end() || found->id != id) return std::nullopt;
  return polygon_of(arrays_, *found);
}

}  // namespace samestep::flat
