#include "harness/ops/moves.hpp"

#include "harness/ops/table.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

template <class In>
void set_up(Transition& t, const In& in, const std::optional<Position>& begin, const Position& end) {
  t.mover = in.mover;
  t.path.init_sphere(in.spheres, in.scale);
  const Cell* start = t.scene->cell(begin.value_or(end).cell);
  t.path.init_path(start != nullptr ? std::optional(start->id) : std::nullopt, begin, end);
}

void resolve(Transition& t, MoveOut& out) {
  out.result = find_valid_position(t);
  out.cur_pos = t.path.cur_pos;
  out.cur_cell = t.path.cur_cell;
  list_cells(t.cell_array, out.cell_array);
  out.mover_state = t.mover.state;
  out.stop_velocity = t.stop_velocity;
  out.contact = t.contact;
}

std::string_view mover_and_result(const TransitionIn& in, const MoveOut& out) {
  constexpr std::string_view kNames[][3] = {{"player: failed", "player: hit", "player: free"},
                                            {"remote: failed", "remote: hit", "remote: free"},
                                            {"projectile: failed", "projectile: hit", "projectile: free"},
                                            {"camera: failed", "camera: hit", "camera: free"}};
  const int result = !out.result ? 0 : (out.contact.collision_normal_valid ? 1 : 2);
  return kNames[raw(class_of(in.mover))][result];
}

}  // namespace

MoverClass class_of(const Mover& mover) {
  if (mover.has(MoverFlag::is_viewer)) return MoverClass::camera;
  if (mover.has(ObjectFlag::missile)) return MoverClass::projectile;
  return mover.has(MoverFlag::is_player) ? MoverClass::player : MoverClass::remote;
}

std::string_view name_of(MoverClass mover) {
  constexpr std::string_view kNames[] = {"player", "remote", "projectile", "camera"};
  return kNames[raw(mover)];
}

void set_objects(Scene& scene, const std::vector<ObjectSpec>& objects) {
  if (objects.size() > kMaxObjects)
    throw Refusal("a case may have at most " + std::to_string(kMaxObjects) + " objects");
  scene.clear_objects();
  for (const ObjectSpec& object : objects) scene.put_object(object);
}

void run_transition(Engine& engine, const TransitionIn& in, MoveOut& out) {
  set_objects(engine.scene(), in.objects);
  run_transition_among_objects(engine, in, out);
}

void run_transition_among_objects(Engine& engine, const TransitionIn& in, MoveOut& out) {
  const Engine::Lease t = engine.lease();
  set_up(*t, in, in.begin_pos, in.end_pos);
  t->contact = in.contact;
  resolve(*t, out);
}

void run_placement(Engine& engine, const PlacementIn& in, MoveOut& out) {
  set_objects(engine.scene(), in.objects);
  const Engine::Lease t = engine.lease();
  set_up(*t, in, std::nullopt, in.position);
  t->path.placement_allows_sliding = in.slide;
  resolve(*t, out);
  if (out.result) return;
  out.cur_pos.reset();
  out.cur_cell.reset();
}

void add_move_ops(OpTable& table) {
  table.begin(Layer::transitions, Reads::storage);
  table
      .procedure<TransitionIn, MoveOut>(
          "transition", "One whole move through the world.",
          [](Engine& engine, const auto& in, auto& out) { run_transition(engine, in, out); })
      .outcome([](const auto& in, const auto& out) { return mover_and_result(in, out); });
  table.begin(Layer::placements, Reads::storage);
  table.procedure<PlacementIn, MoveOut>(
      "placement", "Finds room for a mover at or near a position.",
      [](Engine& engine, const auto& in, auto& out) { run_placement(engine, in, out); });
}

}  // namespace samestep
