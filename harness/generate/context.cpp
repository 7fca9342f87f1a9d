#include "harness/generate/context.hpp"

#include <algorithm>

#include "core/math/angles.hpp"

namespace samestep::generate {
namespace {

constexpr int kTriesToStand = 4;

Feature feature_of(Rng& rng, const Piece& piece, const Polygon& polygon) {
  return {piece.position.cell, local_to_global(piece.position.frame(), point_on(rng, polygon) * piece.scale),
          rotate(polygon.plane.normal, piece.position.orientation)};
}

const Room* room_holding(const Room& room, Vec point) {
  if (room.contains(point, {})) return &room;
  const auto found = std::find_if(room.visible.begin(), room.visible.end(),
                                  [&](const Room* other) { return other->contains(point, {}); });
  return found == room.visible.end() ? nullptr : *found;
}

/// None off the map and in a missing landblock.
std::optional<float> terrain_under(Scene& scene, CellId near, Vec point) {
  const CellPoint outside = adjust_to_outside(near, point);
  const Cell* cell = scene.cell(outside.cell);
  if (cell == nullptr) return std::nullopt;
  return as_land(*cell).terrain->terrain_height(outside.point);
}

/// A point on top of one of a model's solids, in its own space. Those of a part are those of its box, often at the rim.
Vec draw_summit(Rng& rng, const Model& model) {
  const SetupRecord& setup = model.setup;
  if (model.has_tree()) {
    const std::size_t part = rng.below(model.shapes.size());
    const Box& box = model.shapes[part]->box;
    Vec point = point_in(rng, box);
    point.z = box.max.z;
    if (rng.one_in(2)) point.x = rng.pick({box.min.x, box.max.x});
    return is_shape(setup.id) ? point : local_to_global(setup.part_frames[part], point);
  }
  if (!setup.cylinders.empty()) {
    const Cylinder& cylinder = rng.pick(setup.cylinders);
    return cylinder.base + (kUp * cylinder.height);
  }
  if (setup.spheres.empty()) return {};
  const Sphere& sphere = rng.pick(setup.spheres);
  return sphere.center + (kUp * sphere.radius);
}

}  // namespace

Feature Context::terrain_feature() {
  const bool is_rough = !place().rough_land.empty() && !rng.one_in(3);
  const CellId cell = is_rough ? rng.pick(place().rough_land) : land_cell_id(place().id, rng.below(kLandCells));
  const Patch& patch = as_land(engine.scene().existing_cell(cell)).patch();
  const std::size_t which = rng.below(2);
  const std::array<Vec, 3> triangle = patch.triangle(which);
  Feature feature{cell, point_on(rng, {patch.plane(which), triangle}), patch.plane(which).normal};
  if (rng.one_in(4)) {
    (rng.one_in(2) ? feature.point.x : feature.point.y) = rng.pick({0.0F, kLandblockSide - 0.01F});
    feature.cell = adjust_to_outside(cell, feature.point).cell;
    feature.point.z = terrain_under(engine.scene(), cell, feature.point).value_or(feature.point.z);
    if (landblock_of(feature.cell) != place().id) feature.cell = cell;
  }
  return feature;
}

Feature Context::steep_terrain() {
  constexpr int kOthers = 5;
  Feature steepest = terrain_feature();
  for (int i = 0; i < kOthers; ++i) {
    if (const Feature other = terrain_feature(); other.normal.z < steepest.normal.z) steepest = other;
  }
  return steepest;
}

Feature Context::obstacle_side() {
  const auto& [cell, around] = rng.pick(place().obstacles);
  const Vec side = draw_level_direction(rng);
  return {cell, around.base + (side * around.radius) + (kUp * draw_length(rng, std::min(around.height, 1.0F))), side};
}

Feature Context::feature() {
  const Neighbourhood& here = place();
  constexpr std::size_t kTerrainShare = 6;
  const std::size_t choice = rng.below(here.rooms.size() + here.solids.size() + here.obstacles.size() + kTerrainShare);
  if (choice < here.rooms.size() + here.solids.size()) {
    const Piece& piece = choice < here.rooms.size() ? here.rooms[choice] : here.solids[choice - here.rooms.size()];
    const Geometry& geometry = *piece.geometry;
    const auto& polygons = !geometry.portals.empty() && rng.one_in(3) ? geometry.portals : geometry.polygons;
    if (!polygons.empty()) return feature_of(rng, piece, rng.pick(polygons));
    return {piece.position.cell, local_to_global(piece.position.frame(), point_in(rng, geometry.box)), kUp};
  }
  if (choice >= here.rooms.size() + here.solids.size() + here.obstacles.size()) return terrain_feature();
  if (!rng.one_in(3)) return obstacle_side();
  const auto& [cell, around] = rng.pick(here.obstacles);
  const Vec side = draw_level_direction(rng);
  return {cell, around.base + (side * (around.radius * rng.unit())) + (kUp * around.height), kUp};
}

Position Context::locate(CellId near, Vec origin, float lift) {
  Scene& scene = engine.scene();
  const Vec point = origin + (kUp * lift);
  if (is_indoor(near)) {
    const Room& room = scene.room(near);
    if (const Room* holder = room_holding(room, point)) return {holder->id, origin};
    if (!room.seen_outside) return {near, origin};
  }
  const Position outside = adjust_to_outside(Position{near, origin});
  const Cell* land = scene.cell(outside.cell);
  if (land == nullptr) return {near, origin};
  if (const Building* building = as_land(*land).building) {
    for (const Building::Entrance& entrance : building->entrances) {
      const Room& room = scene.room(cell_in(landblock_of(outside.cell), entrance.room));
      if (const Room* holder = room_holding(room, outside.origin + (kUp * lift))) return {holder->id, outside.origin};
    }
  }
  return outside;
}

Standing Context::place_near_feature(float radius) {
  const Feature target = feature();
  const Vec side = draw_level_direction(rng);
  const Vec out = try_normalize({target.normal.x, target.normal.y, 0}).value_or(side);
  const Vec away = rng.one_in(3) ? out : (out * 0.7F) + (side * 0.7F);
  const float gap = rng.pick({around(rng, radius), radius + rng.unit(), rng.uniform(0, 2.5F)});
  const bool is_on_top = target.normal.z > kLandingZ && !rng.one_in(3);
  Vec origin = target.point + (is_on_top ? side * (gap * rng.unit()) : away * gap);
  origin.z += target.normal.z < -kLandingZ ? -rng.uniform(1, 2.5F) : rng.pick({0.005F, 0.3F, rng.uniform(-0.5F, 1)});

  Position position = locate(target.cell, origin, radius);
  if (!is_indoor(position.cell)) {
    position.origin.z = std::max(origin.z, terrain_under(engine.scene(), target.cell, origin).value_or(origin.z));
  }
  const Vec toward = target.point - (Vec{origin.x, origin.y, position.origin.z + radius});
  position.orientation = rng.one_in(4) ? draw_heading(rng) : set_vector_heading({}, {toward.x, toward.y, 0});
  return {position, toward};
}

std::optional<Standing> Context::settle(Standing standing, std::span<const Sphere> spheres, float scale, float drop) {
  engine.scene().clear_objects();
  const Engine::Lease t = engine.lease();
  t->mover = {.id = ObjectId{1}, .step_down_height = drop};
  t->path.init_sphere(spheres, scale);
  t->path.init_path(standing.position.cell, std::nullopt, standing.position);
  t->path.placement_allows_sliding = false;
  if (!find_valid_position(*t)) return std::nullopt;

  standing.toward -= get_offset(standing.position, t->path.cur_pos);
  standing.position = t->path.cur_pos;
  if (t->contact.contact_plane_valid) standing.ground = t->contact.contact_plane;
  standing.ground_cell = t->contact.contact_plane_cell_id;
  standing.is_in_water = t->contact.contact_plane_is_water;
  return standing;
}

Standing Context::standing_place(std::span<const Sphere> spheres, float scale) {
  Standing standing;
  for (int i = 0; i < kTriesToStand && !standing.ground; ++i) {
    standing = place_near_feature(foot_radius(spheres, scale));
    standing = settle(standing, spheres, scale, rng.pick({0.9F, 1.5F, 3.0F})).value_or(standing);
  }
  return standing;
}

CellId Context::perhaps_missing(CellId cell, std::size_t odds) {
  if (!rng.one_in(odds)) return cell;
  const GridPoint next{column_of(place().id) + rng.between(-1, 1), row_of(place().id) + rng.between(-1, 1)};
  const LandblockId id = landblock_at(std::max(next.x, 0), std::max(next.y, 0));
  return is_on_map(id) && engine.scene().landblock(id) == nullptr ? cell_in(id, short_id(cell)) : cell;
}

ObjectSpec Context::draw_object(ObjectId id, CellId near, Vec origin) {
  using enum ObjectFlag;
  ObjectSpec object{.id = id, .scale = draw_scale(rng), .state = kDefaultObjectState};
  if (rng.one_in(2)) object.kind = static_cast<ObjectKind>(rng.between(1, raw(ObjectKind::player_impenetrable)));
  object.setup = rng.pick(is_creature(object.kind) && !rng.one_in(4) ? stage.bodies : stage.props);
  object.state.set(has_physics_bsp, engine.scene().model(object.setup).has_tree() != rng.one_in(16));
  for (const ObjectFlag flag : {is_static, ethereal, ignore_collisions, missile, report_collisions_as_environment}) {
    object.state.set(flag, rng.one_in(7));
  }
  object.state.set(report_collisions, !rng.one_in(4));
  object.position = locate(near, origin, 0.1F);
  object.position.orientation = rng.one_in(6) ? draw_orientation(rng) : draw_heading(rng);
  return object;
}

void Context::draw_objects(const Standing& standing, ObjectId mover, std::vector<ObjectSpec>& objects) {
  objects.clear();
  if (stage.props.empty() || !rng.one_in(3)) return;
  const Vec ahead = try_normalize({standing.toward.x, standing.toward.y, 0}).value_or(Vec{0, 1, 0});
  const std::uint32_t count = rng.pick({1U, 1U, 2U, 3U, 5U});
  for (std::uint32_t i = 0; i < count; ++i) {
    Vec origin = standing.position.origin + (ahead * rng.uniform(0.3F, 2));
    if (!rng.one_in(4)) {
      const float aside = rng.unit();
      origin += draw_level_direction(rng) * aside;
    }
    origin.z += rng.pick({0.0F, 0.0F, rng.uniform(-1.5F, 1.5F)});
    objects.push_back(draw_object(ObjectId{raw(kFirstObjectId) + i}, standing.position.cell, origin));
    objects.back().target_id = rng.pick({ObjectId::none, ObjectId::none, mover, kFirstObjectId});
  }
}

ObjectSpec Context::draw_heaped(ObjectId id, const Position& summit) {
  ObjectSpec object = draw_object(id, summit.cell, summit.origin);
  if (!object.state.has(ObjectFlag::has_physics_bsp)) object = draw_object(id, summit.cell, summit.origin);
  if (!rng.one_in(4)) {
    object.kind = ObjectKind::thing;
    object.state.clear(ObjectFlag::ethereal);
    object.state.clear(ObjectFlag::missile);
  }
  Position& position = object.position;
  position.origin -= rotate(draw_summit(rng, engine.scene().model(object.setup)) * object.scale, position.orientation);
  return object;
}

void Context::draw_heap(const Position& perch, std::vector<ObjectSpec>& objects) {
  objects.assign({draw_heaped(kFirstObjectId, perch)});
  const std::uint32_t count = rng.pick({2U, 3U, 5U});
  for (std::uint32_t i = 1; i < count; ++i) {
    const float highest = rng.pick({0.4F, 3.0F});
    const Vec aside{rng.uniform(-1.5F, 1.5F), rng.uniform(-1.5F, 1.5F), rng.uniform(-0.8F, highest)};
    objects.push_back(draw_heaped(ObjectId{raw(kFirstObjectId) + i}, {perch.cell, perch.origin + aside}));
  }
}

}  // namespace samestep::generate
