/// The tree queries, following indices. A query is a struct that says what to do at a leaf. The descent is one loop.
#include <algorithm>

#include "flat/kernels/probe.hpp"
#include "flat/trees.hpp"

namespace samestep::flat {
namespace {

Polygon polygon_of(const TreeArrays& tree, const Face& face) {
  return {face.plane, tree.vertices.subspan(face.first, face.count), face.id};
}

std::span<const std::uint16_t> faces_in(const TreeArrays& tree, const Leaf& leaf) {
  return tree.leaf_polygons.subspan(leaf.first, leaf.count);
}

/// What the queries have in common.
struct Query {
  const TreeArrays& tree;
  Probe probe;
  float reach = probe.cutting_radius();  ///< A plane that is nearer than this is straddled.

  [[nodiscard]] static bool enters(const Bearing& bearing, const Sphere& /*bound*/) {
    return bearing.distance_sq < bearing.reach_sq;
  }

  [[nodiscard]] bool hits(const Face& face) const { return probe.hits(face, tree.vertices.data()); }

  /// `walkable_hits_sphere`.
  [[nodiscard]] bool stands_in(const Face& face, const Footing& footing) const {
    return !(dot(footing.up, face.plane.normal) <= footing.allowance) && hits(face);
  }

  /// The first polygon of the leaf that the sphere overlaps, or null.
  [[nodiscard]] const Face* first_hit(const Leaf& leaf) const {
    for (const std::uint16_t index : faces_in(tree, leaf)) {
      if (hits(tree.faces[index])) return &tree.faces[index];
    }
    return nullptr;
  }
};

template <class Q>
bool enters_leaf(const Q& query, const Leaf& leaf) {
  return query.enters(query.probe.bearing(leaf.bound), leaf.bound);
}

/// Null for a missing child, and for a leaf without polygons, which a bake leaves out but the format allows.
const Leaf* leaf_at(const TreeArrays& tree, Link link) {
  if (link == kNoChild) return nullptr;
  const Leaf& leaf = tree.leaves[leaf_index(link)];
  return leaf.count == 0 ? nullptr : &leaf;
}

/// Shows the query each leaf that its sphere gets to, until it gives true. At a plane that the sphere straddles the
/// positive side comes first, and the negative one waits.
template <class Q>
bool visit(Q& query) {
  if (query.tree.nodes.empty()) return false;
  const Node* const nodes = query.tree.nodes.data();
  std::array<Link, kMaxTreeDepth> waiting;  // NOLINT(*-member-init): a slot is written before it is read.
  Link* top = waiting.data();
  for (Link link = 0;; link = *--top) {
    while (link >= 0) {
      const Node& node = nodes[link];
      const Bearing bearing = query.probe.bearing(node.bound, node.plane);
      if (!query.enters(bearing, node.bound)) break;
      if constexpr (requires { query.pass(link, node, 0.0F); }) query.pass(link, node, bearing.height);
      if (bearing.height >= query.reach) {
        link = node.pos;
      } else if (bearing.height <= -query.reach) {
        link = node.neg;
      } else {
        *top++ = node.neg;
        link = node.pos;
      }
    }
    const Leaf* leaf = link < 0 ? leaf_at(query.tree, link) : nullptr;
    if (leaf != nullptr && query.at(*leaf)) return true;
    if (top == waiting.data()) return false;
  }
}

struct TouchingQuery : Query {
  Vec movement;
  const Face* touched = nullptr;

  bool at(const Leaf& leaf) {
    if (!enters_leaf(*this, leaf)) return false;
    for (const std::uint16_t index : faces_in(tree, leaf)) {
      if (!hits(tree.faces[index])) continue;
      touched = &tree.faces[index];
      if (!(dot(movement, touched->plane.normal) >= 0)) return true;
    }
    return false;
  }
};

/// It never gives true, so that both sides of a plane are visited, each with the sphere as it then is.
struct WalkableQuery : Query {
  Vec movement;
  const Footing& footing;
  Resting& resting;

  bool at(const Leaf& leaf) {
    if (!enters_leaf(*this, leaf)) return false;
    for (const std::uint16_t index : faces_in(tree, leaf)) {
      const Face& face = tree.faces[index];
      if (!stands_in(face, footing)) continue;
      if (const std::optional<Descent> raised = adjust_sphere_to_plane(face.plane, resting.descent, movement)) {
        resting = {*raised, polygon_of(tree, face)};
        probe = Probe(raised->sphere);
      }
    }
    return false;
  }
};

struct SupportQuery : Query {
  const Sphere& sphere;
  const Footing& footing;
  Rules rules;

  [[nodiscard]] bool at(const Leaf& leaf) const {
    if (!enters_leaf(*this, leaf)) return false;
    for (const std::uint16_t index : faces_in(tree, leaf)) {
      const Face& face = tree.faces[index];
      if (!stands_in(face, footing)) continue;
      if (check_walkable(polygon_of(tree, face), sphere, footing.up, Support::half_radius, rules)) return true;
    }
    return false;
  }
};

struct SolidQuery : Query {
  Link home;  ///< The deepest child so far that holds the sphere's centre; `kNoChild` if the centre does not count.

  void pass(Link link, const Node& node, float height) {
    if (link != home) return;
    const bool behind = !(height >= reach) && (height <= -reach || height < 0);
    home = behind ? node.neg : node.pos;
  }

