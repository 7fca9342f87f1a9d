/// The tree queries, following indices. A query is a struct that says what to do at a node and at a leaf.
#include <algorithm>

#include "flat/trees.hpp"

namespace samestep::flat {
namespace {

Link root_of(const TreeArrays& tree) { return tree.nodes.empty() ? kNoChild : 0; }

Polygon polygon_of(const TreeArrays& tree, const Face& face) {
  return {face.plane, tree.vertices.subspan(face.first, face.count), face.id};
}

/// Offers a leaf's polygons to `accept` in order, until it takes one.
template <class Accept>
bool any_polygon(const TreeArrays& tree, const Leaf& leaf, Accept accept) {
  for (const std::uint16_t index : tree.leaf_polygons.subspan(leaf.first, leaf.count)) {
    if (accept(polygon_of(tree, tree.faces[index]))) return true;
  }
  return false;
}

/// Hands a child to the query. A missing one, or a leaf without polygons, gives false.
template <class Query, class... Flag>
bool visit(Query& query, Link link, Flag... check_center) {
  if (link >= 0) return query.at(query.tree.nodes[static_cast<std::size_t>(link)], check_center...);
  if (link == kNoChild) return false;
  const Leaf& leaf = query.tree.leaves[leaf_index(link)];
  return leaf.count != 0 && query.at(leaf, check_center...);
}

/// Visits the sides of the plane that are within `reach` of `center`, the positive one first, until one gives true.
template <class Query>
bool descend(Query& query, const Node& node, Vec center, float reach) {
  const float height = plane_distance(node.plane, center);
  if (height >= reach) return visit(query, node.pos);
  if (height <= -reach) return visit(query, node.neg);
  return visit(query, node.pos) || visit(query, node.neg);
}

/// The descent that most queries have in common.
template <class Query>
bool descend(Query& query, const Node& node, const Sphere& sphere) {
  return spheres_overlap(node.bound, sphere) && descend(query, node, sphere.center, sphere.radius - kEpsilon);
}

struct TouchingQuery {
  const TreeArrays& tree;
  Sphere sphere;
  Vec movement;
  std::optional<Polygon>& touched;

  bool at(const Node& node) { return descend(*this, node, sphere); }

  bool at(const Leaf& leaf) {
    if (!spheres_overlap(leaf.bound, sphere)) return false;
    return any_polygon(tree, leaf, [&](const Polygon& polygon) {
      const Touch touch = moving_sphere_hits(polygon, sphere, movement);
      if (touch == Touch::miss) return false;
      touched = polygon;
      return touch == Touch::hit;
    });
  }
};

/// It never gives true, so that both sides of a plane are visited, each with the sphere as it then is.
struct WalkableQuery {
  const TreeArrays& tree;
  Vec movement;
  Footing footing;
  Resting& resting;

  bool at(const Node& node) { return descend(*this, node, resting.descent.sphere); }

  bool at(const Leaf& leaf) {
    if (!spheres_overlap(leaf.bound, resting.descent.sphere)) return false;
    return any_polygon(tree, leaf, [&](const Polygon& polygon) {
      if (!walkable_hits_sphere(polygon, resting.descent.sphere, footing)) return false;
      const std::optional<Descent> raised = adjust_sphere_to_plane(polygon.plane, resting.descent, movement);
      if (raised) resting = {*raised, polygon};
      return false;
    });
  }
};

struct SupportQuery {
  const TreeArrays& tree;
  Sphere sphere;
  Footing footing;
  Rules rules;

  bool at(const Node& node) { return descend(*this, node, sphere); }

  bool at(const Leaf& leaf) {
    if (!spheres_overlap(leaf.bound, sphere)) return false;
    return any_polygon(tree, leaf, [&](const Polygon& polygon) {
      if (!walkable_hits_sphere(polygon, sphere, footing)) return false;
      return check_walkable(polygon, sphere, footing.up, Support::half_radius, rules);
    });
  }
};

struct SolidQuery {
  const TreeArrays& tree;
  Sphere sphere;

  bool at(const Node& node, bool check_center) {
    if (!spheres_overlap(node.bound, sphere)) return false;
    const float height = plane_distance(node.plane, sphere.center);
    const float reach = sphere.radius - kEpsilon;
    if (height >= reach) return visit(*this, node.pos, check_center);
    if (height <= -reach) return visit(*this, node.neg, check_center);
    const bool behind = height < 0;
    return visit(*this, node.pos, check_center && !behind) || visit(*this, node.neg, check_center && behind);
  }

  bool at(const Leaf& leaf, bool check_center) {
    if (check_center && leaf.solid != 0) return true;
    if (!spheres_overlap(leaf.bound, sphere)) return false;
    return any_polygon(tree, leaf, [&](const Polygon& polygon) { return polygon_hits_sphere(polygon, sphere); });
  }
};

/// Stores the first polygon of the leaf that the sphere overlaps, if there is one.
bool store_overlapped(const TreeArrays& tree, const Leaf& leaf, const Sphere& sphere, std::optional<Polygon>& slot) {
  return any_polygon(tree, leaf, [&](const Polygon& polygon) {
    if (!polygon_hits_sphere(polygon, sphere)) return false;
    slot = polygon;
    return true;
  });
}

struct SolidPolygonQuery {
  const TreeArrays& tree;
  Sphere sphere;
  float reach;
  bool on_plane_is_behind;
  SolidSearch& search;

