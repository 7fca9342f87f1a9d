#include "flat/validate.hpp"

#include <algorithm>
#include <functional>

#include "core/land/grid.hpp"
#include "core/record_limits.hpp"
#include "platform/error.hpp"

namespace samestep::flat {
namespace {

using std::to_string;

Error fault(const char* thing, std::size_t index, const std::string& what) {
  return Error(thing + (" " + to_string(index)) + " " + what);
}

void check_range(const char* thing, std::size_t index, Range range, std::size_t size, const char* elements) {
  if (range.first <= size && range.count <= size - range.first) return;
  throw fault(thing, index,
              "takes " + to_string(range.count) + " " + elements + " from " + to_string(range.first) +
                  " on, but there are " + to_string(size));
}

/// The ranges that share out one array. If they could overlap, a small asset would stand for a huge record.
struct Shares {
  std::size_t size;
  const char* elements;
  std::size_t taken = 0;

  void take(const char* thing, std::size_t index, Range range) {
    check_range(thing, index, range, size, elements);
    if (range.first < taken) throw fault(thing, index, std::string("takes ") + elements + " that an earlier one has");
    taken = std::size_t{range.first} + range.count;
  }
};

void check_count(std::size_t count, std::size_t most, const char* things) {
  if (count > most) throw Error("it has " + to_string(count) + " " + things + ", but the limit is " + to_string(most));
}

void check_flag(const char* name, std::uint32_t value) {
  if (value > 1) throw Error(name + (" is " + to_string(value)) + ", but must be 0 or 1");
}

bool is_room(ShortCellId id) { return id >= ShortCellId::first_room && id <= ShortCellId::last_room; }
bool is_cell(CellId id) { return is_on_map(landblock_of(id)) && (is_land_cell(id) || is_room(short_id(id))); }

template <class Id>
void check_distinct(const char* thing, std::span<const Id> ids) {
  if (std::adjacent_find(ids.begin(), ids.end(), std::greater_equal()) == ids.end()) return;
  std::vector<Id> sorted(ids.begin(), ids.end());
  std::sort(sorted.begin(), sorted.end());
  const auto twice = std::adjacent_find(sorted.begin(), sorted.end());
  if (twice != sorted.end()) throw Error(thing + (" " + to_hex(*twice)) + " is listed twice");
}

/// One walk that expects nodes and leaves each as 0, 1, 2... proves pre-order, and with it that none is reached twice.
template <class AnyNode>
void check_links(const char* thing, std::span<const AnyNode> nodes, std::size_t leaf_count, std::size_t max_depth) {
  struct Pending {
    Link link;
    std::size_t parent;
    std::size_t depth;
  };
  std::size_t next_node = 0;
  std::size_t next_leaf = 0;
  std::vector<Pending> pending{{nodes.empty() ? kNoChild : 0, 0, 1}};
  while (!pending.empty()) {
    const Pending at = pending.back();
    pending.pop_back();
    if (at.link == kNoChild) continue;
    const bool leaf = is_leaf(at.link);
    const std::size_t index = leaf ? leaf_index(at.link) : static_cast<std::size_t>(at.link);
    std::size_t& expected = leaf ? next_leaf : next_node;
    const auto bad_child = [&](const char* why) {
      return fault(thing, at.parent, (leaf ? "leads to leaf " : "leads to node ") + to_string(index) + why);
    };
    if (index >= (leaf ? leaf_count : nodes.size())) throw bad_child(", which does not exist");
    if (index < expected) throw bad_child(", which was reached before: a cycle or a shared child");
    if (index > expected) throw bad_child(", which is out of pre-order");
    if (at.depth > max_depth) throw Error("a tree is deeper than the limit of " + to_string(max_depth) + " levels");
    ++expected;
    if (leaf) continue;
    pending.push_back({nodes[index].neg, index, at.depth + 1});
    pending.push_back({nodes[index].pos, index, at.depth + 1});
  }
  if (next_node != nodes.size()) throw fault(thing, next_node, "is unreachable");
  if (next_leaf != leaf_count) throw fault("leaf", next_leaf, "is unreachable");
}

/// Looks up the assets that another refers to.
struct References {
  std::span<const AssetKey> all_keys;

