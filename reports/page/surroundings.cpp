#include "reports/page/surroundings.hpp"

#include <algorithm>
#include <cmath>

#include "core/scene/scene.hpp"
#include "world/tree_builder.hpp"

namespace samestep::reports {
namespace {

/// How far beyond the focus a view may reach: this many metres, and the focus's own size again.
constexpr float kMargin = 3;

/// Many statics of one large shape would otherwise fill the memory.
constexpr std::size_t kMostGathered = 50'000;

float gap_between(const Box& a, const Box& b) {
  const Vec before = b.min - a.max;
  const Vec after = a.min - b.max;
  return length(
      {std::max({before.x, after.x, 0.0F}), std::max({before.y, after.y, 0.0F}), std::max({before.z, after.z, 0.0F})});
}

bool is_drawable(const Picture::Face& face) {
  return !face.vertices.empty() &&
         std::all_of(face.vertices.begin(), face.vertices.end(), [](Vec v) { return reports::is_drawable(v); });
}

std::vector<Picture::Face> faces_of(const std::vector<Vec>& vertices, const std::vector<world::Polygon>& polygons,
                                    const std::string& owner) {
  std::vector<Picture::Face> faces;
  for (const world::Polygon& polygon : polygons) {
    Picture::Face& face = faces.emplace_back(Picture::Face{.owner = owner, .id = polygon.id});
    for (const std::uint16_t index : polygon.vertices) face.vertices.push_back(vertices[index]);
  }
  return faces;
}

std::vector<Picture::Face> faces_of(const world::Source& source, const TreeId& tree) {
  if (tree.shape != ModelId{}) {
    const auto shape = source.shape(tree.shape);
    return shape ? faces_of(shape->vertices, shape->polygons, to_hex(tree.shape)) : std::vector<Picture::Face>{};
  }
  const auto room = source.cell(tree.cell);
  const auto environment = room ? source.environment(room->environment) : nullptr;
  if (!environment) return {};
  for (const world::CellStruct& each : environment->structs) {
    if (each.id == room->cell_struct) return faces_of(each.vertices, each.physics_polygons, to_hex(tree.cell));
  }
  return {};
}

class Surveyor {
 public:
  Surveyor(Picture& picture, const world::Source& source, CellId home)
      : picture_(picture),
        source_(source),
        home_{home},
        reach_(kMargin + length(picture.focus.max - picture.focus.min)) {}

  /// Whether anything of it can be near. Its statics may overhang.
  [[nodiscard]] bool reaches(LandblockId id) const {
    const Vec corner = block_offset(home_.cell, land_cell_id(id, 0));
    const Box ground{corner - (kUp * Picture::kFarthest),
                     corner + Vec{kLandblockSide, kLandblockSide, Picture::kFarthest}};
    return id == landblock_of(home_.cell) || gap_between(ground, picture_.focus) <= reach_;
  }

  void add(const Landblock& landblock) {
    const Vec corner = block_offset(home_.cell, land_cell_id(landblock.id, 0));
    for (const LandCell& cell : landblock.land) {
      for (const std::size_t which : {0U, 1U}) {
        const auto [a, b, c] = cell.patch().triangle(which);
        add({.vertices = {corner + a, corner + b, corner + c}, .owner = to_hex(cell.id), .is_land = true});
      }
    }
    for (const auto& room : landblock.rooms) {
      if (room) add({.cell = room->id}, room->position, 1);
    }
    for (const auto& building : landblock.buildings) add(building->shell);
    for (const auto& each : landblock.statics) {
      // One that overhangs is listed by both landblocks.
      if (std::find(statics_.begin(), statics_.end(), each->name) != statics_.end()) continue;
      statics_.push_back(each->name);
      add(each->object);
    }
  }

  /// By the one kind of geometry that it collides with.
  void add(const Object& object) {
    if (!is_on_map(landblock_of(object.position.cell))) return;
    const SetupRecord& setup = object.model->setup;
    if (object.state.has(ObjectFlag::has_physics_bsp)) {
      for (const Part& part : object.parts) add(part);
      return;
    }
    const auto placed = [&](Vec point) { return point_to_block(home_, object.position, point * object.scale); };
    for (const Cylinder& own : setup.cylinders) {
      const Cylinder cylinder{placed(own.base), own.radius * object.scale, own.height * object.scale};
      const Sphere bound{cylinder.base, std::abs(cylinder.radius) + std::abs(cylinder.height)};
      if (is_near(bound)) picture_.obstacle_cylinders.push_back(cylinder);
    }
    if (!setup.cylinders.empty()) return;
    for (const Sphere& own : setup.spheres) {
      const Sphere sphere{placed(own.center), own.radius * object.scale};
      if (is_near(sphere)) picture_.obstacle_spheres.push_back(sphere);
    }
  }

