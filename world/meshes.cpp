#include "world/meshes.hpp"

#include <algorithm>

#include "core/collide/polygon.hpp"
#include "platform/error.hpp"

namespace samestep::world {
namespace {

using Outline = std::vector<Vec>;

Outline flipped(Outline outline) {
  std::reverse(outline.begin(), outline.end());
  return outline;
}

/// The box's plan at height `z`, facing up. Wall `i` runs from corner `i` to the next.
Outline plan_of(const Box& box, float z) {
  return {{box.min.x, box.min.y, z}, {box.max.x, box.min.y, z}, {box.max.x, box.max.y, z}, {box.min.x, box.max.y, z}};
}

/// An upright rectangle that faces whoever sees `left` on the left.
Outline panel(Vec left, Vec right, float low, float high) {
  return {{left.x, left.y, low}, {right.x, right.y, low}, {right.x, right.y, high}, {left.x, left.y, high}};
}

/// The opening as seen from outside the box.
Outline opening_of(const Box& box, const Doorway& doorway) {
  const Outline plan = plan_of(box, box.min.z);
  const Vec left = plan[raw(doorway.wall)];
  const Vec right = plan[(raw(doorway.wall) + 1U) % plan.size()];
  const Vec jamb = normalize(right - left) * (std::max(0.0F, length(right - left) - doorway.width) / 2);
  return panel(left + jamb, right - jamb, box.min.z, std::min(box.max.z, box.min.z + doorway.height));
}

void add_polygon(std::vector<Polygon>& polygons, VertexPool& pool, const Outline& outline) {
  polygons.push_back({.id = static_cast<PolygonId>(polygons.size()), .vertices = pool.add(outline)});
}

void lead_to(CellRecord& room, std::uint16_t portal, const CellRecord& other, std::uint16_t other_portal) {
  PortalRecord& record = room.portals.at(portal);
  record.flags &= static_cast<std::uint16_t>(~PortalRecord::kExit);
  record.other_cell = short_id(other.id);
  record.other_portal = other_portal;
  if (std::find(room.visible.begin(), room.visible.end(), record.other_cell) == room.visible.end()) {
    room.visible.push_back(record.other_cell);
  }
}

}  // namespace

std::vector<std::uint16_t> VertexPool::add(std::span<const Vec> points) {
  std::vector<std::uint16_t> numbers;
  for (const Vec point : points) {
    const std::array bits{bits_of(point.x), bits_of(point.y), bits_of(point.z)};
    if (!numbers_.contains(bits)) {
      if (vertices_.size() > 0xFFFF) throw Error("a mesh may have at most 65536 different vertices");
      numbers_[bits] = static_cast<std::uint16_t>(vertices_.size());
      vertices_.push_back(point);
    }
    numbers.push_back(numbers_[bits]);
  }
  return numbers;
}

Shape make_shape(ModelId id, const Mesh& mesh, Solidity solidity) {
  VertexPool pool;
  std::vector<Polygon> faces;
  for (const Outline& outline : mesh) add_polygon(faces, pool, outline);
  return make_shape(id, pool.vertices(), std::move(faces), solidity);
}

Mesh prism_mesh(std::span<const Vec> base, Vec sweep) {
  Mesh mesh{flipped({base.begin(), base.end()}), {}};
  for (std::size_t i = 0; i < base.size(); ++i) {
    const Vec next = base[(i + 1) % base.size()];
    mesh[1].push_back(base[i] + sweep);
    mesh.push_back({base[i], next, next + sweep, base[i] + sweep});
  }
  return mesh;
}

Mesh box_mesh(const Box& box) { return shell_mesh(box, {}); }

Mesh ramp_mesh(const Box& box) {
  const Outline side{box.min, {box.min.x, box.max.y, box.min.z}, {box.min.x, box.max.y, box.max.z}};
  return prism_mesh(side, {box.max.x - box.min.x, 0, 0});
}

Mesh stairs_mesh(const Box& box, int steps) {
  Mesh mesh;
  for (int step = 0; step < steps; ++step) {
    const Vec foot = lerp(box.min, box.max, static_cast<float>(step) / static_cast<float>(steps));
    const Vec top = lerp(box.min, box.max, static_cast<float>(step + 1) / static_cast<float>(steps));
    mesh.push_back(panel({box.min.x, foot.y, 0}, {box.max.x, foot.y, 0}, foot.z, top.z));
    mesh.push_back(plan_of({{box.min.x, foot.y, 0}, {box.max.x, top.y, 0}}, top.z));
  }
  return mesh;
}

Mesh shell_mesh(const Box& box, std::span<const Doorway> doorways) {
  const Outline plan = plan_of(box, box.min.z);
  Mesh mesh{flipped(plan), plan_of(box, box.max.z)};
  const auto add_panel = [&](Vec left, Vec right, float low) {
    if (!is_zero(right - left) && box.max.z - low > kEpsilon) mesh.push_back(panel(left, right, low, box.max.z));
  };
  for (std::size_t wall = 0; wall < plan.size(); ++wall) {
    Vec left = plan[wall];
    for (const Doorway& doorway : doorways) {
      if (raw(doorway.wall) != wall) continue;
      const Outline opening = opening_of(box, doorway);
      add_panel(left, opening[0], box.min.z);
      add_panel(opening[0], opening[1], opening[2].z);
      left = opening[1];
    }
    add_panel(left, plan[(wall + 1) % plan.size()], box.min.z);
  }
  return mesh;
}

CellStruct box_room(std::uint32_t id, const Box& box, std::span<const Doorway> doorways) {
  CellStruct room{.id = id};
  VertexPool pool;
  for (const Outline& outline : shell_mesh(box, doorways)) add_polygon(room.physics_polygons, pool, flipped(outline));
  room.polygons = room.physics_polygons;
  for (const Doorway& doorway : doorways) {
    add_polygon(room.polygons, pool, flipped(opening_of(box, doorway)));
    room.portals.push_back(room.polygons.back().id);
  }
  room.vertices = pool.vertices();
  room.physics_tree = build_physics_tree(room.vertices, room.physics_polygons);

  std::vector<Plane> sides;
  for (const Outline& outline : box_mesh(box)) sides.push_back(make_plane(flipped(outline)));
  room.cell_tree = build_cell_tree(sides);
  return room;
}

CellRecord make_room(CellId id, EnvironmentId environment, const CellStruct& geometry, const Frame& frame) {
  constexpr std::uint16_t kFlags = PortalRecord::kExactMatch | PortalRecord::kRoomInFront | PortalRecord::kExit;
  CellRecord room{.id = id, .environment = environment, .cell_struct = geometry.id, .frame = frame};
  for (const PolygonId polygon : geometry.portals) room.portals.push_back({kFlags, polygon, ShortCellId::outdoors});
  return room;
}

void join_rooms(CellRecord& a, std::uint16_t portal_of_a, CellRecord& b, std::uint16_t portal_of_b) {
  lead_to(a, portal_of_a, b, portal_of_b);
  lead_to(b, portal_of_b, a, portal_of_a);
}

std::vector<BuildingPortalRecord> entrances_to(const CellRecord& room) {
  std::vector<ShortCellId> visible{short_id(room.id)};
  visible.insert(visible.end(), room.visible.begin(), room.visible.end());
  std::vector<BuildingPortalRecord> entrances;
  for (std::size_t i = 0; i < room.portals.size(); ++i) {
    if (room.portals[i].other_cell != ShortCellId::outdoors) continue;
    entrances.push_back({PortalRecord::kExactMatch, short_id(room.id), static_cast<std::uint16_t>(i), visible});
  }
  return entrances;
}

}  // namespace samestep::world
