/// The layout of every flat asset.
///
/// An asset is one run of arrays, in the order that its `arrays` lists them. Each is a 32-bit count, the elements, and
/// zeros up to a multiple of 4 bytes. Numbers are little-endian and records have no padding, so the structs here are
/// views of the bytes where they lie. A member that is not a span is stored as an array of one.
#pragma once

#include <bit>

#include "core/math/box.hpp"
#include "core/records.hpp"
#include "flat/asset_source.hpp"

namespace samestep::flat {

static_assert(std::endian::native == std::endian::little, "flat assets are used in place, and are little-endian");

inline constexpr std::size_t kAssetAlignment = 4;

/// Part of another array of the same asset.
struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  template <class T>
  [[nodiscard]] std::span<const T> of(std::span<const T> array) const {
    return array.subspan(first, count);
  }
};

/// Names a child: an inner node by its index, a leaf by a number below `kNoChild`.
using Link = std::int32_t;
inline constexpr Link kNoChild = -1;

[[nodiscard]] constexpr bool is_leaf(Link link) { return link < kNoChild; }
[[nodiscard]] constexpr std::size_t leaf_index(Link link) { return static_cast<std::size_t>(-2 - link); }
[[nodiscard]] constexpr Link link_to_leaf(std::size_t index) { return -2 - static_cast<Link>(index); }

struct Node {
  Sphere bound;
  Plane plane;
  Link pos = kNoChild;
  Link neg = kNoChild;
};

struct Leaf {
  Sphere bound;
  std::uint32_t first = 0;  ///< Its range of `leaf_polygons`, in the order of the source's list.
  std::uint16_t count = 0;
  std::uint16_t solid = 0;  ///< 0 or 1.
};

struct Face {
  Plane plane;
  std::uint32_t first = 0;  ///< Its range of `vertices`: at least three.
  std::uint16_t count = 0;
  PolygonId id{};
  std::int32_t sides = 0;
};

/// A physics tree. Nodes and leaves are each in pre-order: a node, its positive subtree, then its negative one.
/// A leaf without polygons is the same as no child, and is baked as that.
struct TreeArrays {
  std::span<const Node> nodes;  ///< The root is the first. An empty tree has none.
  std::span<const Leaf> leaves;
  std::span<const std::uint16_t> leaf_polygons;  ///< Indices into `faces`.
  std::span<const Face> faces;                   ///< In ascending order of id.
  std::span<const Vec> vertices;

  void arrays(auto& visit) { visit(nodes, leaves, leaf_polygons, faces, vertices); }
};

/// A node of a cell tree, in pre-order. A leaf is a plane of zeros without children.
struct CellNode {
  Plane plane;
  Link pos = kNoChild;
  Link neg = kNoChild;
};

struct WorldAsset {
  LandHeights land_heights{};
  std::uint32_t has_load_order = 0;  ///< 0 or 1. Without one the next two are empty.
  std::span<const LandblockId> landblocks;
  std::span<const CellId> rooms;

  void arrays(auto& visit) { visit(land_heights, has_load_order, landblocks, rooms); }
};

struct ShapeAsset {
  Sphere bound;
  Box box;
  TreeArrays tree;  ///< Empty unless the shape has a physics polygon.

  void arrays(auto& visit) {
    visit(bound, box);
    tree.arrays(visit);
  }
};

struct SetupAsset {
  struct Head {
    std::uint32_t flags = 0;
    float height = 0;
    float radius = 0;
    float step_up = 0;
    float step_down = 0;
    Sphere sorting_sphere;
  };

  Head head;
  std::span<const ModelId> parts;
  std::span<const Frame> part_frames;
  std::span<const Vec> part_scales;
  std::span<const Cylinder> cylinders;
  std::span<const Sphere> spheres;

  void arrays(auto& visit) { visit(head, parts, part_frames, part_scales, cylinders, spheres); }
};

struct CellStructAsset {
  TreeArrays tree;
  std::span<const CellNode> cell_nodes;  ///< Without any, the room contains every point.
  std::span<const Plane> portal_planes;  ///< In the order of the struct's own list of portals.

  void arrays(auto& visit) {
    tree.arrays(visit);
    visit(cell_nodes, portal_planes);
  }
};

