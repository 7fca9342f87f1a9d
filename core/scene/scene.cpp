#include "core/scene/scene.hpp"

#include <algorithm>

#include "core/cells/cell_search.hpp"
#include "platform/error.hpp"

namespace samestep {

Scene::Scene(std::shared_ptr<const Atlas> atlas, Rules rules)
    : CellFinder(atlas->kernels()), atlas_(std::move(atlas)), rules_(rules) {}

const Landblock* Scene::find_landblock(LandblockId id) {
  auto found = landblocks_.find(id);
  if (found == landblocks_.end()) found = landblocks_.emplace(id, atlas_->landblock(id)).first;
  return found->second.get();
}

const Model& Scene::model(ModelId id) {
  auto found = models_.find(id);
  if (found == models_.end()) found = models_.emplace(id, atlas_->model(id)).first;
  return *found->second;
}

const Cell& Scene::existing_cell(CellId id) {
  const Cell* found = cell(id);
  if (found == nullptr) throw Refusal("the world has no cell " + to_hex(id));
  return *found;
}

const Room& Scene::room(CellId id) {
  if (!is_indoor(id)) throw Refusal("cell " + to_hex(id) + " is not a room");
  return as_room(existing_cell(id));
}

const PhysicsTree& Scene::tree(TreeId id) {
  if ((id.shape == ModelId{}) == (id.cell == CellId::nowhere)) throw Refusal("a tree is named by a shape or by a cell");
  if (id.cell != CellId::nowhere) return *room(id.cell).physics_tree;
  if (!is_shape(id.shape)) throw Refusal(to_hex(id.shape) + " is not the id of a shape");
  const Shape& shape = *model(id.shape).shapes.front();
  if (!shape.tree) throw Refusal("shape " + to_hex(id.shape) + " has no physics tree");
  return *shape.tree;
}

DynamicObject& Scene::add_object(const ObjectSpec& spec) {
  if (find_object(spec.id) != nullptr) throw Refusal("two objects have the id " + to_hex(spec.id));
  const Model& made_of = model(spec.setup);
  if (overlay_.count == overlay_.objects.size()) overlay_.objects.push_back(std::make_unique<DynamicObject>());
  DynamicObject& object = *overlay_.objects[overlay_.count++];
  object.set_model(made_of);
  object.set_scale(spec.scale);
  object.id = spec.id;
  object.kind = spec.kind;
  object.state = spec.state;
  object.target_id = spec.target_id;
  object.position = {};
  object.cell.reset();
  object.cell_list.clear();
  object.cells.clear();
  return object;
}

DynamicObject& Scene::put_object(const ObjectSpec& spec) {
  const CellId home = existing_cell(spec.position.cell).id;
  DynamicObject& object = add_object(spec);
  object.position = spec.position;
  object.cell = home;
  object.update_parts();
  update_cells(object);
  return object;
}

void Scene::remove_object(ObjectId id) {
  const std::span in_use(overlay_.objects.data(), overlay_.count);
  const auto found = std::ranges::find(in_use, id, [](const auto& object) { return object->id; });
  if (found == in_use.end()) return;
  unregister_object(**found);
  std::swap(*found, in_use.back());
  --overlay_.count;
}

void Scene::clear_objects() {
  overlay_.count = 0;
  overlay_.registrations.clear();
}

DynamicObject* Scene::find_object(ObjectId id) {
  for (std::size_t i = 0; i < overlay_.count; ++i) {
    if (overlay_.objects[i]->id == id) return overlay_.objects[i].get();
  }
  return nullptr;
}

void Scene::register_object(DynamicObject& object, const CellList& list) {
  unregister_object(object);
  if (object.parts.empty()) return;
  for (const CellList::Entry& entry : list) {
    if (entry.cell == nullptr) continue;
    object.cells.push_back(entry.key);
    const auto place = std::ranges::upper_bound(overlay_.registrations, entry.key, {}, &Registration::cell);
    overlay_.registrations.insert(place, {entry.key, &object});
  }
}

void Scene::unregister_object(DynamicObject& object) {
  if (object.cells.empty()) return;
  std::erase_if(overlay_.registrations, [&](const Registration& entry) { return entry.object == &object; });
  object.cells.clear();
}

void Scene::update_cells(DynamicObject& object) {
  if (object.parts.empty()) return;
  object.extent = kernels().extent_of(object);
  CellList& list = object.cell_list;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i].cell != nullptr) list.rebind(i, cell_if_loaded(list[i].key));  // It may date from before a `release`.
  }

  const SetupRecord& setup = object.model->setup;
  if (object.state.has(ObjectFlag::has_physics_bsp)) {
    if (const Cell* home = object.cell ? cell(*object.cell) : nullptr)
      find_cells_for_parts(*this, object, *home, list, rules_);
  } else if (!setup.cylinders.empty()) {
    find_cells_for_cylinders(*this, object, true, list, rules_);
  } else {
    const Sphere sphere{local_to_global(object.position.frame(), setup.sorting_sphere.center),
                        setup.sorting_sphere.radius};
    find_cell_list(*this, {.start = object.position.cell, .spheres = {&sphere, 1}, .keep_unseen = true}, list, rules_);
  }
  register_object(object, list);
}

const Cell* Scene::cell_if_loaded(CellId id) {
  if (!is_indoor(id)) return cell(id);
  const Landblock* block = landblock(landblock_of(id));
  return block == nullptr ? nullptr : block->room(short_id(id));
}

void Scene::release() {
  forget_landblocks();
  landblocks_.clear();
  const std::span in_use(overlay_.objects.data(), overlay_.count);
  std::erase_if(models_, [&](const auto& entry) {
    return std::ranges::none_of(in_use, [&](const auto& object) { return object->model == entry.second.get(); });
  });
}

}  // namespace samestep
