#include "harness/ops/trees.hpp"

#include "harness/ops/table.hpp"

namespace samestep {
namespace {

const CellTree& cell_tree(Engine& engine, CellId cell) { return *engine.scene().room(cell).cell_tree; }

std::optional<PolygonId> id_of(const std::optional<Polygon>& polygon) {
  return polygon ? std::optional(polygon->id) : std::nullopt;
}

template <class In>
WalkableOut find_walkable(Engine& engine, const In& in, Vec movement) {
  const auto [descent, polygon] =
      engine.scene().tree(in.tree).find_walkable({in.sphere, in.walk_interp}, movement, {in.up, in.walkable_allowance});
  return {polygon.has_value(), id_of(polygon), descent.sphere, descent.walk_interp};
}

std::string_view path_and_outcome(const FindCollisionsIn& in, const StateOut& out) {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const char path : std::string_view("123456")) {
      for (const std::string_view outcome : type_of<Outcome>().names) {
        all.push_back(std::string("path ") + path + ": " + std::string(outcome));
      }
    }
    return all;
  }();
  const std::size_t outcomes = type_of<Outcome>().names.size();
  if (raw(out.result) >= outcomes) return "unknown";
  return names[(static_cast<std::size_t>(dispatcher_path(in.mover, in.path) - 1) * outcomes) + raw(out.result)];
}

void add_cell_tree_ops(OpTable& table) {
  table.value<CellTreePointIn>("point_in_cell_tree", "Whether a point is in a room's volume.",
                               [](const auto& in, Engine& engine) {
                                 return cell_tree(engine, in.cell).point_in_cell_tree(in.point, engine.rules());
                               });
  table.value<CellTreeSphereIn>("sphere_in_cell_tree", "How much of a sphere is in a room's volume.",
                                [](const auto& in, Engine& engine) {
                                  return cell_tree(engine, in.cell).sphere_in_cell_tree(in.sphere, engine.rules());
                                });
  table.value<CellTreeBoxIn>(
      "box_in_cell_tree", "Whether a box reaches into a room's volume.",
      [](const auto& in, Engine& engine) { return cell_tree(engine, in.cell).box_in_cell_tree(in.box); });
}

void add_overlap_ops(OpTable& table) {
  table.value<HitsSolidIn>("hits_solid", "Whether a sphere overlaps a polygon or is in a solid.",
                           [](const auto& in, Engine& engine) {
                             return engine.scene().tree(in.tree).hits_solid(in.sphere, in.check_center);
                           });
  table.function<SolidPolygonIn>("find_solid_polygon", "A polygon to push a sphere out of.",
                                 [](const auto& in, Engine& engine) {
                                   const SolidSearch search = engine.scene().tree(in.tree).find_solid_polygon(
                                       in.sphere, in.search_radius, in.check_center, engine.rules());
                                   return SolidPolygonOut{search.found, search.center_solid, id_of(search.polygon)};
                                 });
  table
      .function<TreeMoveIn>("find_touching", "The polygon that a moving sphere hits or grazes.",
                            [](const auto& in, Engine& engine) {
                              const Touching touching =
                                  engine.scene().tree(in.tree).find_touching(in.sphere, in.movement);
                              return TouchingOut{touching.hit, id_of(touching.polygon)};
                            })
      .outcome([](const auto& /*in*/, const auto& out) {
        if (out.result) return "hit";
        return out.polygon ? "graze" : "miss";
      });
  table.function<StaticOverlapIn>(
      "static_overlap", "The first polygon that a sphere overlaps.", [](const auto& in, Engine& engine) {
        const std::optional<Polygon> polygon = engine.scene().tree(in.tree).static_overlap(in.sphere);
        return polygon ? OverlapOut{true, polygon->id, polygon->plane.normal} : OverlapOut{};
      });
  table.function<TreeMoveIn>("time_of_impact", "The polygon that a sphere moves into at either end of a move.",
                             [](const auto& in, Engine& engine) {
                               const std::optional<Impact> impact =
                                   engine.scene().tree(in.tree).time_of_impact(in.sphere, in.movement);
                               if (!impact) return ImpactOut{.time = std::numeric_limits<float>::max()};
                               return ImpactOut{true, impact->polygon.id, impact->polygon.plane.normal, impact->time};
                             });
}

void add_ground_ops(OpTable& table) {
  table.value<HitsWalkableIn>(
      "hits_walkable", "Whether a sphere overlaps ground that supports it.", [](const auto& in, Engine& engine) {
        return engine.scene().tree(in.tree).hits_walkable(in.sphere, {in.up, in.walkable_allowance}, engine.rules());
      });
  table.function<FindWalkableIn>("find_walkable", "Backs a sphere up on to the ground that it overlaps.",
                                 [](const auto& in, Engine& engine) { return find_walkable(engine, in, in.movement); });
  table.function<ProbeWalkableIn>(
      "probe_walkable", "The same, for a drop of a given distance.",
      [](const auto& in, Engine& engine) { return find_walkable(engine, in, (-in.up) * in.distance); });
}

}  // namespace

int dispatcher_path(const Mover& mover, const Path& path) {
  if (path.insert_type == InsertType::placement || path.obstruction_ethereal) return 1;
  if (path.check_walkable) return 2;
  if (path.step_down) return 3;
  if (path.collide) return 4;
  return mover.has(MoverFlag::contact) ? 5 : 6;
}

void add_tree_ops(OpTable& table) {
  table.begin(Layer::trees, Reads::storage);
  add_cell_tree_ops(table);
  add_overlap_ops(table);
  add_ground_ops(table);
  table
      .state_op<FindCollisionsIn>(
          "find_collisions", "The dispatcher: tests the mover against a tree, and responds.",
          [](Transition& t, const auto& in, auto& /*out*/) {
            return traced(
                t, {.step = Step::find_collisions, .cell = in.tree.cell, .shape = in.tree.shape, .scale = in.scale},
                [&] { return t.scene->tree(in.tree).find_collisions(t, in.tree, in.scale); });
          })
      .outcome([](const auto& in, const auto& out) { return path_and_outcome(in, out); });
  table.state_op<PlacementInsertIn>(
      "placement_insert", "Pushes the mover out of a tree's solids.",
      [](Transition& t, const auto& in, auto& /*out*/) { return t.scene->tree(in.tree).placement_insert(t); });
}

}  // namespace samestep