struct Portal {
  /// `neighbour` of an exit, or of a portal to a room that is not listed as visible.
  static constexpr std::uint16_t kUnseen = 0xFFFF;

  Plane plane;
  std::uint16_t flags = 0;  ///< Those of `PortalRecord`.
  ShortCellId other_cell{};
  std::uint16_t other_portal = kNoPortal;
  std::uint16_t neighbour = kUnseen;  ///< The index of `other_cell` in the room's `visible`.
};

/// A room's topology and placement. It holds its own id, so no two rooms ever share one.
struct CellAsset {
  struct Head {
    CellId id{};
    std::uint32_t flags = 0;  ///< Those of `CellRecord`.
    EnvironmentId environment{};
    std::uint32_t cell_struct = 0;
    Frame frame;
  };

  Head head;
  std::span<const Portal> portals;
  std::span<const ShortCellId> visible;
  std::span<const Placement> statics;

  void arrays(auto& visit) { visit(head, portals, visible, statics); }
};

struct LandblockAsset {
  struct Head {
    LandblockId id{};
    std::uint16_t is_resolved = 0;  ///< 0 or 1. If 0, `resolved` is empty.
    std::uint32_t cell_count = 0;   ///< As the source has it. `rooms` is the truth.
  };
  struct Building {
    Placement placement;
    Range entrances;
  };
  struct Entrance {
    std::uint32_t flags = 0;
    ShortCellId other_cell{};
    std::uint16_t other_portal = kNoPortal;
    Range visible;
  };
  struct Resolved {
    StaticName name;
    ModelId model{};
    Position position;
    float scale = 1;
    Range cells;
  };

  Head head;
  std::span<const std::uint8_t> heights;
  std::span<const std::uint16_t> terrain;
  std::span<const ShortCellId> rooms;  ///< In ascending order.
  std::span<const Placement> statics;
  std::span<const SceneryPlacement> scenery;
  std::span<const Building> buildings;
  std::span<const Entrance> entrances;
  std::span<const ShortCellId> visible;
  std::span<const Resolved> resolved;
  std::span<const CellId> cells;

  void arrays(auto& visit) {
    visit(head, heights, terrain, rooms, statics, scenery, buildings, entrances, visible, resolved, cells);
  }
};

// The sizes are part of the package format. They also show that no record has padding.
static_assert(sizeof(Node) == 40 && sizeof(Leaf) == 24 && sizeof(Face) == 28 && sizeof(CellNode) == 24);
static_assert(sizeof(Portal) == 24 && sizeof(CellAsset::Head) == 44 && sizeof(SetupAsset::Head) == 36);
static_assert(sizeof(Box) == 24 && sizeof(Cylinder) == 20 && sizeof(Placement) == 32 && sizeof(SceneryPlacement) == 40);
static_assert(sizeof(LandblockAsset::Head) == 8 && sizeof(LandblockAsset::Building) == 40 &&
              sizeof(LandblockAsset::Entrance) == 16 && sizeof(LandblockAsset::Resolved) == 56);

/// Finds the arrays of an asset in its bytes. Throws if they do not fill the bytes exactly.
class ArrayReader {
 public:
  explicit ArrayReader(std::span<const std::byte> bytes);

  void operator()(auto&... members) { (read(members), ...); }
  void finish() const;

 private:
  template <class T>
  void read(std::span<const T>& array) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= kAssetAlignment);
    const std::span<const std::byte> bytes = take(sizeof(T), std::nullopt);
    array = {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  template <class T>
  void read(T& single) {
    single = *reinterpret_cast<const T*>(take(sizeof(T), 1).data());
  }

  std::span<const std::byte> take(std::size_t element_size, std::optional<std::uint32_t> expected_count);

  std::span<const std::byte> rest_;
  std::size_t arrays_read_ = 0;
};

/// A view of an asset whose indices have not been checked: see flat/validate.hpp.
template <class Asset>
[[nodiscard]] Asset view_of(std::span<const std::byte> bytes) {
  Asset asset;
  ArrayReader reader(bytes);
  asset.arrays(reader);
  reader.finish();
  return asset;
}

}  // namespace samestep::flat
