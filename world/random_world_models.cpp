#include "world/random_world_models.hpp"

#include <algorithm>

#include "core/math/angles.hpp"

namespace samestep::world {
namespace {

constexpr std::size_t kShapes = 4 * kOddities;
constexpr std::size_t kSetups = 12;

template <class T>
void shuffle(Rng& rng, std::vector<T>& items) {
  for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[rng.below(i)]);
}

/// Appends a subtree to `copy`, less most of its empty leaves and a few other branches.
std::int32_t copy_pruned(Rng& rng, const Tree& tree, std::int32_t index, Tree& copy) {
  const Node& node = tree[static_cast<std::size_t>(index)];
  if (index != 0 && rng.one_in(node.is_leaf && node.solid == 0 ? 3 : 10)) return kNoChild;
  const std::size_t at = copy.size();
  copy.push_back(node);
  if (!node.is_leaf) {
    const std::int32_t pos = copy_pruned(rng, tree, node.pos, copy);
    const std::int32_t neg = copy_pruned(rng, tree, node.neg, copy);
    copy[at].pos = pos;
    copy[at].neg = neg;
  }
  return static_cast<std::int32_t>(at);
}

/// One leaf with the polygons of all the tree's leaves.
Node merged_leaf(const Tree& tree) {
  Node leaf{.is_leaf = true, .sphere = tree[0].sphere};
  for (const Node& node : tree) leaf.polygons.insert(leaf.polygons.end(), node.polygons.begin(), node.polygons.end());
  std::sort(leaf.polygons.begin(), leaf.polygons.end());
  leaf.polygons.erase(std::unique(leaf.polygons.begin(), leaf.polygons.end()), leaf.polygons.end());
  return leaf;
}

/// Hangs the tree under a chain of planes that shave its sphere, so that most queries go down all of it.
Tree under_chain(Rng& rng, Tree tree) {
  const Node everything = merged_leaf(tree);
  const Sphere sphere = everything.sphere;
  Tree chain;
  for (int links = rng.between(194, 400); links > 0; --links) {
    const Vec outward = rng.direction();
    const Vec point = sphere.center + (outward * (sphere.radius * rng.uniform(0.9F, 1.6F)));
    const bool has_twig = rng.one_in(8);
    const auto next = static_cast<std::int32_t>(chain.size() + 1);
    const std::int32_t twig = has_twig ? next : kNoChild;
    const std::int32_t onward = has_twig ? next + 1 : next;
    if (rng.one_in(2)) {
      chain.push_back({.sphere = sphere, .plane = plane_through(point, -outward), .pos = onward, .neg = twig});
    } else {
      chain.push_back({.sphere = sphere, .plane = plane_through(point, outward), .pos = twig, .neg = onward});
    }
    if (has_twig) chain.push_back({.is_leaf = true, .sphere = sphere, .polygons = {rng.pick(everything.polygons)}});
  }
  const auto shift = static_cast<std::int32_t>(chain.size());
  for (Node& node : tree) {
    node.pos += node.is_leaf ? 0 : shift;
    node.neg += node.is_leaf ? 0 : shift;
    chain.push_back(std::move(node));
  }
  return chain;
}

/// A regular polygon around the origin, facing up.
std::vector<Vec> ring(float radius, int corners) {
  std::vector<Vec> points;
  for (int i = 0; i < corners; ++i) {
    const float degrees = -360.0F * static_cast<float>(i) / static_cast<float>(corners);
    const SinCos3 turn = sincos3({to_radians(degrees), 0, 0});
    points.push_back({radius * turn.sin.x, radius * turn.cos.x, 0});
  }
  return points;
}

Quat random_tilt(Rng& rng, float most) {
  const Vec angles = rng.in_cube(most);
  return quat_from_yaw_pitch_roll(angles.x, angles.y, angles.z);
}

/// Loose polygons at any angle, which cross each other.
Mesh scatter_mesh(Rng& rng, const Box& box) {
  Mesh mesh;
  for (int count = rng.between(3, 24); count > 0; --count) {
    const Frame frame{(rng.in_cube(1) + kUp) * box.max, random_tilt(rng, 3)};
    const float radius = rng.uniform(0.2F, 1.5F);
    mesh.push_back(ring(radius, rng.between(3, 6)));
    for (Vec& point : mesh.back()) point = local_to_global(frame, point);
  }
  return mesh;
}

/// Boxes side by side, whose tops are coplanar or a step apart.
Mesh paving_mesh(Rng& rng) {
  Mesh mesh;
  for (const float x : {-1.5F, 0.0F}) {
    for (const float y : {-1.5F, 0.0F}) {
      const Mesh block = box_mesh({{x, y, 0}, {x + 1.5F, y + 1.5F, rng.pick({0.25F, 0.25F, 0.6F, 0.85F})}});
      mesh.insert(mesh.end(), block.begin(), block.end());
    }
  }
  return mesh;
}

Mesh random_mesh(Rng& rng) {
  const Vec size{rng.uniform(0.3F, 2), rng.uniform(0.3F, 2), rng.uniform(0.2F, 2.5F)};
  const Box box{{-size.x, -size.y, 0}, size};
  switch (rng.below(6)) {
    case 0: return box_mesh(box);
    case 1: return ramp_mesh(box);
    case 2: return stairs_mesh(box, rng.between(2, 8));
    case 3: {
      const std::vector<Vec> base = ring(size.x, rng.between(3, 20));
      return prism_mesh(base, {rng.uniform(-1, 1), 0, size.z});
    }
    case 4: return paving_mesh(rng);
    default: return scatter_mesh(rng, box);
  }
}

/// Adds a duplicate, a back face, and polygons with a repeated corner and without area.
void add_odd_faces(Rng& rng, Mesh& mesh) {
  const std::vector<Vec> face = rng.pick(mesh);
  mesh.push_back(face);
  const std::vector<Vec> other = rng.pick(mesh);
  mesh.emplace_back(other.rbegin(), other.rend());
  mesh.push_back({other[0], other[1], other[2], other[2]});
  mesh.push_back({face[0], face[1], face[1]});
  mesh.push_back({face[0], lerp(face[0], face[2], 0.5F), face[2]});
}

Shape random_shape(Rng& rng, ModelId id, Oddity oddity, bool has_odd_faces) {
  Mesh mesh = random_mesh(rng);
  if (has_odd_faces) add_odd_faces(rng, mesh);
  VertexPool pool;
  std::vector<Polygon> faces;
  const std::size_t id_step = rng.pick({1U, 1U, 7U, 1000U});
  for (const std::vector<Vec>& outline : mesh) {
    faces.push_back({static_cast<PolygonId>(faces.size() * id_step), rng.one_in(8) ? 1 : 0, pool.add(outline)});
  }
  if (!rng.one_in(3)) shuffle(rng, faces);
  Shape shape = make_shape(id, pool.vertices(), std::move(faces));
  shape.tree = odd_tree(rng, std::move(shape.tree), oddity);
  return shape;
}

ModelId next_setup_id(const World& world) { return static_cast<ModelId>(0x02000001 + world.setups.size()); }

/// Adds a shape without polygons, which only gives its owner a box.
ModelId add_bare_shape(World& world, float radius, float height) {
  const std::vector<Vec> corners{{-radius, -radius, 0}, {radius, radius, height}};
  return world.shapes.emplace_back(make_shape(next_shape_id(world), corners, {})).id;
}

/// An upright body with a sphere at its feet and, if it is taller than that, another at its head.
void add_mover(World& world, const char* name, float radius, float height, float step_up) {
  SetupRecord setup{.id = next_setup_id(world), .parts = {add_bare_shape(world, radius, height)}};
  setup.part_frames.resize(1);
  setup.spheres.push_back({{0, 0, radius}, radius});
  if (height > 2 * radius) setup.spheres.push_back({{0, 0, height - radius}, radius});
  setup.height = height;
  setup.radius = radius;
  setup.step_up = step_up;
  setup.step_down = 2.5F * step_up;
  setup.sorting_sphere = world.shapes.back().drawing_sphere;
  world.names.models[setup.id] = name;
  world.setups.push_back(std::move(setup));
}

void add_movers(Rng& rng, World& world) {
  add_mover(world, "mover-player", 0.48F, 1.835F, 0.6F);
  const float small = rng.uniform(0.15F, 0.35F);
  add_mover(world, "mover-small", small, 3 * small, 0.3F);
  const float large = rng.uniform(0.7F, 1.1F);
  add_mover(world, "mover-large", large, 3.25F * large, 1);
  add_mover(world, "mover-one-sphere", rng.uniform(0.3F, 0.7F), 0.6F, 0.45F);
  add_mover(world, "mover-cylinder", 0.5F, 2, 0.6F);
  world.setups.back().cylinders.push_back({{}, 0.5F, 2});
  add_mover(world, "mover-projectile", 0.1F, 0.2F, 0);
  world.setups.back().flags = SetupRecord::kFreeHeading;
}

/// The kinds take turns: parts with trees, cylinders, spheres, and all three, of which only the trees count.
SetupRecord random_setup(Rng& rng, World& world, std::span<const ModelId> shapes, std::size_t kind) {
  SetupRecord setup{.id = next_setup_id(world), .height = 2.5F, .radius = 2, .sorting_sphere = {kUp, 3}};
  const bool has_trees = kind == 0 || kind == 3;
  const bool is_scaled = rng.one_in(2);
  setup.flags = has_trees ? SetupRecord::kHasTree : 0;
  for (int count = rng.between(1, 3); count > 0; --count) {
    const Vec spot{rng.uniform(-1.5F, 1.5F), rng.uniform(-1.5F, 1.5F), rng.pick({0.0F, 0.0F, -0.3F, 0.8F})};
    setup.parts.push_back(has_trees ? rng.pick(shapes) : add_bare_shape(world, 1, 2));
    setup.part_frames.push_back({spot, rng.one_in(4) ? random_tilt(rng, 0.8F) : random_heading(rng)});
    const float scale = rng.uniform(0.5F, 2);
    if (is_scaled) setup.part_scales.push_back({rng.one_in(4) ? 1 : scale, scale, scale});
    if (kind == 1 || kind == 3) setup.cylinders.push_back({spot, rng.uniform(0.1F, 1.2F), rng.uniform(0.2F, 3)});
    if (kind == 2 || kind == 3) setup.spheres.push_back({spot, rng.uniform(0.2F, 1.5F)});
  }
  return setup;
}

}  // namespace

