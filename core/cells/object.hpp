/// Things that stand in cells, and the models that they are made from.
#pragma once

#include <memory>
#include <vector>

#include "core/collide/tree.hpp"
#include "core/records.hpp"

namespace samestep {

/// A shape as a storage has loaded it.
struct Shape {
  ModelId id{};
  Sphere bound;                             ///< Of the tree's root or, without a tree, the drawing sphere.
  Box box;                                  ///< Around all its vertices, used or not.
  std::shared_ptr<const PhysicsTree> tree;  ///< Null unless it has a physics polygon.
};

/// A setup with its shapes, or a lone shape dressed as a setup of one part.
struct Model {
  SetupRecord setup;
  std::vector<std::shared_ptr<const Shape>> shapes;  ///< One for each part.

  [[nodiscard]] bool has_tree() const;
};

/// A shape in its place.
struct Part {
  const Shape* shape = nullptr;
  Position position;
  float scale = 1;  ///< Only the z of a part's scale is ever read, as a uniform scale.
};

enum class ObjectKind : std::uint8_t { thing, creature, player, player_pk, player_pk_lite, player_impenetrable };

[[nodiscard]] constexpr bool is_creature(ObjectKind kind) { return kind != ObjectKind::thing; }
[[nodiscard]] constexpr bool is_player(ObjectKind kind) { return kind >= ObjectKind::player; }

struct Object {
  ObjectId id{};
  ObjectKind kind = ObjectKind::thing;
  ObjectState state;
  ObjectId target_id{};
  const Model* model = nullptr;
  float scale = 1;
  Position position;
  Box extent = kEverywhere;  ///< `Kernels::extent_of` it, from when it is placed until it moves or is scaled.
  std::vector<Part> parts;

  /// Makes it an object of `new_model` with scale 1 and the default state. The model must outlive it.
  void set_model(const Model& new_model);

  /// The parts do not move until the next `update_parts`.
  void set_scale(float new_scale);

  /// Brings the parts to the object's position.
  void update_parts();
};

}  // namespace samestep
