#include "core/transition/transition.hpp"

#include "core/scene/scene.hpp"
#include "core/transition/steps.hpp"

namespace samestep {

void Transition::reset(Scene& new_scene, Tracer* new_tracer) {
  static const Contact kNoContact;
  mover = {};
  path = {};
  contact = kNoContact;  // A copy keeps the list's memory, where a move would free it.
  cell_array.clear();
  stop_velocity = false;
  walkable_polygon = {};
  sorted_cells.clear();
  whole_move = false;
  scene = &new_scene;
  kernels = &new_scene.kernels();
  rules = new_scene.rules();
  tracer = new_tracer;
}

void Transition::set_walkable(const Sphere& foot, const Polygon& polygon, TreeId tree, float scale) {
  walkable_polygon = polygon;
  path.walkable = PolygonRef{polygon.id, tree.shape, tree.cell};
  path.walkable_check_pos = foot;
  path.walkable_up = path.local_space_z;
  path.walkable_pos = path.local_space_pos;
  path.walkable_scale = scale;
}

bool find_valid_position(Transition& t) {
  t.kernels->place_curr_centers(t);  // First: within a whole move, kernels take the mover's spheres as unchanged.
  t.whole_move = t.tracer == nullptr;
  const bool found = traced(t, {Step::find_valid_position}, [&] {
    return t.path.insert_type == InsertType::transition ? find_transitional_position(t) : find_placement_position(t);
  });
  t.whole_move = false;
  return found;
}

}  // namespace samestep
