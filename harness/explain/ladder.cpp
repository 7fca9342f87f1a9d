#include "harness/explain/ladder.hpp"

#include <algorithm>

#include "core/scene/engine.hpp"
#include "harness/ops/arithmetic.hpp"
#include "harness/ops/cells.hpp"
#include "harness/ops/moves.hpp"
#include "harness/ops/obstacles.hpp"
#include "harness/ops/polygons.hpp"
#include "harness/ops/trees.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

template <class In>
Case case_of(std::string_view op, const In& in) {
  return {op_named(op), &in};
}

template <class In>
Case state_case(std::string_view op, In in, const Transition& t) {
  save_state(t, in);
  return case_of(op, in);
}

/// Null unless the input has a field of that name.
template <class T>
const T* field_in(const Value& input, std::string_view name) {
  const Field* field = input.type().field(name);
  return field == nullptr ? nullptr : static_cast<const T*>(field->in(input.get()));
}

template <class In>
const In& input_of(const Case& the_case) {
  return *static_cast<const In*>(the_case.input.get());
}

/// Makes a case of each call that is an op, from the state on entering it.
class Snapshots final : public Tracer {
 public:
  Snapshots(Engine& engine, const Case& outer) : engine_(engine), outer_(outer) { engine_.set_tracer(this); }
  ~Snapshots() override { engine_.set_tracer(nullptr); }

  void enter(const Call& call, const Transition& t) override {
    std::optional<Case> inner = cases_.size() < kMaxInnerCases ? case_for(call, t) : std::nullopt;
    if (inner && open_.empty() && inner->op == outer_.op) inner.reset();  // It is the outer case itself.
    open_.push_back(std::move(inner));
  }

  void leave(const Returned& /*result*/, const Transition& /*t*/) override {
    if (open_.back()) cases_.push_back(std::move(*open_.back()));
    open_.pop_back();
  }

  [[nodiscard]] std::vector<Case> take() { return std::move(cases_); }

 private:
  [[nodiscard]] std::optional<Case> case_for(const Call& call, const Transition& t) const {
    const TreeId tree{call.shape, call.cell};
    const Object* object = call.object;
    switch (call.step) {
      case Step::find_valid_position: return move_for(t);
      case Step::find_collisions: return state_case("find_collisions", FindCollisionsIn{tree, call.scale}, t);
      case Step::placement_insert: return state_case("placement_insert", PlacementInsertIn{tree}, t);
      case Step::validate_walkable: return state_case("collide_with_terrain", TerrainStateIn{call.cell}, t);
      case Step::find_cell_list: {
        const std::span<const Sphere> spheres = t.path.global_spheres();
        return case_of("find_cell_list", CellListIn{call.cell, {spheres.begin(), spheres.end()}});
      }
      case Step::collide_with_sphere: {
        const Sphere& sphere = object->model->setup.spheres[call.index];
        return state_case("collide_with_sphere",
                          SphereObstacleIn{sphere, object->position, object->scale, is_creature(object->kind)}, t);
      }
      case Step::collide_with_cylinder: {
        const Cylinder& cylinder = object->model->setup.cylinders[call.index];
        return state_case("collide_with_cylinder", CylinderObstacleIn{cylinder, object->position, object->scale}, t);
      }
      default: return std::nullopt;
    }
  }

  [[nodiscard]] std::optional<Case> move_for(const Transition& t) const {
    const Path& path = t.path;
    if (!path.end_pos) return std::nullopt;
    const std::vector<Sphere> spheres(path.local_sphere.begin(), path.local_sphere.begin() + path.num_sphere);
    const auto* listed = field_in<std::vector<ObjectSpec>>(outer_.input, "objects");
    const std::vector<ObjectSpec> objects = listed != nullptr ? *listed : std::vector<ObjectSpec>();
    if (!path.begin_pos) {
      return case_of("placement",
                     PlacementIn{t.mover, spheres, 1, *path.end_pos, path.placement_allows_sliding, objects});
    }
    return case_of("transition", TransitionIn{t.mover, spheres, 1, *path.begin_pos, *path.end_pos, t.contact, objects});
  }

  Engine& engine_;
  const Case& outer_;
  std::vector<std::optional<Case>> open_;
  std::vector<Case> cases_;
};