  void need(const AssetKey& key) const {
    if (std::binary_search(all_keys.begin(), all_keys.end(), key)) return;
    throw Error("it names " + to_string(key) + ", which does not exist");
  }
  void need(ModelId id) const { need({is_shape(id) ? AssetKind::shape : AssetKind::setup, raw(id)}); }
  void need(CellId id) const { need({AssetKind::cell, raw(id)}); }

  void check(const ShapeAsset& /*none*/) const {}
  void check(const CellStructAsset& /*none*/) const {}

  void check(const WorldAsset& world) const {
    for (const LandblockId id : world.landblocks) need({AssetKind::landblock, raw(id)});
    for (const CellId id : world.rooms) need(id);
  }

  void check(const SetupAsset& setup) const {
    for (const ModelId part : setup.parts) need({AssetKind::shape, raw(part)});
  }

  void check(const CellAsset& cell) const {
    need({AssetKind::cell_struct, raw(cell.head.environment), cell.head.cell_struct});
    for (const ShortCellId seen : cell.visible) need(cell_in(landblock_of(cell.head.id), seen));
    for (const Placement& object : cell.statics) need(object.model);
  }

  void check(const LandblockAsset& landblock) const {
    for (const ShortCellId room : landblock.rooms) need(cell_in(landblock.head.id, room));
    for (const Placement& object : landblock.statics) need(object.model);
    for (const SceneryPlacement& object : landblock.scenery) need(object.model);
    for (const LandblockAsset::Resolved& object : landblock.resolved) need(object.model);
    for (const LandblockAsset::Building& building : landblock.buildings) need(building.placement.model);
    for (const LandblockAsset::Entrance& entrance : landblock.entrances) {
      if (entrance.other_portal != kNoPortal) need(cell_in(landblock.head.id, entrance.other_cell));
    }
  }
};

template <class Asset>
void validate_as(std::span<const std::byte> bytes, const AssetKey& key, std::span<const AssetKey> all_keys) {
  const auto asset = view_of<Asset>(bytes);
  validate(asset, key);
  References{all_keys}.check(asset);
}

}  // namespace

void validate(const TreeArrays& tree, std::size_t max_depth) {
  check_links("node", tree.nodes, tree.leaves.size(), max_depth);
  Shares entries{tree.leaf_polygons.size(), "list entries"};
  for (std::size_t i = 0; i < tree.leaves.size(); ++i) {
    const Leaf& leaf = tree.leaves[i];
    entries.take("leaf", i, {leaf.first, leaf.count});
    check_flag("a leaf's solid mark", leaf.solid);
  }
  for (std::size_t i = 0; i < tree.leaf_polygons.size(); ++i) {
    check_range("list entry", i, {tree.leaf_polygons[i], 1}, tree.faces.size(), "polygon");
  }
  Shares vertices{tree.vertices.size(), "vertices"};
  for (std::size_t i = 0; i < tree.faces.size(); ++i) {
    const Face& face = tree.faces[i];
    vertices.take("polygon", raw(face.id), {face.first, face.count});
    if (face.count < 3) throw fault("polygon", raw(face.id), "has fewer than 3 vertices");
    if (i > 0 && face.id <= tree.faces[i - 1].id) throw fault("polygon", raw(face.id), "is out of order");
  }
}

void validate(const WorldAsset& world, const AssetKey& /*key*/) {
  check_flag("its mark of a load order", world.has_load_order);
  if (world.has_load_order == 0 && !(world.landblocks.empty() && world.rooms.empty())) {
    throw Error("it lists a load order, but is marked as having none");
  }
  check_distinct("landblock", world.landblocks);
  check_distinct("cell", world.rooms);
  for (const CellId id : world.rooms) {
    if (!is_room(short_id(id))) throw Error("its load order has " + to_hex(id) + ", which is no room's id");
  }
}

void validate(const ShapeAsset& shape, const AssetKey& /*key*/) { validate(shape.tree); }

void validate(const SetupAsset& setup, const AssetKey& /*key*/) {
  check_count(setup.parts.size(), kMaxSetupParts, "parts");
  const auto mismatch = [&](std::size_t count, const char* things) {
    return Error("it has " + to_string(setup.parts.size()) + " parts but " + to_string(count) + things);
  };
  if (setup.part_frames.size() != setup.parts.size()) throw mismatch(setup.part_frames.size(), " part frames");
  if (!setup.part_scales.empty() && setup.part_scales.size() != setup.parts.size()) {
    throw mismatch(setup.part_scales.size(), " part scales");
  }
}

void validate(const CellStructAsset& cell_struct, const AssetKey& /*key*/) {
  validate(cell_struct.tree);
  check_links("cell tree node", cell_struct.cell_nodes, 0, kMaxTreeDepth);
}

void validate(const CellAsset& cell, const AssetKey& key) {
  if (raw(cell.head.id) != key.id) throw Error("it holds cell " + to_hex(cell.head.id) + " instead");
  if (!is_room(short_id(cell.head.id))) throw Error("that is no room's id");
  check_count(cell.portals.size(), kMaxRoomPortals, "portals");
  check_distinct("visible cell", cell.visible);
  for (const ShortCellId id : cell.visible) {
    if (!is_room(id)) throw Error("it lists " + to_hex(id) + " as visible, which is no room's id");
  }
  for (std::size_t i = 0; i < cell.portals.size(); ++i) {
    const auto seen = std::find(cell.visible.begin(), cell.visible.end(), cell.portals[i].other_cell);
    const std::ptrdiff_t expected = seen == cell.visible.end() ? Portal::kUnseen : seen - cell.visible.begin();
    if (cell.portals[i].neighbour != expected) throw fault("portal", i, "has the wrong index for its neighbour");
  }
}

void validate(const LandblockAsset& landblock, const AssetKey& key) {
  const LandblockId id = landblock.head.id;
  if (raw(id) != key.id) throw Error("it holds landblock " + to_hex(id) + " instead");
  if (!is_on_map(id)) throw Error("it is off the map");
  if (landblock.heights.size() != kLandVertices || landblock.terrain.size() != kLandVertices) {
    throw Error("its terrain does not have " + to_string(kLandVertices) + " vertices");
  }
  for (std::size_t i = 0; i < landblock.rooms.size(); ++i) {
    if (!is_room(landblock.rooms[i])) throw fault("room", i, "has no room's id");
    if (i > 0 && landblock.rooms[i] <= landblock.rooms[i - 1]) throw fault("room", i, "is out of order");
  }
  for (std::size_t i = 0; i < landblock.scenery.size(); ++i) {
    const CellId cell = landblock.scenery[i].position.cell;
    if (landblock_of(cell) != id || !is_land_cell(cell)) throw fault("scenery", i, "is in none of its land cells");
  }
  Shares entrances{landblock.entrances.size(), "entrances"};
  for (std::size_t i = 0; i < landblock.buildings.size(); ++i) {
    entrances.take("building", i, landblock.buildings[i].entrances);
  }
  Shares visible{landblock.visible.size(), "visible cells"};
  for (std::size_t i = 0; i < landblock.entrances.size(); ++i) {
    visible.take("entrance", i, landblock.entrances[i].visible);
  }

  check_flag("its mark of resolved statics", landblock.head.is_resolved);
  if (landblock.head.is_resolved == 0 && !landblock.resolved.empty()) {
    throw Error("it lists resolved statics, but is marked as having none");
  }
  Shares registrations{landblock.cells.size(), "cells"};
  for (std::size_t i = 0; i < landblock.resolved.size(); ++i) {
    const LandblockAsset::Resolved& object = landblock.resolved[i];
    registrations.take("resolved static", i, object.cells);
    const std::span<const CellId> cells = object.cells.of(landblock.cells);
    if (!is_cell(object.position.cell) || !std::all_of(cells.begin(), cells.end(), is_cell)) {
      throw fault("resolved static", i, "is in something that is no cell");
    }
  }
}

void validate_among(std::span<const std::byte> bytes, const AssetKey& key, std::span<const AssetKey> all_keys) {
  switch (key.kind) {
    case AssetKind::world: return validate_as<WorldAsset>(bytes, key, all_keys);
    case AssetKind::shape: return validate_as<ShapeAsset>(bytes, key, all_keys);
    case AssetKind::setup: return validate_as<SetupAsset>(bytes, key, all_keys);
    case AssetKind::cell_struct: return validate_as<CellStructAsset>(bytes, key, all_keys);
    case AssetKind::landblock: return validate_as<LandblockAsset>(bytes, key, all_keys);
    case AssetKind::cell: return validate_as<CellAsset>(bytes, key, all_keys);
  }
  throw Error("that kind of asset is unknown");
}

}  // namespace samestep::flat
