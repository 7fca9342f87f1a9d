#include "core/scene/models.hpp"

#include "platform/error.hpp"

namespace samestep {

std::shared_ptr<const Model> Models::model(ModelId id) const {
  return models_.get(id, [&] { return std::make_shared<const Model>(make_model(id)); });
}

Model Models::make_model(ModelId id) const {
  Model model{is_shape(id) ? SetupRecord{.id = id, .parts = {id}} : storage_->setup(id)};
  if (model.setup.parts.empty()) return {{.id = id}};  // It has no spheres or cylinders either, and is in no cell.
  try {
    for (const ModelId part : model.setup.parts) {
      model.shapes.push_back(shapes_.get(part, [&] { return std::make_shared<const Shape>(storage_->shape(part)); }));
    }
  } catch (const Refusal& refusal) {
    if (is_shape(id)) throw;
    throw Error(refusal.what() + (", though setup " + to_hex(id)) + " names it");  // The world is at fault.
  }
  if (is_shape(id)) model.setup.sorting_sphere = model.shapes.front()->bound;
  return model;
}

}  // namespace samestep
