#include "harness/ops/state.hpp"

#include "platform/error.hpp"

namespace samestep {

void list_cells(const CellList& list, std::vector<ListedCell>& listed) {
  listed.clear();
  for (const CellList::Entry& entry : list) listed.push_back({entry.key, entry.cell == nullptr});
}

void load_state(Transition& t, const Mover& mover, const Path& path, const Contact& contact,
                const std::vector<ListedCell>& cell_array) {
  if (path.num_sphere < 1 || path.num_sphere > 2) throw Refusal("path.num_sphere must be 1 or 2");
  Scene& scene = *t.scene;
  scene.clear_objects();
  t.mover = mover;
  t.path = path;
  t.contact = contact;
  for (const ListedCell& entry : cell_array) {
    t.cell_array.add(entry.key, entry.placeholder ? nullptr : &scene.existing_cell(entry.key));
  }
  if (!path.walkable) return;

  if (!path.walkable_pos) throw Refusal("path.walkable needs path.walkable_pos");
  const auto polygon = scene.tree({path.walkable->shape, path.walkable->cell}).polygon(path.walkable->polygon);
  if (!polygon) throw Refusal("path.walkable: its tree has no polygon " + std::to_string(raw(path.walkable->polygon)));
  t.walkable_polygon = *polygon;
}

}  // namespace samestep