/// The queries with which the dispatcher's path starts. Their arguments are not in the trace.
void add_tree_queries(const FindCollisionsIn& in, std::vector<Case>& cases) {
  const Path& path = in.path;
  const Sphere& foot = path.local_space_sphere[kFoot];
  const Vec up = path.local_space_z;
  const Vec movement = foot.center - path.local_space_curr_center[kFoot];
  const auto spheres = std::span(path.local_space_sphere).first(path.has_head() ? 2 : 1);
  const auto settle = [&](Vec drop) {
    cases.push_back(
        case_of("find_walkable", FindWalkableIn{in.tree, foot, drop, up, path.walkable_allowance, path.walk_interp}));
  };
  switch (dispatcher_path(in.mover, path)) {
    case 1:
      for (const Sphere& sphere : spheres) {
        const bool check_center = !(path.building_check && path.hits_interior_cell);
        cases.push_back(case_of("hits_solid", HitsSolidIn{in.tree, sphere, check_center}));
      }
      return;
    case 2:
      return cases.push_back(case_of("hits_walkable", HitsWalkableIn{in.tree, foot, up, path.walkable_allowance}));
    case 3: return settle((up * -(path.step_down_amt * path.walk_interp)) * (1 / in.scale));
    case 4: return settle(movement);
    default:
      for (const Sphere& sphere : spheres)
        cases.push_back(case_of("find_touching", TreeMoveIn{in.tree, sphere, movement}));
  }
}

void add_polygon_tests(const TreeGeometry& geometry, const Sphere& sphere, std::vector<Case>& cases) {
  for (const world::Polygon& polygon : geometry.polygons) {
    Vertices vertices;
    for (const std::uint16_t index : polygon.vertices) vertices.push_back(geometry.vertices[index]);
    cases.push_back(case_of("make_plane", MakePlaneIn{vertices}));
    cases.push_back(case_of("polygon_hits_sphere", PolygonSphereIn{vertices, sphere}));
  }
}

/// The arithmetic that every polygon test starts with.
void add_arithmetic(const Vertices& vertices, std::vector<Case>& cases) {
  if (vertices.size() < 3) return;
  const VecPairIn edges{vertices[1] - vertices[0], vertices[2] - vertices[0]};
  const Vec normal = cross(edges.a, edges.b);
  cases.push_back(case_of("cross", edges));
  cases.push_back(case_of("normalize", VecIn{normal}));
  cases.push_back(case_of("dot", VecPairIn{normalize(normal), vertices[0]}));
}

}  // namespace

TreeGeometry geometry_named_in(const world::Source& source, const Value& input) {
  const auto* id = field_in<TreeId>(input, "tree");
  if (id == nullptr) return {};
  if (const auto shape = source.shape(id->shape)) return {shape->vertices, shape->polygons, shape->tree};
  const auto room = source.cell(id->cell);
  const auto environment = room ? source.environment(room->environment) : nullptr;
  if (!environment) return {};
  const auto found = std::find_if(environment->structs.begin(), environment->structs.end(),
                                  [&](const world::CellStruct& each) { return each.id == room->cell_struct; });
  if (found == environment->structs.end()) return {};
  return {found->vertices, found->physics_polygons, found->physics_tree};
}

std::vector<Case> inner_cases(Engine& engine, const world::Source& source, const Case& outer) {
  std::vector<Case> cases;
  if (outer.op->name == "find_collisions") add_tree_queries(input_of<FindCollisionsIn>(outer), cases);
  if (outer.op->name == "make_plane") add_arithmetic(input_of<MakePlaneIn>(outer).vertices, cases);
  if (outer.op->name == "placement_insert") {
    const auto& in = input_of<PlacementInsertIn>(outer);
    const Sphere& foot = in.path.local_space_sphere[kFoot];
    cases.push_back(case_of("find_solid_polygon", SolidPolygonIn{in.tree, foot, foot.radius, true}));
  }
  if (outer.op->layer == Layer::trees) {
    const auto* sphere = field_in<Sphere>(outer.input, "sphere");
    if (sphere != nullptr) add_polygon_tests(geometry_named_in(source, outer.input), *sphere, cases);
  }

  Snapshots snapshots(engine, outer);
  try {
    outer.op->run(engine, outer.input.get(), Value(*outer.op->output).get());
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): the calls that returned before it are cases still.
  }
  for (Case& inner : snapshots.take()) cases.push_back(std::move(inner));
  if (cases.size() > kMaxInnerCases) cases.erase(cases.begin() + kMaxInnerCases, cases.end());
  return cases;
}

}  // namespace samestep
