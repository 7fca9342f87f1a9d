#include "core/cells/object.hpp"

#include <algorithm>

namespace samestep {

bool Model::has_tree() const {
  return std::ranges::any_of(shapes, [](const auto& shape) { return shape->tree != nullptr; });
}

void Object::set_model(const Model& new_model) {
  model = &new_model;
  state = kDefaultObjectState;
  state.set(ObjectFlag::has_physics_bsp, model->has_tree());
  parts.clear();
  for (const auto& shape : model->shapes) parts.push_back({shape.get()});
  set_scale(1);
}

void Object::set_scale(float new_scale) {
  scale = new_scale;
  extent = kEverywhere;
  const std::vector<Vec>& own = model->setup.part_scales;
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i].scale = own.empty() ? scale : own[i].z * scale;
}

void Object::update_parts() {
  extent = kEverywhere;
  const SetupRecord& setup = model->setup;
  if (is_shape(setup.id)) {
    parts.front().position = position;  // Even an identity part frame would change the last bits.
    return;
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Frame frame = combine_scaled(position.frame(), setup.part_frames[i], {scale, scale, scale});
    parts[i].position = position_in(position.cell, frame);
  }
}

}  // namespace samestep
