#include "world/tree_builder.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "core/collide/polygon.hpp"
#include "testing/support.hpp"
#include "world/meshes.hpp"
#include "world/rng.hpp"
#include "world/validate.hpp"

namespace samestep::world {
namespace {

constexpr ModelId kId{0x01000001};

/// The common descent of the tree queries.
void collect(const Tree& tree, std::int32_t index, const Sphere& sphere, std::set<PolygonId>& found) {
  const Node& node = tree.at(index);
  if (!spheres_overlap(sphere, node.sphere)) return;
  found.insert(node.polygons.begin(), node.polygons.end());
  if (node.is_leaf) return;
  const float height = plane_distance(node.plane, sphere.center);
  const float reach = sphere.radius - kEpsilon;
  if (height > -reach) collect(tree, node.pos, sphere, found);
  if (height < reach) collect(tree, node.neg, sphere, found);
}

bool is_in_solid(const Tree& tree, Vec point) {
  const Node* node = tree.data();
  while (!node->is_leaf) {
    if (!spheres_overlap({point, 0.01F}, node->sphere)) return false;
    node = &tree.at(plane_distance(node->plane, point) >= 0 ? node->pos : node->neg);
  }
  return node->solid == 1 && !node->polygons.empty();
}

std::size_t depth_of(const Tree& tree, std::int32_t index = 0) {
  const Node& node = tree.at(index);
  return node.is_leaf ? 1 : 1 + std::max(depth_of(tree, node.pos), depth_of(tree, node.neg));
}

std::size_t listings_in(const Tree& tree) {
  std::size_t count = 0;
  for (const Node& node : tree) count += node.polygons.size();
  return count;
}

/// Aims spheres at corners, edges and faces, many of them barely touching.
void check_finds_every_overlap(const Shape& shape, Rng& rng) {
  validate(shape);
  REQUIRE_FALSE(shape.tree.at(0).is_leaf);
  std::vector<std::vector<Vec>> outlines;
  std::vector<Plane> planes;
  planes.reserve(shape.polygons.size());
  for (const Polygon& polygon : shape.polygons) {
    planes.push_back(make_plane(outlines.emplace_back(outline_of(polygon, shape.vertices))));
  }
  int overlaps = 0;
  int missed = 0;
  for (int i = 0; i < 300; ++i) {
    const std::vector<Vec>& target = rng.pick(outlines);
    const Vec on_edge = lerp(target[0], target[1], rng.pick({0.0F, 1.0F, rng.unit()}));
    const Vec point = lerp(on_edge, target[2], rng.pick({0.0F, rng.unit()}));
    const float radius = rng.pick({0.01F, 0.48F, 2.0F});
    const Vec away = rng.pick({kUp, -kUp, Vec{1, 0, 0}, rng.pick(planes).normal, rng.direction()});
    const Sphere sphere{point + (away * ((radius - kEpsilon) * rng.pick({1.0F, rng.unit()}))), radius};
    std::set<PolygonId> found;
    collect(shape.tree, 0, sphere, found);
    for (std::size_t p = 0; p < outlines.size(); ++p) {
      if (!polygon_hits_sphere({planes[p], outlines[p]}, sphere)) continue;
      ++overlaps;
      missed += found.contains(shape.polygons[p].id) ? 0 : 1;
    }
  }
  CHECK(overlaps > 50);
  CHECK(missed == 0);
}

Mesh triangle_soup(Rng& rng, int count, float spread) {
  Mesh mesh;
  for (int i = 0; i < count; ++i) {
    const Vec center = rng.in_cube(spread);
    mesh.push_back({center + rng.in_cube(2), center + rng.in_cube(2), center + rng.in_cube(2)});
  }
  return mesh;
}

TEST_CASE("the descent reaches every polygon that a sphere overlaps") {
  Rng rng{1};
  const Box box{{-2, -3, 0}, {2, 3, 2.5F}};
  const std::array doorways{Doorway{Wall::south}, Doorway{Wall::east, 6, 9}};
  const Mesh warped{{{0, 0, 0}, {4, 0, 1}, {4, 4, 0}, {0, 4, 1}}, {{0, 0, 1}, {4, 0, 0}, {4, 4, 1}, {0, 4, 0}}};
  for (const Mesh& mesh : {box_mesh(box), ramp_mesh(box), stairs_mesh(box, 30), shell_mesh(box, doorways), warped,
                           triangle_soup(rng, 1, 0), triangle_soup(rng, 60, 0), triangle_soup(rng, 200, 12),
                           box_mesh({{500, 500, 90}, {503, 501, 94}})}) {
    check_finds_every_overlap(make_shape(kId, mesh), rng);
    check_finds_every_overlap(make_shape(kId, mesh, Solidity::always), rng);
  }
}

TEST_CASE("polygons without area or with wild coordinates do not hide the others") {
  Rng rng{2};
  Mesh mesh = triangle_soup(rng, 30, 4);
  const float infinity = std::numeric_limits<float>::infinity();
  for (const float x : {0.0F, 2.0F, infinity, infinity - infinity}) mesh.push_back({{}, {1, 0, 0}, {x, 0, 0}});
  const Shape shape = make_shape(kId, mesh);
  CHECK(shape.tree[0].sphere.radius < 12);
  check_finds_every_overlap(shape, rng);
}

TEST_CASE("the inside of a closed shape is solid, and nothing else is") {
  Mesh mesh;
  std::vector<Box> boxes;
  for (const float x : {0.0F, 1.5F, 3.0F, 4.0F, 5.5F}) {
    const Mesh block = box_mesh(boxes.emplace_back(Box{{x, x / 8, 0}, {x + 1, 2, 1 + (x / 4)}}));
    mesh.insert(mesh.end(), block.begin(), block.end());
  }
  const Shape closed = make_shape(kId, mesh);
  mesh.pop_back();
  const Shape open = make_shape(kId, mesh);
  Rng rng{3};
  for (int i = 0; i < 1000; ++i) {
    const Vec p{rng.uniform(-1, 7), rng.uniform(-1, 3), rng.uniform(-1, 3)};
    const auto holds = [p](const Box& b) {
      return p.x > b.min.x && p.x < b.max.x && p.y > b.min.y && p.y < b.max.y && p.z > b.min.z && p.z < b.max.z;
    };
    CHECK(is_in_solid(closed.tree, p) == std::any_of(boxes.begin(), boxes.end(), holds));
    CHECK_FALSE(is_in_solid(open.tree, p));
  }
  CHECK(is_in_solid(make_shape(kId, ramp_mesh({{}, {1, 1, 1}})).tree, {0.5F, 0.8F, 0.2F}));
  CHECK(closed.tree[0].sphere.radius == sphere_around(closed.vertices).radius);
}

TEST_CASE("a shape of many small faces is solid far from all of them") {
  std::vector<Vec> base;
  for (int i = -50; i <= 50; ++i) base.push_back({static_cast<float>(i), static_cast<float>(i * i) / 25, 0});
  Mesh mesh = prism_mesh(base, kUp);
  mesh.erase(mesh.begin(), mesh.begin() + 2);  // Its ends would be near everything.
  const Tree tree = make_shape(kId, mesh, Solidity::always).tree;
  for (const float y : {20.0F, 40.0F, 60.0F}) {
    for (const float x : {-10.5F, 0.5F, 10.5F}) CHECK(is_in_solid(tree, {x, y, 0.5F}));
  }
}

TEST_CASE("a large floor gets a shallow tree with small leaves") {
  Mesh mesh;
  for (int i = 0; i < 100 * 100; ++i) {
    const int row = i / 100;
    const Vec at{static_cast<float>(i % 100), static_cast<float>(row), 0};
    mesh.push_back({at, at + Vec{1, 0, 0}, at + Vec{1, 1, 0}, at + Vec{0, 1, 0}});
  }
  const Tree tree = make_shape(kId, mesh).tree;
  CHECK(depth_of(tree) < 20);
  CHECK(std::all_of(tree.begin(), tree.end(), [](const Node& node) { return node.polygons.size() < 64; }));
}

TEST_CASE("polygons that all cross each other give a tree of bounded size") {
  Rng rng{4};
  CHECK(listings_in(make_shape(kId, triangle_soup(rng, 500, 0), Solidity::always).tree) <= 32 * 500);
}

TEST_CASE("a box room is bounded by six planes, and is open at its doorways") {
  const std::array doorways{Doorway{Wall::north}};
  const CellStruct room = box_room(0, {{-3, -3, 0}, {3, 3, 3}}, doorways);
  REQUIRE(room.cell_tree.size() == 7);
  for (std::size_t i = 0; i < 6; ++i) CHECK(plane_distance(room.cell_tree[i].plane, kUp) > 0);
  for (const Polygon& polygon : room.polygons) {
    const std::vector<Vec> outline = outline_of(polygon, room.vertices);
    const Plane plane = make_plane(outline);
    CHECK(plane_distance(plane, kUp) > 0);
    CHECK(polygon_hits_sphere({plane, outline}, {{0, 3, 1}, 0.9F}) == (polygon.id == room.portals.at(0)));
  }
  CHECK_FALSE(is_in_solid(room.physics_tree, {0, 0, 4}));
}

TEST_CASE("a cell tree leaves out repeated planes, and refuses too many") {
  std::vector<Plane> planes{{kUp, 0}, {kUp, -0.0F}, {kUp, std::numeric_limits<float>::quiet_NaN()}};
  CHECK(build_cell_tree(planes).size() == 2);
  for (std::size_t i = 0; i < kMaxTreeDepth; ++i) planes.push_back({kUp, static_cast<float>(i)});
  CHECK(testing::fails_with("at most 1999", [&] { static_cast<void>(build_cell_tree(planes)); }));
}

}  // namespace
}  // namespace samestep::world
