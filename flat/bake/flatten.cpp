#include "flat/bake/flatten.hpp"

#include <algorithm>
#include <cstring>

#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep::bake {
namespace {

template <class Number>
Number counted(std::size_t count, const char* things) {
  constexpr Number kMost = std::numeric_limits<Number>::max();
  if (count > std::size_t{kMost}) throw Error(formatted("it has {} {}, but the limit is {}", count, things, kMost));
  return static_cast<Number>(count);
}

/// Appends `more` to `pool`, and says where it went.
template <class T>
flat::Range append(std::vector<T>& pool, const std::vector<T>& more) {
  const flat::Range range{counted<std::uint32_t>(pool.size(), "elements"),
                          counted<std::uint32_t>(more.size(), "elements")};
  pool.insert(pool.end(), more.begin(), more.end());
  return range;
}

/// Calls `add` for each node in pre-order, and stores the link that it returns in the node's parent, which `add` has
/// appended to `nodes`.
template <class GraphNode, class FlatNode, class Add>
void lay_out(const GraphNode* root, std::vector<FlatNode>& nodes, Add add) {
  struct Pending {
    const GraphNode* node;
    flat::Link parent;
    flat::Link FlatNode::* side;
  };
  std::vector<Pending> pending{{root, flat::kNoChild, nullptr}};
  while (!pending.empty()) {
    const auto [node, parent, side] = pending.back();
    pending.pop_back();
    if (node == nullptr) continue;
    const flat::Link link = add(*node);
    if (parent != flat::kNoChild) nodes[static_cast<std::size_t>(parent)].*side = link;
    if (link < 0) continue;
    pending.push_back({node->neg.get(), link, &FlatNode::neg});
    pending.push_back({node->pos.get(), link, &FlatNode::pos});
  }
}

/// The arrays of one physics tree.
class FlatPhysics {
 public:
  explicit FlatPhysics(const oracle::PhysicsGraph& graph) {
    for (const auto& [id, face] : graph.faces) {
      const flat::Range range = append(vertices_, face.vertices);
      faces_.push_back(
          {face.plane, range.first, counted<std::uint16_t>(range.count, "vertices in a polygon"), id, face.sides});
    }
    lay_out(graph.root.get(), nodes_,
            [this](const oracle::Node& node) { return node.is_leaf ? add_leaf(node) : add_node(node); });
  }

  [[nodiscard]] flat::TreeArrays view() const { return {nodes_, leaves_, leaf_polygons_, faces_, vertices_}; }

 private:
  flat::Link add_node(const oracle::Node& node) {
    nodes_.push_back({node.bound, node.plane});
    return counted<flat::Link>(nodes_.size(), "nodes") - 1;
  }

  /// To every query a leaf without polygons is the same as no child, so it takes no room.
  flat::Link add_leaf(const oracle::Node& leaf) {
    if (leaf.polygons.empty()) return flat::kNoChild;
    leaves_.push_back({leaf.bound, counted<std::uint32_t>(leaf_polygons_.size(), "polygons in its leaves"),
                       counted<std::uint16_t>(leaf.polygons.size(), "polygons in a leaf"), leaf.solid});
    for (const PolygonId id : leaf.polygons) {
      const auto found =
          std::partition_point(faces_.begin(), faces_.end(), [id](const flat::Face& face) { return face.id < id; });
      if (found == faces_.end() || found->id != id) {
        throw Error(formatted("a leaf names polygon {}, which does not exist", raw(id)));
      }
      leaf_polygons_.push_back(static_cast<std::uint16_t>(found - faces_.begin()));
    }
    return flat::link_to_leaf(leaves_.size() - 1);
  }

  std::vector<flat::Node> nodes_;
  std::vector<flat::Leaf> leaves_;
  std::vector<std::uint16_t> leaf_polygons_;
  std::vector<flat::Face> faces_;
  std::vector<Vec> vertices_;
};

std::size_t padded(std::size_t size) {
  return (size + flat::kAssetAlignment - 1) / flat::kAssetAlignment * flat::kAssetAlignment;
}

}  // namespace

Bytes ArrayWriter::finish() const {
  std::size_t size = 0;
  for (const Array& array : arrays_) size += sizeof(std::uint32_t) + padded(array.bytes.size());
  Bytes bytes(size);
  std::byte* next = bytes.data();
  for (const Array& array : arrays_) {
    const auto count = counted<std::uint32_t>(array.count, "elements");
    std::memcpy(next, &count, sizeof count);
    std::copy(array.bytes.begin(), array.bytes.end(), next + sizeof count);
    next += sizeof count + padded(array.bytes.size());
  }
  return bytes;
}

