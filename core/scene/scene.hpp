#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/cells/cell_finder.hpp"
#include "core/scene/atlas.hpp"

namespace samestep {

/// What a dynamic object is made from.
struct ObjectSpec {
  ObjectId id{};
  ObjectKind kind = ObjectKind::thing;
  ModelId setup{};
  float scale = 0;
  ObjectState state;  ///< The whole word, `has_physics_bsp` included.
  Position position;
  ObjectId target_id{};
};

/// An object that is not part of the loaded world: a door, a creature, a missile.
struct DynamicObject : Object {
  std::optional<CellId> cell;  ///< None while it is out of the world.
  CellList cell_list;          ///< Its own, which lasts from one search to the next.
  std::vector<CellId> cells;   ///< Those it is registered in, in order.
};

/// One thread's view of a loaded world, with dynamic objects of its own laid over it. Once it has seen the landblocks,
/// models and numbers of objects that it needs, it allocates nothing.
class Scene final : public CellFinder {
 public:
  /// The dynamic objects, and the cells that they are in.
  struct Overlay {
    std::vector<std::unique_ptr<DynamicObject>> objects;  ///< The first `count` are in use; the rest are spare.
    std::size_t count = 0;
    std::vector<Registration> registrations;  ///< By cell, then in order of registration.
  };

  Scene(std::shared_ptr<const Atlas> atlas, Rules rules);

  [[nodiscard]] Rules rules() const { return rules_; }

  /// These throw if the world has no such thing.
  [[nodiscard]] const Model& model(ModelId id);
  [[nodiscard]] const Cell& existing_cell(CellId id);
  [[nodiscard]] const Room& room(CellId id);
  [[nodiscard]] const PhysicsTree& tree(TreeId id);

  /// Makes an object that is in no cell. Throws if its id is taken.
  DynamicObject& add_object(const ObjectSpec& spec);

  /// Makes an object and puts it into the cell of its position, without a test.
  DynamicObject& put_object(const ObjectSpec& spec);

  void remove_object(ObjectId id);
  void clear_objects();

  /// Exchanges all dynamic objects for others that this scene made, which do not survive a `release` meanwhile.
  void swap_objects(Overlay& other) { std::swap(overlay_, other); }
  [[nodiscard]] DynamicObject* find_object(ObjectId id);

  /// The dynamic objects in a cell, in order of registration. They come after its statics.
  [[nodiscard]] std::span<const Registration> objects_in(CellId cell) const {
    const std::vector<Registration>& all = overlay_.registrations;
    if (all.empty() || cell < all.front().cell || cell > all.back().cell) return {};
    const auto first = std::ranges::lower_bound(all, cell, {}, &Registration::cell);
    auto last = first;
    while (last != all.end() && last->cell == cell) ++last;
    return {first, last};
  }

  /// Takes the object out of the cells that it is in, and appends it to those of `list`.
  void register_object(DynamicObject& object, const CellList& list);
  void unregister_object(DynamicObject& object);

  /// Registers the object in the cells that its own geometry overlaps. Call it after moving or scaling one by hand.
  void update_cells(DynamicObject& object);

  /// How many models and landblocks this scene keeps alive.
  [[nodiscard]] std::size_t models_held() const { return models_.size(); }
  [[nodiscard]] std::size_t landblocks_held() const { return landblocks_.size(); }

  /// Lets go of all landblocks, and of the models that no object uses, so that the atlas is asked again.
  /// Call it between moves, never during one.
  void release();

 private:
  [[nodiscard]] const Landblock* find_landblock(LandblockId id) override;
  [[nodiscard]] const Cell* cell_if_loaded(CellId id);

  std::shared_ptr<const Atlas> atlas_;
  Rules rules_;
  std::map<LandblockId, std::shared_ptr<const Landblock>> landblocks_;
  std::map<ModelId, std::shared_ptr<const Model>> models_;
  Overlay overlay_;
};

}  // namespace samestep
