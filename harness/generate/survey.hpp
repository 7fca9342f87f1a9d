/// What there is to aim at in a world, looked up a landblock at a time.
///
/// Everything is listed in an order that does not depend on the form in which the world is stored.
#pragma once

#include <map>

#include "core/scene/scene.hpp"
#include "world/rng.hpp"
#include "world/source.hpp"

namespace samestep::generate {

/// The surfaces of a shape or a room at which some decision changes, in its own space.
struct Geometry {
  std::vector<Vec> corners;        ///< What the polygons point into.
  std::vector<Polygon> polygons;   ///< The physics polygons.
  std::vector<Plane> node_planes;  ///< Of the physics tree, as are the bounds.
  std::vector<Sphere> bounds;
  std::vector<Polygon> portals;  ///< Rooms only, as are the limits.
  std::vector<Plane> limits;     ///< The planes of the cell tree.
  Box box;
};

/// A room, or a shape that has a tree, in its place.
struct Piece {
  std::shared_ptr<const Geometry> geometry;
  TreeId tree;
  Position position;
  float scale = 1;
};

/// A sphere or cylinder of a static, in the coordinates of `cell`'s landblock.
struct Obstacle {
  CellId cell{};
  Cylinder around;
};

/// The contents of one landblock. Cases start there, and may run on into its neighbours.
struct Neighbourhood {
  LandblockId id{};
  std::vector<Piece> rooms;
  std::vector<Piece> solids;  ///< The shells of buildings and the parts of statics.
  std::vector<Obstacle> obstacles;
  std::vector<ModelId> models;  ///< Of its statics and buildings.
  std::vector<StaticName> statics;
  std::vector<std::int32_t> buildings;
  std::vector<CellId> rough_land;  ///< The land cells that are steep or wet.
};

/// What an op cannot do without.
enum class Need : std::uint8_t { nothing, land, room, tree, building, static_object, land_and_model };

/// What one block of cases works with.
struct Stage {
  const Neighbourhood* place = nullptr;  ///< Null if the op needs nothing, or the world has only loose shapes.
  std::vector<const Piece*> trees;       ///< Those of `place`, and some that may stand nowhere.
  std::vector<ModelId> props;            ///< Models for dynamic objects.
  std::vector<ModelId> bodies;           ///< Models that can move or, if the world has none, the props.
};

/// Keeps a bounded number of landblocks and shapes in memory. What it gives does not depend on what it kept.
class Survey {
 public:
  /// Confines itself to `landblocks`, if there are any. Throws if the world lacks one of them.
  Survey(std::shared_ptr<const world::Source> source, Scene& scene, const std::vector<LandblockId>& landblocks);

  [[nodiscard]] bool has(Need need);

  /// Whether all of its landblocks can stay in memory, so that changing between them costs nothing.
  [[nodiscard]] bool is_small() const { return landblocks_.size() <= kKeptLandblocks; }

  /// Picks a stage, favouring landblocks with much in them. It lasts until the next call. The world must have `need`.
  [[nodiscard]] const Stage& set_stage(Rng& rng, Need need);

 private:
  static constexpr std::size_t kKeptLandblocks = 16;

  /// What a landblock's records promise, which is known without loading it.
  struct Census {
    std::uint8_t weight = 0;  ///< 0 until it is taken.
    bool has_rooms = false;
    bool has_buildings = false;
    bool has_statics = false;
  };

  [[nodiscard]] std::size_t weight_of(std::size_t index, Need need);
  [[nodiscard]] const Neighbourhood* first_with(Need need, std::size_t start);
  [[nodiscard]] const Neighbourhood* pick_place(Rng& rng, Need need);
  [[nodiscard]] const Piece* first_loose_tree(std::size_t start);
  void cast_models(Rng& rng);
  void make_room();

  [[nodiscard]] const Neighbourhood& neighbourhood(LandblockId id);
  void add_static(const Static& found, Neighbourhood& place);
  void add_part(const Part& part, Neighbourhood& place);
  [[nodiscard]] const Piece& loose_shape(ModelId id);
  [[nodiscard]] std::shared_ptr<const Geometry> room_geometry(CellId id);

  std::shared_ptr<const world::Source> source_;
  Scene& scene_;
  bool is_confined_;
  std::vector<LandblockId> landblocks_;
  std::vector<ModelId> shapes_;
  std::vector<ModelId> setups_;
  std::vector<Census> censuses_;  ///< One for each of `landblocks_`.

  std::map<LandblockId, Neighbourhood> neighbourhoods_;
  std::map<ModelId, Piece> loose_shapes_;
  std::map<std::pair<EnvironmentId, std::uint32_t>, std::shared_ptr<const Geometry>> room_geometries_;
  std::map<ModelId, bool> can_move_;
  Stage stage_;
};

}  // namespace samestep::generate
