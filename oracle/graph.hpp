/// Geometry as an object graph: nodes own their children, and leaves name their polygons by id.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/cells/object.hpp"
#include "world/world.hpp"

namespace samestep::oracle {

/// A polygon that owns its corners.
struct Face {
  PolygonId id{};
  std::int32_t sides = 0;
  Plane plane;
  std::vector<Vec> vertices;

  [[nodiscard]] Polygon polygon() const { return {plane, vertices, id}; }
};

using Faces = std::map<PolygonId, Face>;

/// A node of a physics tree. No depth of tree overflows its destructor.
struct Node {
  ~Node();

  Sphere bound;
  Plane plane;  ///< Inner nodes only, as are the children, either of which may be missing.
  std::unique_ptr<Node> pos;
  std::unique_ptr<Node> neg;

  bool is_leaf = false;
  bool solid = false;
  std::vector<PolygonId> polygons;
};

/// A node of a cell tree. A leaf has a plane of zeros and no children.
struct CellNode {
  ~CellNode();

  Plane plane;
  std::unique_ptr<CellNode> pos;
  std::unique_ptr<CellNode> neg;
};

/// The queries are in queries.cpp, and the two calls that take a transition in dispatcher.cpp.
struct PhysicsGraph final : PhysicsTree {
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

  /// `find_solid_polygon` with the two slots as an earlier search left them in `slots`.
  [[nodiscard]] SolidSearch resume_solid_search(const SolidSearch& slots, const Sphere& sphere, float search_radius,
                                                bool check_center, Rules rules) const;

  std::unique_ptr<Node> root;  ///< Null for an empty tree, and never a leaf.
  Faces faces;
};

struct CellGraph final : CellTree {
  bool point_in_cell_tree(Vec point, Rules rules) const override;
  Containment sphere_in_cell_tree(const Sphere& sphere, Rules rules) const override;
  bool box_in_cell_tree(const Box& box) const override;

  std::unique_ptr<CellNode> root;  ///< Null for an empty tree, which contains everything.
};

struct ShapeGraph {
  Sphere drawing_sphere;
  std::vector<Vec> vertices;
  PhysicsGraph physics;

  [[nodiscard]] bool has_tree() const { return !physics.faces.empty() && physics.root; }
  [[nodiscard]] Sphere bound() const { return has_tree() ? physics.root->bound : drawing_sphere; }
  [[nodiscard]] Box box() const;
};

struct CellStructGraph {
  Faces drawn;
  std::vector<PolygonId> portals;  ///< Ids into `drawn`.
  CellGraph volume;
  PhysicsGraph physics;
};

/// These take consistent records, as a `world::Source` gives them, with trees of any depth.
[[nodiscard]] Face load_face(const world::Polygon& polygon, const std::vector<Vec>& vertices);
[[nodiscard]] ShapeGraph load_shape(const world::Shape& shape);
[[nodiscard]] CellStructGraph load_cell_struct(const world::CellStruct& cell_struct);

}  // namespace samestep::oracle
