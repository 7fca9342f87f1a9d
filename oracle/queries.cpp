/// The tree queries of docs/physics/trees.md, each as one recursive function.
#include <algorithm>

#include "oracle/graph.hpp"

namespace samestep::oracle {
namespace {

enum class Side : std::uint8_t { front, back, both };

Side side_of(float height, float reach) {
  if (height >= reach) return Side::front;
  if (height <= -reach) return Side::back;
  return Side::both;
}

/// Within `kEpsilon` of touching counts as clear, so that a resting sphere stays at rest.
Side side_of(const Node& node, const Sphere& sphere) {
  return side_of(plane_distance(node.plane, sphere.center), sphere.radius - kEpsilon);
}

/// A missing child, or a leaf without polygons, gives false and has no effect.
bool is_empty(const Node* node) { return node == nullptr || (node->is_leaf && node->polygons.empty()); }

bool reaches(const Sphere& sphere, const Node& node) { return spheres_overlap(node.bound, sphere); }

/// Not quite the opposite of `reaches`: for a NaN, neither holds.
bool is_clear_of(const Node& node, Vec center, float distance) {
  return length_sq(center - node.bound.center) >= distance * distance;
}

struct FindTouching {
  const Faces& faces;
  Sphere sphere;
  Vec movement;
  std::optional<Polygon> hit_polygon;

  bool visit(const Node* node) {
    if (is_empty(node) || !reaches(sphere, *node)) return false;
    if (node->is_leaf) {
      for (const PolygonId id : node->polygons) {
        const Polygon polygon = faces.at(id).polygon();
        const Touch touch = moving_sphere_hits(polygon, sphere, movement);
        if (touch != Touch::miss) hit_polygon = polygon;
        if (touch == Touch::hit) return true;
      }
      return false;
    }
    const Side side = side_of(*node, sphere);
    if (side == Side::front) return visit(node->pos.get());
    if (side == Side::back) return visit(node->neg.get());
    return visit(node->pos.get()) || visit(node->neg.get());
  }
};

/// There is one sphere for the whole query: every later test sees it as the last success left it.
struct FindWalkable {
  const Faces& faces;
  Vec movement;
  Footing footing;
  Resting resting;

  void visit(const Node* node) {
    if (is_empty(node) || !reaches(resting.descent.sphere, *node)) return;
    if (node->is_leaf) {
      for (const PolygonId id : node->polygons) {
        const Polygon polygon = faces.at(id).polygon();
        if (!walkable_hits_sphere(polygon, resting.descent.sphere, footing)) continue;
        if (const auto moved = adjust_sphere_to_plane(polygon.plane, resting.descent, movement)) {
          resting = {*moved, polygon};
        }
      }
      return;
    }
    const Side side = side_of(*node, resting.descent.sphere);
    if (side != Side::back) visit(node->pos.get());
    if (side != Side::front) visit(node->neg.get());
  }
};

struct HitsWalkable {
  const Faces& faces;
  Sphere sphere;
  Footing footing;
  Rules rules;

  bool visit(const Node* node) const {
    if (is_empty(node) || !reaches(sphere, *node)) return false;
    if (node->is_leaf) {
      return std::any_of(node->polygons.begin(), node->polygons.end(), [&](PolygonId id) {
        const Polygon polygon = faces.at(id).polygon();
        return walkable_hits_sphere(polygon, sphere, footing) &&
               check_walkable(polygon, sphere, footing.up, Support::half_radius, rules);
      });
    }
    const Side side = side_of(*node, sphere);
    if (side == Side::front) return visit(node->pos.get());
    if (side == Side::back) return visit(node->neg.get());
    return visit(node->pos.get()) || visit(node->neg.get());
  }
};

std::optional<Polygon> first_overlapped(const Faces& faces, const Node& leaf, const Sphere& sphere) {
  for (const PolygonId id : leaf.polygons) {
    const Polygon polygon = faces.at(id).polygon();
    if (polygon_hits_sphere(polygon, sphere)) return polygon;
  }
  return std::nullopt;
}

/// `check_center` stays set only along the branch that holds the centre.
struct HitsSolid {
  const Faces& faces;
  Sphere sphere;

  bool visit(const Node* node, bool check_center) const {
    if (is_empty(node)) return false;
    if (node->is_leaf) {
      if (check_center && node->solid) return true;
      return reaches(sphere, *node) && first_overlapped(faces, *node, sphere);
    }
    if (!reaches(sphere, *node)) return false;
    const float height = plane_distance(node->plane, sphere.center);
    const Side side = side_of(height, sphere.radius - kEpsilon);
    if (side == Side::front) return visit(node->pos.get(), check_center);
    if (side == Side::back) return visit(node->neg.get(), check_center);
    if (height < 0) return visit(node->pos.get(), false) || visit(node->neg.get(), check_center);
    return visit(node->pos.get(), check_center) || visit(node->neg.get(), false);
  }
};

struct FindSolidPolygon {
  const Faces& faces;
  Sphere sphere;
  float search_radius;
  Rules rules;
  bool center_solid;
  std::optional<Polygon> hit_polygon;

  bool visit(const Node* node, bool check_center) {
    if (is_empty(node)) return false;
    if (node->is_leaf) return visit_leaf(*node, check_center);
    if (!reaches(sphere, *node)) return false;
    const float height = plane_distance(node->plane, sphere.center);
    const Side side = side_of(height, search_radius - kEpsilon);
    if (side == Side::front) return visit(node->pos.get(), check_center);
    if (side == Side::back) return visit(node->neg.get(), check_center);

    const bool is_behind = rules.has(Rule::placement_pushes_out) ? height < 0 : height <= 0;
    visit((is_behind ? node->neg : node->pos).get(), check_center);
    // Quirk: the polygon that was found counts for nothing unless the centre is in a solid leaf.
    if (hit_polygon) return center_solid;
    return visit((is_behind ? node->pos : node->neg).get(), false);
  }