  bool at(const Node& node, bool check_center) {
    if (!spheres_overlap(node.bound, sphere)) return false;
    const float height = plane_distance(node.plane, sphere.center);
    if (height >= reach) return visit(*this, node.pos, check_center);
    if (height <= -reach) return visit(*this, node.neg, check_center);
    const bool behind = height < 0 || (height == 0 && on_plane_is_behind);
    visit(*this, behind ? node.neg : node.pos, check_center);
    // Quirk: a polygon on the near side ends the search, but is a hit only if the centre is in a solid leaf.
    return search.polygon ? search.center_solid : visit(*this, behind ? node.pos : node.neg, false);
  }

  bool at(const Leaf& leaf, bool check_center) {
    if (check_center && leaf.solid != 0) search.center_solid = true;
    if (spheres_overlap(leaf.bound, sphere) && store_overlapped(tree, leaf, sphere, search.polygon)) return true;
    return search.center_solid;
  }
};

/// A NaN is not far, where for the queries above it does not overlap.
bool is_far(const Sphere& bound, Vec center, float limit) { return length_sq(center - bound.center) >= limit * limit; }

struct OverlapQuery {
  const TreeArrays& tree;
  Sphere sphere;
  std::optional<Polygon>& overlapped;

  bool at(const Node& node) {
    return !passes(node.bound) && descend(*this, node, sphere.center, sphere.radius - kEpsilon);
  }
  bool at(const Leaf& leaf) { return !passes(leaf.bound) && store_overlapped(tree, leaf, sphere, overlapped); }

  [[nodiscard]] bool passes(const Sphere& bound) const {
    return is_far(bound, sphere.center, bound.radius + sphere.radius);
  }
};

/// It never gives true: there is no early exit.
struct ImpactQuery {
  static constexpr float kSlack = 0.1F;

  const TreeArrays& tree;
  Sphere sphere;
  Vec movement;
  float travel;
  std::optional<Impact>& best;

  bool at(const Node& node) {
    return !passes(node.bound) && descend(*this, node, sphere.center, sphere.radius + travel);
  }

  bool at(const Leaf& leaf) {
    if (passes(leaf.bound)) return false;
    return any_polygon(tree, leaf, [&](const Polygon& polygon) {
      if (dot(movement, polygon.plane.normal) >= 0) return false;
      const bool at_start = polygon_hits_sphere(polygon, sphere);
      if (!at_start && !polygon_hits_sphere(polygon, {sphere.center + movement, sphere.radius})) return false;
      const float time = at_start ? 0.0F : 1.0F;
      if (!best || time < best->time) best = Impact{polygon, time};
      return false;
    });
  }

  [[nodiscard]] bool passes(const Sphere& bound) const {
    return is_far(bound, sphere.center, ((sphere.radius + bound.radius) + travel) + kSlack);
  }
};

template <class Query, class... Flag>
bool run(Query query, Flag... check_center) {
  return visit(query, root_of(query.tree), check_center...);
}

}  // namespace

Touching FlatTree::find_touching(const Sphere& sphere, Vec movement) const {
  Touching touching;
  touching.hit = run(TouchingQuery{arrays_, sphere, movement, touching.polygon});
  return touching;
}

Resting FlatTree::find_walkable(const Descent& descent, Vec movement, const Footing& footing) const {
  Resting resting{descent};
  run(WalkableQuery{arrays_, movement, footing, resting});
  return resting;
}

bool FlatTree::hits_walkable(const Sphere& sphere, const Footing& footing, Rules rules) const {
  return run(SupportQuery{arrays_, sphere, footing, rules});
}

bool FlatTree::hits_solid(const Sphere& sphere, bool check_center) const {
  return run(SolidQuery{arrays_, sphere}, check_center);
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
      run(SolidPolygonQuery{arrays_, sphere, search_radius - kEpsilon, on_plane_is_behind, search}, check_center);
  return search.found;
}

std::optional<Polygon> FlatTree::static_overlap(const Sphere& sphere) const {
  std::optional<Polygon> overlapped;
  run(OverlapQuery{arrays_, sphere, overlapped});
  return overlapped;
}

std::optional<Impact> FlatTree::time_of_impact(const Sphere& sphere, Vec movement) const {
  std::optional<Impact> best;
  run(ImpactQuery{arrays_, sphere, movement, length(movement), best});
  return best;
}

std::optional<Polygon> FlatTree::polygon(PolygonId id) const {
  const auto found =
      std::partition_point(arrays_.faces.begin(), arrays_.faces.end(), [id](const Face& face) { return face.id < id; });
  if (found == arrays_.faces.end() || found->id != id) return std::nullopt;
  return polygon_of(arrays_, *found);
}

}  // namespace samestep::flat