 private:
  [[nodiscard]] bool is_near(const Sphere& sphere) const {
    const std::size_t obstacles = picture_.obstacle_spheres.size() + picture_.obstacle_cylinders.size();
    return obstacles < Picture::kMaxFaces && reports::is_drawable(sphere) &&
           gap_between({sphere.center, sphere.center}, picture_.focus) <= reach_ + sphere.radius;
  }

  void add(Picture::Face face) {
    if (!is_drawable(face) || gap_between(world::box_around(face.vertices), picture_.focus) > reach_) return;
    if (picture_.faces.size() < kMostGathered) return picture_.faces.push_back(std::move(face));
    ++picture_.faces_left_out;
  }

  void add(const Part& part) {
    if (part.shape != nullptr && part.shape->tree) add({.shape = part.shape->id}, part.position, part.scale);
  }

  void add(const TreeId& tree, const Position& position, float scale) {
    for (Picture::Face& face : faces_of(source_, tree)) {
      for (Vec& vertex : face.vertices) vertex = point_to_block(home_, position, vertex * scale);
      add(std::move(face));
    }
  }

  Picture& picture_;
  const world::Source& source_;
  Position home_;
  float reach_;
  std::vector<StaticName> statics_;
};

}  // namespace

bool is_drawable(Vec point) { return length(point) <= Picture::kFarthest; }
bool is_drawable(const Sphere& sphere) {
  return is_drawable(sphere.center) && sphere.radius >= 0 && sphere.radius <= Picture::kFarthest;
}

void add_tree(Picture& picture, const world::Source& source, const TreeId& tree) {
  for (Picture::Face& face : faces_of(source, tree)) picture.faces.push_back(std::move(face));
}

void add_surroundings(Picture& picture, const world::Source& source, Scene& scene, CellId home,
                      const std::vector<ObjectSpec>& objects) {
  Surveyor surveyor(picture, source, home);
  for (const ObjectSpec& spec : objects) {
    DynamicObject& object = scene.add_object(spec);
    object.position = spec.position;
    object.update_parts();
    surveyor.add(object);
  }
  const LandblockId middle = landblock_of(home);
  for (int column = column_of(middle) - 1; column <= column_of(middle) + 1; ++column) {
    for (int row = row_of(middle) - 1; row <= row_of(middle) + 1; ++row) {
      if (std::min(column, row) < 0 || std::max(column, row) >= kMapLandblocks) continue;
      const LandblockId id = landblock_at(column, row);
      if (const Landblock* landblock = surveyor.reaches(id) ? scene.landblock(id) : nullptr) surveyor.add(*landblock);
    }
  }
}

Picture::Face* find_face(Picture& picture, const std::string& owner, PolygonId id, Vec point) {
  const auto gap = [&](const Picture::Face& face) {
    return gap_between(world::box_around(face.vertices), {point, point});
  };
  Picture::Face* nearest = nullptr;
  for (Picture::Face& face : picture.faces) {
    if (face.id != id || face.owner != owner || !is_drawable(face)) continue;
    if (nearest == nullptr || gap(face) < gap(*nearest)) nearest = &face;
  }
  return nearest;
}

void keep_nearest_faces(Picture& picture) {
  std::vector<Picture::Face>& faces = picture.faces;
  std::erase_if(faces, [](const Picture::Face& face) { return !is_drawable(face); });
  const auto rank = [&](const Picture::Face& face) {
    return std::pair{face.is_named(), -gap_between(world::box_around(face.vertices), picture.focus)};
  };
  std::stable_sort(faces.begin(), faces.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  const std::size_t surplus = faces.size() - std::min(faces.size(), Picture::kMaxFaces);
  picture.faces_left_out += surplus;
  faces.erase(faces.begin(), faces.begin() + static_cast<std::ptrdiff_t>(surplus));
}

}  // namespace samestep::reports