  bool visit_leaf(const Node& leaf, bool check_center) {
    if (check_center && leaf.solid) center_solid = true;
    if (!reaches(sphere, leaf)) return center_solid;
    const std::optional<Polygon> overlapped = first_overlapped(faces, leaf, sphere);
    if (!overlapped) return center_solid;
    hit_polygon = overlapped;
    return true;
  }
};

struct StaticOverlap {
  const Faces& faces;
  Sphere sphere;
  std::optional<Polygon> hit_polygon;

  bool visit(const Node* node) {
    if (is_empty(node) || is_clear_of(*node, sphere.center, node->bound.radius + sphere.radius)) return false;
    if (node->is_leaf) {
      hit_polygon = first_overlapped(faces, *node, sphere);
      return hit_polygon.has_value();
    }
    const Side side = side_of(*node, sphere);
    if (side == Side::front) return visit(node->pos.get());
    if (side == Side::back) return visit(node->neg.get());
    return visit(node->pos.get()) || visit(node->neg.get());
  }
};

struct TimeOfImpact {
  static constexpr float kBoundMargin = 0.1F;

  const Faces& faces;
  Sphere sphere;
  Vec movement;
  std::optional<Impact> earliest;

  void visit(const Node* node) {
    if (is_empty(node)) return;
    const float distance = length(movement);
    if (is_clear_of(*node, sphere.center, ((sphere.radius + node->bound.radius) + distance) + kBoundMargin)) return;
    if (node->is_leaf) {
      for (const PolygonId id : node->polygons) {
        const Polygon polygon = faces.at(id).polygon();
        const std::optional<float> time = time_of(polygon);
        if (time && (!earliest || *time < earliest->time)) earliest = Impact{polygon, *time};
      }
      return;
    }
    const Side side = side_of(plane_distance(node->plane, sphere.center), sphere.radius + distance);
    if (side != Side::back) visit(node->pos.get());
    if (side != Side::front) visit(node->neg.get());
  }

  [[nodiscard]] std::optional<float> time_of(const Polygon& polygon) const {
    if (dot(movement, polygon.plane.normal) >= 0) return std::nullopt;
    if (polygon_hits_sphere(polygon, sphere)) return 0.0F;
    if (polygon_hits_sphere(polygon, {sphere.center + movement, sphere.radius})) return 1.0F;
    return std::nullopt;
  }
};

}  // namespace

Touching PhysicsGraph::find_touching(const Sphere& sphere, Vec movement) const {
  FindTouching query{faces, sphere, movement};
  const bool hit = query.visit(root.get());
  return {hit, query.hit_polygon};
}

Resting PhysicsGraph::find_walkable(const Descent& descent, Vec movement, const Footing& footing) const {
  FindWalkable query{faces, movement, footing, {descent}};
  query.visit(root.get());
  return query.resting;
}

bool PhysicsGraph::hits_walkable(const Sphere& sphere, const Footing& footing, Rules rules) const {
  return HitsWalkable{faces, sphere, footing, rules}.visit(root.get());
}

bool PhysicsGraph::hits_solid(const Sphere& sphere, bool check_center) const {
  return HitsSolid{faces, sphere}.visit(root.get(), check_center);
}

SolidSearch PhysicsGraph::find_solid_polygon(const Sphere& sphere, float search_radius, bool check_center,
                                             Rules rules) const {
  return resume_solid_search({}, sphere, search_radius, check_center, rules);
}

SolidSearch PhysicsGraph::resume_solid_search(const SolidSearch& slots, const Sphere& sphere, float search_radius,
                                              bool check_center, Rules rules) const {
  FindSolidPolygon query{faces, sphere, search_radius, rules, slots.center_solid, slots.polygon};
  const bool found = query.visit(root.get(), check_center);
  return {found, query.center_solid, query.hit_polygon};
}

std::optional<Polygon> PhysicsGraph::static_overlap(const Sphere& sphere) const {
  StaticOverlap query{faces, sphere};
  query.visit(root.get());
  return query.hit_polygon;
}

std::optional<Impact> PhysicsGraph::time_of_impact(const Sphere& sphere, Vec movement) const {
  TimeOfImpact query{faces, sphere, movement};
  query.visit(root.get());
  return query.earliest;
}

bool CellGraph::point_in_cell_tree(Vec point, Rules rules) const {
  const float slack = rules.has(Rule::rounded_limits) ? 0 : kEpsilon;
  for (const CellNode* node = root.get(); node != nullptr; node = node->pos.get()) {
    if (plane_distance(node->plane, point) < -slack) return false;
  }
  return true;
}

Containment CellGraph::sphere_in_cell_tree(const Sphere& sphere, Rules rules) const {
  const float reach = sphere.radius + kSphereMargin;
  Containment containment = Containment::wholly_inside;
  for (const CellNode* node = root.get(); node != nullptr; node = node->pos.get()) {
    const float height = plane_distance(node->plane, sphere.center);
    if (rules.has(Rule::rounded_limits) ? height < -reach : height <= -reach) return Containment::outside;
    if (!(height >= reach)) containment = Containment::partly_inside;
  }
  return containment;
}

bool CellGraph::box_in_cell_tree(const Box& box) const {
  const std::array<Vec, 8> corners = corners_of(box);
  for (const CellNode* node = root.get(); node != nullptr; node = node->pos.get()) {
    const auto is_behind = [&](Vec corner) { return plane_side(node->plane, corner) == PlaneSide::behind; };
    if (std::all_of(corners.begin(), corners.end(), is_behind)) return false;
  }
  return true;
}

}  // namespace samestep::oracle
