/// A world as plain, editable data, in the shape that the game's data files give it. Order is significant throughout.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/records.hpp"

namespace samestep::world {

/// It has no plane: that is computed on load.
struct Polygon {
  PolygonId id{};
  std::int32_t sides = 0;
  std::vector<std::uint16_t> vertices;  ///< Indices into its owner's vertices.
};

inline constexpr std::int32_t kNoChild = -1;

/// A node of a physics tree, or of a cell tree, which has no spheres and holds nothing in its leaves.
struct Node {
  bool is_leaf = false;
  Sphere sphere;

  Plane plane;  ///< Inner nodes only, as are the children.
  std::int32_t pos = kNoChild;
  std::int32_t neg = kNoChild;

  std::int32_t leaf = 0;   ///< Leaves only from here on. Its number, which nothing reads.
  std::int32_t solid = 0;  ///< As stored: only exactly 1 means solid.
  std::vector<PolygonId> polygons;
};

/// Nodes that name their children by index. The root is the first; without nodes there is no tree.
using Tree = std::vector<Node>;

/// What the game calls a GfxObj.
struct Shape {
  ModelId id{};
  std::vector<Vec> vertices;
  std::vector<Polygon> polygons;
  Tree tree;
  Vec sort_center;
  Sphere drawing_sphere;
};

/// The geometry of a room, which many rooms may share.
struct CellStruct {
  std::uint32_t id = 0;
  std::vector<Vec> vertices;
  std::vector<Polygon> polygons;   ///< The drawn ones. Portals are among them.
  std::vector<PolygonId> portals;  ///< Ids into `polygons`.
  Tree cell_tree;
  std::vector<Polygon> physics_polygons;
  Tree physics_tree;
};

struct Environment {
  EnvironmentId id{};
  std::vector<CellStruct> structs;
};

/// A standing place in front of a feature, with a point beyond it, in the landblock's coordinates.
struct Site {
  std::string name;
  CellId cell{};
  Vec origin;
  Vec toward;
  float extent = 0;
};

/// The optional names of things. They have no effect.
struct Names {
  std::map<ModelId, std::string> models;
  std::map<std::pair<EnvironmentId, std::uint32_t>, std::string> structs;
  std::map<CellId, std::string> cells;
};

/// What a user must know about where geometry came from. It travels with every copy, crop and export.
struct Provenance {
  bool game_geometry = false;  ///< It may be the game's own, which users may not redistribute.
  bool built_trees = false;    ///< Its trees were built by samestep, and are not the game's.
};

struct World {
  LandHeights land_heights{};
  std::vector<Shape> shapes;
  std::vector<SetupRecord> setups;
  std::vector<Environment> environments;
  std::vector<LandblockRecord> landblocks;  ///< In load order, as are the cells.
  std::vector<CellRecord> cells;
  std::vector<Site> sites;
  Names names;
  Provenance provenance;
};

}  // namespace samestep::world