  [[nodiscard]] bool at(const Leaf& leaf) const {
    if (leaf.solid != 0 && &leaf == (is_leaf(home) ? &tree.leaves[leaf_index(home)] : nullptr)) return true;
    return enters_leaf(*this, leaf) && first_hit(leaf) != nullptr;
  }
};

/// It has a descent of its own, which takes the side of the sphere's centre first.
struct SolidPolygonQuery : Query {
  bool on_plane_is_behind;
  SolidSearch& search;

  bool search_below(Link link, bool check_center) {
    while (link >= 0) {
      const Node& node = tree.nodes[static_cast<std::size_t>(link)];
      const Bearing bearing = probe.bearing(node.bound, node.plane);
      if (!enters(bearing, node.bound)) return false;
      if (bearing.height >= reach || bearing.height <= -reach) {
        link = bearing.height >= reach ? node.pos : node.neg;
        continue;
      }
      const bool behind = bearing.height < 0 || (bearing.height == 0 && on_plane_is_behind);
      search_below(behind ? node.neg : node.pos, check_center);
      // Quirk: a polygon on the near side ends the search, but is a hit only if the centre is in a solid leaf.
      if (search.polygon) return search.center_solid;
      link = behind ? node.pos : node.neg;
      check_center = false;
    }
    const Leaf* leaf = leaf_at(tree, link);
    return leaf != nullptr && at(*leaf, check_center);
  }

  bool at(const Leaf& leaf, bool check_center) {
    if (check_center && leaf.solid != 0) search.center_solid = true;
    const Face* face = enters_leaf(*this, leaf) ? first_hit(leaf) : nullptr;
    if (face != nullptr) search.polygon = polygon_of(tree, *face);
    return face != nullptr || search.center_solid;
  }
};

/// To this query and the next a NaN is not far, where for those above it does not reach.
struct OverlapQuery : Query {
  const Face* overlapped = nullptr;

  [[nodiscard]] static bool enters(const Bearing& bearing, const Sphere& /*bound*/) {
    return !(bearing.distance_sq >= bearing.reach_sq);
  }

  bool at(const Leaf& leaf) {
    if (enters_leaf(*this, leaf)) overlapped = first_hit(leaf);
    return overlapped != nullptr;
  }
};

/// It never gives true: there is no early exit.
struct ImpactQuery : Query {
  static constexpr float kSlack = 0.1F;

  Probe at_end;
  float radius;
  Vec movement;
  float travel;
  std::optional<Impact> best;

  [[nodiscard]] bool enters(const Bearing& bearing, const Sphere& bound) const {
    const float limit = ((radius + bound.radius) + travel) + kSlack;
    return !(bearing.distance_sq >= limit * limit);
  }

  bool at(const Leaf& leaf) {
    if (!enters_leaf(*this, leaf)) return false;
    for (const std::uint16_t index : faces_in(tree, leaf)) {
      const Face& face = tree.faces[index];
      if (dot(movement, face.plane.normal) >= 0) continue;
      const bool at_start = hits(face);
      if (!at_start && !at_end.hits(face, tree.vertices.data())) continue;
      const float time = at_start ? 0.0F : 1.0F;
      if (!best || time < best->time) best = Impact{polygon_of(tree, face), time};
    }
    return false;
  }
};

}  // namespace

Touching FlatTree::find_touching(const Sphere& sphere, Vec movement) const {
  TouchingQuery query{{arrays_, Probe(sphere)}, movement};
  const bool hit = visit(query);
  if (query.touched == nullptr) return {};
  return {hit, polygon_of(arrays_, *query.touched)};
}

Resting FlatTree::find_walkable(const Descent& descent, Vec movement, const Footing& footing) const {
  Resting resting{descent};
  WalkableQuery query{{arrays_, Probe(descent.sphere)}, movement, footing, resting};
  visit(query);
  return resting;
}

bool FlatTree::hits_walkable(const Sphere& sphere, const Footing& footing, Rules rules) const {
  SupportQuery query{{arrays_, Probe(sphere)}, sphere, footing, rules};
  return visit(query);
}

bool FlatTree::hits_solid(const Sphere& sphere, bool check_center) const {
  SolidQuery query{{arrays_, Probe(sphere)}, check_center ? 0 : kNoChild};
  return visit(query);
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
  SolidPolygonQuery query{{arrays_, Probe(sphere), search_radius - kEpsilon}, on_plane_is_behind, search};
  search.found = !arrays_.nodes.empty() && query.search_below(0, check_center);
  return search.found;
}

std::optional<Polygon> FlatTree::static_overlap(const Sphere& sphere) const {
  OverlapQuery query{{arrays_, Probe(sphere)}};
  return visit(query) ? std::optional(polygon_of(arrays_, *query.overlapped)) : std::nullopt;
}

std::optional<Impact> FlatTree::time_of_impact(const Sphere& sphere, Vec movement) const {
  const float travel = length(movement);
  const Probe at_end({sphere.center + movement, sphere.radius});
  ImpactQuery query{{arrays_, Probe(sphere), sphere.radius + travel}, at_end, sphere.radius, movement, travel};
  visit(query);
  return query.best;
}

std::optional<Polygon> FlatTree::polygon(PolygonId id) const {
  const auto found =
      std::partition_point(arrays_.faces.begin(), arrays_.faces.end(), [id](const Face& face) { return face.id < id; });
  if (found == arrays_.faces.end() || found->id != id) return std::nullopt;
  return polygon_of(arrays_, *found);
}

}  // namespace samestep::flat
