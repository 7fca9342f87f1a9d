/// The half of `Survey` that reads geometry.
#include <algorithm>

#include "harness/generate/survey.hpp"
#include "world/tree_builder.hpp"

namespace samestep::generate {
namespace {

/// Visits the nodes depth first, whatever their order in the list.
template <class Visit>
void for_each_node(const world::Tree& tree, Visit visit) {
  std::vector<std::int32_t> pending{tree.empty() ? world::kNoChild : 0};
  while (!pending.empty()) {
    const std::int32_t index = pending.back();
    pending.pop_back();
    if (index == world::kNoChild) continue;
    const world::Node& node = tree[static_cast<std::size_t>(index)];
    visit(node);
    if (!node.is_leaf) pending.insert(pending.end(), {node.neg, node.pos});
  }
}

std::shared_ptr<Geometry> make_geometry(const std::vector<Vec>& vertices, const std::vector<world::Polygon>& polygons,
                                        const world::Tree& tree, const std::vector<world::Polygon>& portals = {}) {
  auto geometry = std::make_shared<Geometry>();
  std::size_t corners = 0;
  for (const auto* list : {&polygons, &portals}) {
    for (const world::Polygon& polygon : *list) corners += polygon.vertices.size();
  }
  geometry->corners.reserve(corners);  // The polygons' views must not move.

  const auto views_of = [&](const std::vector<world::Polygon>& list) {
    std::vector<Polygon> views;
    for (const world::Polygon& polygon : list) {
      if (polygon.vertices.empty()) continue;
      for (const std::uint16_t vertex : polygon.vertices) geometry->corners.push_back(vertices[vertex]);
      const auto outline = std::span<const Vec>(geometry->corners).last(polygon.vertices.size());
      const Plane plane = make_plane(outline);
      views.push_back({is_valid(plane.normal) ? plane : plane_through(outline[0], kUp), outline, polygon.id});
    }
    std::stable_sort(views.begin(), views.end(), [](const Polygon& a, const Polygon& b) { return a.id < b.id; });
    return views;
  };
  geometry->polygons = views_of(polygons);
  geometry->portals = views_of(portals);

  for_each_node(tree, [&](const world::Node& node) {
    if (!node.is_leaf) geometry->node_planes.push_back(node.plane);
    if (!node.is_leaf || !node.polygons.empty()) geometry->bounds.push_back(node.sphere);
  });
  geometry->box = world::box_around(vertices);
  return geometry;
}

bool is_rough(const Patch& patch) {
  constexpr float kGentleZ = 0.8F;
  return patch.water_type() != WaterType::not_water || patch.plane(0).normal.z < kGentleZ ||
         patch.plane(1).normal.z < kGentleZ;
}

}  // namespace

const Piece& Survey::loose_shape(ModelId id) {
  if (const auto known = loose_shapes_.find(id); known != loose_shapes_.end()) return known->second;
  const auto shape = source_->shape(id);
  return loose_shapes_[id] = {make_geometry(shape->vertices, shape->polygons, shape->tree), {.shape = id}};
}

std::shared_ptr<const Geometry> Survey::room_geometry(CellId id) {
  const auto record = source_->cell(id);
  auto& known = room_geometries_[{record->environment, record->cell_struct}];
  if (known) return known;

  const auto environment = source_->environment(record->environment);
  const world::CellStruct& room = *std::find_if(environment->structs.begin(), environment->structs.end(),
                                                [&](const auto& each) { return each.id == record->cell_struct; });
  std::vector<world::Polygon> portals;
  std::copy_if(room.polygons.begin(), room.polygons.end(), std::back_inserter(portals), [&](const auto& polygon) {
    return std::find(room.portals.begin(), room.portals.end(), polygon.id) != room.portals.end();
  });
  const auto geometry = make_geometry(room.vertices, room.physics_polygons, room.physics_tree, portals);
  for_each_node(room.cell_tree, [&](const world::Node& node) {
    if (!node.is_leaf) geometry->limits.push_back(node.plane);
  });
  return known = geometry;
}

void Survey::add_part(const Part& part, Neighbourhood& place) {
  if (!part.shape->tree) return;
  const Piece& loose = loose_shape(part.shape->id);
  if (!loose.geometry->polygons.empty())
    place.solids.push_back({loose.geometry, loose.tree, part.position, part.scale});
}

void Survey::add_static(const Static& found, Neighbourhood& place) {
  const Object& object = found.object;
  const SetupRecord& setup = found.model->setup;
  place.statics.push_back(found.name);
  place.models.push_back(setup.id);
  for (const Part& part : object.parts) add_part(part, place);

  const auto add_obstacle = [&](Vec base, float radius, float height) {
    const Vec point = local_to_global(object.position.frame(), base * object.scale);
    place.obstacles.push_back({object.position.cell, {point, radius * object.scale, height * object.scale}});
  };
  for (const Cylinder& cylinder : setup.cylinders) add_obstacle(cylinder.base, cylinder.radius, cylinder.height);
  for (const Sphere& sphere : setup.spheres) add_obstacle(sphere.center, sphere.radius, sphere.radius);
}

const Neighbourhood& Survey::neighbourhood(LandblockId id) {
  if (const auto known = neighbourhoods_.find(id); known != neighbourhoods_.end()) return known->second;
  const Landblock& landblock = *scene_.landblock(id);
  Neighbourhood place{.id = id};
  for (const auto& room : landblock.rooms) {
    if (room) place.rooms.push_back({room_geometry(room->id), {.cell = room->id}, room->position});
  }
  for (const LandCell& cell : landblock.land) {
    if (is_rough(cell.patch())) place.rough_land.push_back(cell.id);
    if (cell.building == nullptr) continue;
    place.buildings.push_back(static_cast<std::int32_t>(cell.building->index));
    place.models.push_back(cell.building->model->setup.id);
    if (cell.building->shell.shape != nullptr) add_part(cell.building->shell, place);
  }

  std::vector<const Static*> own;
  for (const auto& found : landblock.statics) {
    if (landblock_of(found->name.owner) == id) own.push_back(found.get());
  }
  std::sort(own.begin(), own.end(), [](const Static* a, const Static* b) { return a->name < b->name; });
  for (const Static* found : own) add_static(*found, place);
  return neighbourhoods_[id] = std::move(place);
}

}  // namespace samestep::generate
