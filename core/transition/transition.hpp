/// A transition takes one or two spheres from a begin position towards an end position, and finds where they stop.
///
/// 1. The move is cut into steps no longer than the foot's radius. Nothing is swept: a step tests its end point.
/// 2. Each step is first bent along the ground, and along the wall that the last one hit (stepping.cpp).
/// 3. The candidate is offered to its own cell, then to every other that it touches (insert.cpp). A cell accepts it,
///    refuses it, or moves it and has it offered again (collide/).
/// 4. A grounded mover steps up on to what it meets, and down after ground that it lost (ground.cpp), or else slides
///    along the edge (edges.cpp). An airborne one tries to land.
/// 5. The step is accepted or taken back. A blocked move still succeeds, and ends at `path.cur_pos`.
///
/// A placement has no begin position: it looks for room near the end position instead (placement.cpp).
#pragma once

#include "core/cells/kernels.hpp"
#include "core/transition/state.hpp"
#include "core/transition/tracer.hpp"

namespace samestep {

class Scene;

/// Everything that one move reads and writes. Get a fresh one from `Engine::lease`.
struct Transition {
  Mover mover;
  Path path;
  Contact contact;
  CellList cell_array;                    ///< The cells that the spheres have overlapped.
  bool stop_velocity = false;             ///< The mover's velocity is to become zero, even if the move fails.
  Polygon walkable_polygon;               ///< The geometry of `path.walkable`, while there is one.
  std::vector<const Cell*> sorted_cells;  ///< A stack of copies of `cell_array`, for `Rule::cells_by_id`.

  /// A whole move is under way, and nobody is tracing it. Only its results will be read, not what is left in `path`.
  /// The mover's own spheres do not change until it ends.
  bool whole_move = false;

  Scene* scene = nullptr;
  Kernels* kernels = nullptr;
  Rules rules;
  Tracer* tracer = nullptr;

  /// Makes it a fresh transition in `new_scene`. Only memory is kept.
  void reset(Scene& new_scene, Tracer* new_tracer);

  /// Puts the candidate somewhere and places its spheres afresh.
  void set_check_pos(const Position& position, std::optional<CellId> cell) {
    path.check_pos = position;
    path.check_cell = cell;
    kernels->place_spheres(*this);
  }
  void restore_check_pos() { set_check_pos(path.backup_check_pos, path.backup_cell); }
  void revert_check_pos() { set_check_pos(path.cur_pos, path.cur_cell); }

  void accept_check_pos() {
    path.cur_pos = path.check_pos;
    path.cur_cell = path.check_cell;
    kernels->place_curr_centers(*this);
  }

  void set_collision_normal(Vec normal) { contact.set_collision_normal(normal, rules); }

  /// Notes the polygon that the foot rests on, in the present local space.
  void set_walkable(const Sphere& foot, const Polygon& polygon, TreeId tree, float scale);
};

/// Runs `body` as one call of the trace. Without a tracer this is two tests of a null pointer.
template <class Body>
auto traced(const Transition& t, Call call, Body body) {
  if (t.tracer != nullptr) [[unlikely]] {
    t.tracer->enter(Call{call}, t);
  }
  auto result = body();
  if (t.tracer != nullptr) [[unlikely]] {
    t.tracer->leave(result, t);
  }
  return result;
}

/// Runs the move or placement that `init_path` set up.
bool find_valid_position(Transition& t);

}  // namespace samestep