Tree odd_tree(Rng& rng, Tree tree, Oddity oddity) {
  if (oddity == Oddity::leaf_root) return {merged_leaf(tree)};
  if (oddity == Oddity::deep_chain) return under_chain(rng, std::move(tree));
  if (oddity == Oddity::missing_children) {
    Tree copy;
    copy_pruned(rng, tree, 0, copy);
    return copy;
  }
  for (Node& node : tree) {
    if (!node.is_leaf) continue;
    if (oddity == Oddity::empty_leaves && rng.one_in(3)) node.polygons.clear();
    if (oddity == Oddity::solid_leaves) node.solid = rng.pick({0, 1, 1, 2, -1});
    if (oddity == Oddity::shuffled_leaves && !node.polygons.empty()) {
      node.polygons.push_back(PolygonId{rng.pick(node.polygons)});
      shuffle(rng, node.polygons);
    }
  }
  return tree;
}

Quat random_heading(Rng& rng) {
  if (rng.one_in(4)) return {};
  return set_heading({}, rng.one_in(2) ? rng.pick({90.0F, 180.0F, 270.0F}) : rng.uniform(0, 360));
}

ModelId next_shape_id(const World& world) { return static_cast<ModelId>(0x01000001 + world.shapes.size()); }

std::vector<ModelId> add_random_models(Rng& rng, World& world) {
  add_movers(rng, world);
  std::vector<ModelId> models;
  for (std::size_t i = 0; i < kShapes; ++i) {
    const Oddity oddity = i < 3 * kOddities ? static_cast<Oddity>(i % kOddities) : Oddity::none;
    models.push_back(next_shape_id(world));
    world.shapes.push_back(random_shape(rng, models.back(), oddity, i % 3 == 0));
  }
  for (std::size_t i = 0; i < kSetups; ++i) {
    world.setups.push_back(random_setup(rng, world, std::span(models).first(kShapes), i % 4));
    models.push_back(world.setups.back().id);
  }
  return models;
}

}  // namespace samestep::world