Bytes flatten(const oracle::ShapeGraph& shape) {
  const FlatPhysics physics(shape.physics);
  return bytes_of(flat::ShapeAsset{shape.bound(), shape.box(), shape.has_tree() ? physics.view() : flat::TreeArrays{}});
}

Bytes flatten(const oracle::CellStructGraph& cell_struct) {
  const FlatPhysics physics(cell_struct.physics);
  std::vector<flat::CellNode> nodes;
  lay_out(cell_struct.volume.root.get(), nodes, [&](const oracle::CellNode& node) {
    nodes.push_back({node.plane});
    return counted<flat::Link>(nodes.size(), "nodes") - 1;
  });
  std::vector<Plane> portal_planes;
  for (const PolygonId id : cell_struct.portals) {
    const auto face = cell_struct.drawn.find(id);
    if (face == cell_struct.drawn.end()) {
      throw Error(formatted("a portal names polygon {}, which does not exist", raw(id)));
    }
    portal_planes.push_back(face->second.plane);
  }
  return bytes_of(flat::CellStructAsset{physics.view(), nodes, portal_planes});
}

Bytes flatten(const CellRecord& cell, const world::CellStruct& geometry) {
  std::vector<flat::Portal> portals;
  for (const PortalRecord& portal : cell.portals) {
    const auto polygon = std::find_if(geometry.polygons.begin(), geometry.polygons.end(),
                                      [&](const world::Polygon& each) { return each.id == portal.polygon; });
    if (polygon == geometry.polygons.end()) {
      throw Error(formatted("portal {} names polygon {}, which its struct lacks", portals.size(), raw(portal.polygon)));
    }
    portals.push_back(
        {oracle::load_face(*polygon, geometry.vertices).plane, portal.flags, portal.other_cell, portal.other_portal});
    const auto seen = std::find(cell.visible.begin(), cell.visible.end(), portal.other_cell);
    if (seen != cell.visible.end()) portals.back().neighbour = static_cast<std::uint16_t>(seen - cell.visible.begin());
  }
  return bytes_of(flat::CellAsset{
      {cell.id, cell.flags, cell.environment, cell.cell_struct, cell.frame}, portals, cell.visible, cell.statics});
}

Bytes flatten(const SetupRecord& setup) {
  return bytes_of(
      flat::SetupAsset{{setup.flags, setup.height, setup.radius, setup.step_up, setup.step_down, setup.sorting_sphere},
                       setup.parts,
                       setup.part_frames,
                       setup.part_scales,
                       setup.cylinders,
                       setup.spheres});
}

Bytes flatten(const LandblockRecord& landblock, std::span<const CellId> rooms) {
  using Asset = flat::LandblockAsset;
  std::vector<ShortCellId> short_ids(rooms.size());
  std::transform(rooms.begin(), rooms.end(), short_ids.begin(), short_id);

  std::vector<Asset::Building> buildings;
  std::vector<Asset::Entrance> entrances;
  std::vector<ShortCellId> visible;
  for (const BuildingRecord& building : landblock.buildings) {
    std::vector<Asset::Entrance> own;
    own.reserve(building.portals.size());
    for (const BuildingPortalRecord& portal : building.portals) {
      own.push_back({portal.flags, portal.other_cell, portal.other_portal, append(visible, portal.visible)});
    }
    buildings.push_back({{building.model, building.frame}, append(entrances, own)});
  }

  std::vector<Asset::Resolved> resolved;
  std::vector<CellId> cells;
  if (landblock.resolved) {
    for (const ResolvedStatic& object : *landblock.resolved) {
      resolved.push_back({object.name, object.model, object.position, object.scale, append(cells, object.cells)});
    }
  }
  const Asset::Head head{landblock.id, landblock.resolved.has_value(), landblock.cell_count};
  return bytes_of(Asset{head, landblock.heights, landblock.terrain, short_ids, landblock.statics, landblock.scenery,
                        buildings, entrances, visible, resolved, cells});
}

Bytes flatten(const LandHeights& land_heights, const std::optional<LoadOrder>& order) {
  if (!order) return bytes_of(flat::WorldAsset{land_heights});
  return bytes_of(flat::WorldAsset{land_heights, 1, order->landblocks, order->rooms});
}

}  // namespace samestep::bake
