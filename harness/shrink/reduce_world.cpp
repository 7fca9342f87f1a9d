#include <algorithm>
#include <set>

#include "harness/shrink/edits.hpp"
#include "harness/shrink/reduce.hpp"

namespace samestep {
namespace {

using world::kNoChild;
using world::World;

/// Says of each item that an edit goes through, in order, whether it is to go.
using Picker = std::function<bool()>;

/// An edit that can take out any of the items of one kind.
using Removal = void (*)(World& world, const Picker& goes);

/// `std::erase_if` does not promise to ask in order.
template <class Item>
std::vector<Item> take_out(std::vector<Item>& items, const Picker& goes) {
  std::vector<Item> kept;
  std::vector<Item> taken;
  for (Item& item : items) (goes() ? taken : kept).push_back(std::move(item));
  items = std::move(kept);
  return taken;
}

void remove_landblocks(World& world, const Picker& goes) {
  for (const LandblockRecord& gone : take_out(world.landblocks, goes)) {
    std::erase_if(world.cells, [&](const CellRecord& room) { return landblock_of(room.id) == gone.id; });
  }
}

void remove_some_rooms(World& world, const Picker& goes) {
  std::set<CellId> gone;
  for (const CellRecord& room : take_out(world.cells, goes)) gone.insert(room.id);
  remove_rooms(world, [&](CellId id) { return gone.contains(id); });
}

void remove_statics(World& world, const Picker& goes) {
  for (LandblockRecord& landblock : world.landblocks) {
    take_out(landblock.buildings, goes);
    take_out(landblock.statics, goes);
    take_out(landblock.scenery, goes);
    if (landblock.resolved) take_out(*landblock.resolved, goes);
  }
  for (CellRecord& room : world.cells) take_out(room.statics, goes);
}

void remove_parts(World& world, const Picker& goes) {
  for (SetupRecord& setup : world.setups) {
    take_out(setup.cylinders, goes);
    take_out(setup.spheres, goes);
    // A building's shell is its first part, so that one stays.
    for (auto i = std::ssize(setup.parts) - 1; i > 0; --i) {
      if (!goes()) continue;
      setup.parts.erase(setup.parts.begin() + i);
      setup.part_frames.erase(setup.part_frames.begin() + i);
      if (!setup.part_scales.empty()) setup.part_scales.erase(setup.part_scales.begin() + i);
    }
  }
}

/// The collision geometry of a shape or a room.
struct Mesh {
  std::vector<world::Polygon>* polygons;
  world::Tree* tree;
};

std::vector<Mesh> meshes_of(World& world) {
  std::vector<Mesh> meshes;
  meshes.reserve(world.shapes.size());
  for (world::Shape& shape : world.shapes) meshes.push_back({&shape.polygons, &shape.tree});
  for (world::Environment& environment : world.environments) {
    for (world::CellStruct& room : environment.structs) meshes.push_back({&room.physics_polygons, &room.physics_tree});
  }
  return meshes;
}

std::vector<world::Tree*> trees_of(World& world) {
  std::vector<world::Tree*> trees;
  for (const Mesh& mesh : meshes_of(world)) trees.push_back(mesh.tree);
  for (world::Environment& environment : world.environments) {
    for (world::CellStruct& room : environment.structs) trees.push_back(&room.cell_tree);
  }
  return trees;
}

void remove_polygons(World& world, const Picker& goes) {
  for (const Mesh& mesh : meshes_of(world)) {
    std::set<PolygonId> gone;
    for (const world::Polygon& polygon : take_out(*mesh.polygons, goes)) gone.insert(polygon.id);
    for (world::Node& node : *mesh.tree) std::erase_if(node.polygons, [&](PolygonId id) { return gone.contains(id); });
  }
}

void drop_unused_vertices(std::vector<Vec>& vertices, std::initializer_list<std::vector<world::Polygon>*> users) {
  std::vector<Vec> used;
  std::map<std::uint16_t, std::uint16_t> new_index;
  for (std::vector<world::Polygon>* polygons : users) {
    for (world::Polygon& polygon : *polygons) {
      for (std::uint16_t& index : polygon.vertices) {
        const auto [entry, is_new] = new_index.emplace(index, static_cast<std::uint16_t>(used.size()));
        if (is_new) used.push_back(vertices[index]);
        index = entry->second;
      }
    }
  }
  vertices = std::move(used);
}

/// Takes out what is only drawn, and unused vertices. A shape's box depends on those, so it has to be tried.
void remove_leftovers(World& world, const Picker& goes) {
  for (world::Shape& shape : world.shapes) {
    if (goes()) drop_unused_vertices(shape.vertices, {&shape.polygons});
  }
  std::set<PolygonId> portals;
  for (const CellRecord& room : world.cells) {
    for (const PortalRecord& portal : room.portals) portals.insert(portal.polygon);
  }
  for (world::Environment& environment : world.environments) {
    for (world::CellStruct& room : environment.structs) {
      if (!goes()) continue;
      std::erase_if(room.portals, [&](PolygonId id) { return !portals.contains(id); });
      std::erase_if(room.polygons, [&](const world::Polygon& polygon) { return !portals.contains(polygon.id); });
      drop_unused_vertices(room.vertices, {&room.polygons, &room.physics_polygons});
    }
  }
}

void remove_portals(World& world, const Picker& goes) {
  for (CellRecord& room : world.cells) {
    if (!room.portals.empty() && goes()) room.portals.clear();
  }
}

/// A copy of the nodes that the root reaches, depth first, so that those before a replaced node keep their indices.
world::Tree reachable_part(const world::Tree& tree) {
  struct Pending {
    std::int32_t index;
    std::size_t parent;
    std::int32_t world::Node::* link;
  };
  world::Tree part;
  for (std::vector<Pending> pending{{0, 0, nullptr}}; !pending.empty();) {
    const Pending next = pending.back();
    pending.pop_back();
    if (next.link != nullptr) part[next.parent].*next.link = static_cast<std::int32_t>(part.size());
    const world::Node& node = part.emplace_back(tree[static_cast<std::size_t>(next.index)]);
    for (const auto link : {&world::Node::neg, &world::Node::pos}) {
      if (!node.is_leaf && node.*link != kNoChild) pending.push_back({node.*link, part.size() - 1, link});
    }
  }
  return part;
}

class WorldReducer {
 public:
  WorldReducer(World& world, const std::function<bool(World&)>& still_fails)
      : world_(world), still_fails_(still_fails) {}

