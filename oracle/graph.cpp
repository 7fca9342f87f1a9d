#include "oracle/graph.hpp"
#include "world/tree_builder.hpp"

namespace samestep::oracle {
namespace {

/// Frees a subtree without recursion: rotations bring each node to the top with no positive child.
template <class AnyNode>
void dismantle(std::unique_ptr<AnyNode> top) {
  while (top) {
    std::unique_ptr<AnyNode> next;
    if (top->pos) {
      next = std::move(top->pos);
      top->pos = std::move(next->neg);
      next->neg = std::move(top);
    } else {
      next = std::move(top->neg);
    }
    top = std::move(next);
  }
}

/// Makes an `AnyNode` for each record with `fill`, and links them.
template <class AnyNode, class Fill>
std::unique_ptr<AnyNode> load_tree(const world::Tree& tree, Fill fill) {
  struct Pending {
    std::int32_t index;
    std::unique_ptr<AnyNode>* owner;
  };
  std::unique_ptr<AnyNode> root;
  std::vector<Pending> pending{{tree.empty() ? world::kNoChild : 0, &root}};
  while (!pending.empty()) {
    const auto [index, owner] = pending.back();
    pending.pop_back();
    if (index == world::kNoChild) continue;
    const world::Node& record = tree.at(static_cast<std::size_t>(index));
    AnyNode& node = *(*owner = std::make_unique<AnyNode>());
    fill(node, record);
    if (record.is_leaf) continue;
    node.plane = record.plane;
    pending.push_back({record.neg, &node.neg});
    pending.push_back({record.pos, &node.pos});
  }
  return root;
}

Faces load_faces(const std::vector<world::Polygon>& polygons, const std::vector<Vec>& vertices) {
  Faces faces;
  for (const world::Polygon& polygon : polygons) faces.emplace(polygon.id, load_face(polygon, vertices));
  return faces;
}

PhysicsGraph load_physics(const world::Tree& tree, Faces faces) {
  PhysicsGraph graph;
  graph.faces = std::move(faces);
  graph.root = load_tree<Node>(tree, [&](Node& node, const world::Node& record) {
    node.bound = record.sphere;
    // Quirk: ACE loads the root as an inner node whatever it is.
    if (!record.is_leaf || &record == &tree.front()) return;
    node.is_leaf = true;
    node.solid = record.solid == 1;
    node.polygons = record.polygons;
  });
  return graph;
}

}  // namespace

Node::~Node() {
  dismantle(std::move(pos));
  dismantle(std::move(neg));
}

CellNode::~CellNode() {
  dismantle(std::move(pos));
  dismantle(std::move(neg));
}

std::optional<Polygon> PhysicsGraph::polygon(PolygonId id) const {
  const auto found = faces.find(id);
  if (found == faces.end()) return std::nullopt;
  return found->second.polygon();
}

Box ShapeGraph::box() const { return world::box_around(vertices); }

Face load_face(const world::Polygon& polygon, const std::vector<Vec>& vertices) {
  Face face{.id = polygon.id, .sides = polygon.sides};
  face.vertices.reserve(polygon.vertices.size());
  for (const std::uint16_t index : polygon.vertices) face.vertices.push_back(vertices.at(index));
  face.plane = make_plane(face.vertices);
  return face;
}

ShapeGraph load_shape(const world::Shape& shape) {
  return {shape.drawing_sphere, shape.vertices, load_physics(shape.tree, load_faces(shape.polygons, shape.vertices))};
}

CellStructGraph load_cell_struct(const world::CellStruct& cell_struct) {
  CellStructGraph graph;
  graph.drawn = load_faces(cell_struct.polygons, cell_struct.vertices);
  graph.portals = cell_struct.portals;
  graph.volume.root = load_tree<CellNode>(cell_struct.cell_tree, [](CellNode&, const world::Node&) {});
  graph.physics =
      load_physics(cell_struct.physics_tree, load_faces(cell_struct.physics_polygons, cell_struct.vertices));
  return graph;
}

}  // namespace samestep::oracle
