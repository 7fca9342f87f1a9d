/// The records with polygons and trees: shapes and environments.
#include "world/dat/records.hpp"
#include "world/format.hpp"

namespace samestep::world::dat {
namespace {

/// The files name a vertex by an id, and a world by its index.
struct Vertices {
  std::vector<Vec> positions;
  std::map<std::uint16_t, std::uint16_t> index_of;
};

Vertices read_vertices(ByteReader& in) {
  if (const std::uint32_t kind = in.u32(); kind != 1)
    in.fail(formatted("the vertices are of the unknown kind {}", kind));
  Vertices vertices;
  for (std::uint32_t left = in.u32(); left > 0; --left) {
    const std::uint16_t id = in.u16();
    const std::uint16_t uv_count = in.u16();
    const auto index = static_cast<std::uint16_t>(vertices.positions.size());
    if (!vertices.index_of.emplace(id, index).second) in.fail(formatted("vertex {} appears twice", id));
    vertices.positions.push_back(in.get<Vec>());
    in.skip(sizeof(Vec));  // The normal.
    in.skip(uv_count, 2 * sizeof(float));
  }
  return vertices;
}

/// Its vertices are still ids.
Polygon read_polygon(ByteReader& in) {
  constexpr std::int32_t kSurfaceOnEachSide = 2;
  Polygon polygon{.id = in.get<PolygonId>()};
  const std::uint8_t count = in.u8();
  const std::uint8_t stippling = in.u8();
  polygon.sides = in.get<std::int32_t>();
  in.skip(2, sizeof(std::int16_t));  // The surfaces.
  polygon.vertices = in.array<std::uint16_t>(count);
  if ((stippling & kNoFrontUvs) == 0) in.skip(count);
  if (polygon.sides == kSurfaceOnEachSide && (stippling & kNoBackUvs) == 0) in.skip(count);
  return polygon;
}

std::vector<Polygon> read_polygons(ByteReader& in, std::uint32_t count, const Vertices& vertices) {
  std::vector<Polygon> polygons;
  while (polygons.size() < count) {
    Polygon& polygon = polygons.emplace_back(read_polygon(in));
    for (std::uint16_t& vertex : polygon.vertices) {
      const auto found = vertices.index_of.find(vertex);
      if (found == vertices.index_of.end()) {
        in.fail(formatted("polygon {} names vertex {}, which does not exist", raw(polygon.id), vertex));
      }
      vertex = found->second;
    }
  }
  return polygons;
}

struct Children {
  bool pos = false;
  bool neg = false;
};

Children children_of(std::uint32_t node_tag) {
  switch (node_tag) {
    case tag("BPnN"):
    case tag("BPIN"):
    case tag("PORT"): return {.pos = true, .neg = true};
    case tag("BPnn"):
    case tag("BPIn"): return {.pos = true};
    case tag("BpnN"):
    case tag("BpIN"): return {.neg = true};
    default: return {};
  }
}

Node read_leaf(ByteReader& in, TreeKind kind) {
  Node leaf{.is_leaf = true, .leaf = in.get<std::int32_t>()};
  if (kind != TreeKind::physics) return leaf;
  leaf.solid = in.get<std::int32_t>();
  leaf.sphere = in.get<Sphere>();
  leaf.polygons = in.list<PolygonId>();
  return leaf;
}

/// What follows a splitting node's children. Gives its sphere.
Sphere read_node_end(ByteReader& in, TreeKind kind, std::uint32_t node_tag) {
  if (kind == TreeKind::cell) return {};
  const auto sphere = in.get<Sphere>();
  if (kind == TreeKind::drawing) {
    const std::uint32_t polygons = in.u32();
    const std::uint32_t portals = node_tag == tag("PORT") ? in.u32() : 0;
    in.skip(polygons, sizeof(std::uint16_t));
    in.skip(portals, 2 * sizeof(std::uint16_t));
  }
  return sphere;
}

Tree read_tree(ByteReader& in, TreeKind kind) {
  struct Open {
    std::size_t index;
    std::uint32_t tag;
    Children unread;
  };
  Tree tree;
  std::vector<Open> path;
  const auto begin_node = [&] {
    if (path.size() == kMaxTreeDepth) in.fail(formatted("a tree is deeper than the limit of {} levels", kMaxTreeDepth));
    const std::uint32_t node_tag = in.u32();
    if (node_tag == tag("PORT") && kind != TreeKind::drawing) in.fail("a PORT node is outside a drawing tree");
    if (node_tag != tag("LEAF")) path.push_back({tree.size(), node_tag, children_of(node_tag)});
    tree.push_back(node_tag == tag("LEAF") ? read_leaf(in, kind) : Node{.plane = in.get<Plane>()});
  };
  begin_node();
  while (!path.empty()) {
    Open& open = path.back();
    Node& node = tree[open.index];
    if (open.unread.pos || open.unread.neg) {
      (open.unread.pos ? node.pos : node.neg) = static_cast<std::int32_t>(tree.size());
      (open.unread.pos ? open.unread.pos : open.unread.neg) = false;
      begin_node();
    } else {
      node.sphere = read_node_end(in, kind, open.tag);
      path.pop_back();
    }
  }
  return tree;
}

CellStruct read_struct(ByteReader& in) {
  CellStruct room{.id = in.u32()};
  const std::uint32_t drawn_count = in.u32();
  const std::uint32_t physics_count = in.u32();
  const std::uint32_t portal_count = in.u32();
  Vertices vertices = read_vertices(in);
  room.polygons = read_polygons(in, drawn_count, vertices);
  room.portals = in.array<PolygonId>(portal_count);
  in.align();
  room.cell_tree = read_tree(in, TreeKind::cell);
  room.physics_polygons = read_polygons(in, physics_count, vertices);
  room.physics_tree = read_tree(in, TreeKind::physics);
  if (in.u32() != 0) read_tree(in, TreeKind::drawing);
  in.align();
  room.vertices = std::move(vertices.positions);
  return room;
}

}  // namespace

Shape decode_shape(ByteReader& in) {
  Shape shape{.id = in.get<ModelId>()};
  const std::uint32_t flags = in.u32();
  in.skip(in.packed(), sizeof(std::uint32_t));  // The surfaces.
  Vertices vertices = read_vertices(in);
  if ((flags & kShapeHasPhysics) != 0) {
    shape.polygons = read_polygons(in, in.packed(), vertices);
    shape.tree = read_tree(in, TreeKind::physics);
  }
  shape.sort_center = in.get<Vec>();
  if ((flags & kShapeHasDrawing) != 0) {
    for (std::uint32_t left = in.packed(); left > 0; --left) read_polygon(in);
    shape.drawing_sphere = read_tree(in, TreeKind::drawing).front().sphere;
  }
  if ((flags & kShapeHasDetailTable) != 0) in.u32();
  shape.vertices = std::move(vertices.positions);
  return shape;
}

Environment decode_environment(ByteReader& in) {
  Environment environment{.id = in.get<EnvironmentId>()};
  for (std::uint32_t left = in.u32(); left > 0; --left) environment.structs.push_back(read_struct(in));
  return environment;
}

}  // namespace samestep::world::dat