  [[nodiscard]] bool kept_any() const { return kept_any_; }

  void remove(Removal removal) {
    remove_runs(count_items(removal), [&](std::size_t first, std::size_t count) {
      World smaller = world_;
      std::size_t seen = 0;
      removal(smaller, [&] { return seen++ - first < count; });
      return seen > first && keep_if_it_fails(std::move(smaller));
    });
  }

  /// Replaces inner nodes by an empty leaf or by one of their children, from the root down.
  void prune_trees() {
    for (std::size_t t = 0; t < trees_of(world_).size(); ++t) {
      if (!tree(t).empty()) tree(t) = reachable_part(tree(t));
      for (std::size_t node = 0; node < tree(t).size();) {
        if (!replace_node(t, node)) ++node;
      }
    }
  }

 private:
  world::Tree& tree(std::size_t index) { return *trees_of(world_)[index]; }

  std::size_t count_items(Removal removal) {
    std::size_t count = 0;
    removal(world_, [&] {
      ++count;
      return false;
    });
    return count;
  }

  bool keep_if_it_fails(World smaller) {
    if (!still_fails_(smaller)) return false;
    world_ = std::move(smaller);
    kept_any_ = true;
    return true;
  }

  bool replace_node(std::size_t t, std::size_t index) {
    const world::Node node = tree(t)[index];
    if (node.is_leaf) return false;
    std::vector<world::Node> replacements{{.is_leaf = true, .sphere = node.sphere}};
    for (const std::int32_t child : {node.pos, node.neg}) {
      if (child != kNoChild) replacements.push_back(tree(t)[static_cast<std::size_t>(child)]);
    }
    return std::any_of(replacements.begin(), replacements.end(), [&](const world::Node& replacement) {
      World smaller = world_;
      world::Tree& edited = *trees_of(smaller)[t];
      edited[index] = replacement;
      edited = reachable_part(edited);
      return keep_if_it_fails(std::move(smaller));
    });
  }

  World& world_;
  const std::function<bool(World&)>& still_fails_;
  bool kept_any_ = false;
};

}  // namespace

bool reduce_world(World& world, const std::function<bool(World&)>& still_fails) {
  WorldReducer reducer(world, still_fails);
  for (const Removal removal :
       {remove_landblocks, remove_statics, remove_some_rooms, remove_parts, remove_polygons, remove_portals}) {
    reducer.remove(removal);
  }
  reducer.prune_trees();
  const bool is_smaller = reducer.kept_any();
  reducer.remove(remove_leftovers);  // This can be done again and again, so it is no sign of progress.
  return is_smaller;
}

}  // namespace samestep
