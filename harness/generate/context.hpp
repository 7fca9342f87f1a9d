/// What a generator draws with, and the ways of finding places in its landblock.
#pragma once

#include "core/scene/engine.hpp"
#include "harness/generate/aim.hpp"
#include "harness/generate/crowd.hpp"

namespace samestep::generate {

/// A point on something worth running into, in the coordinates of `cell`'s landblock.
struct Feature {
  CellId cell{};  ///< One that is near it.
  Vec point;
  Vec normal;
};

/// Where a mover was put, facing a feature.
struct Standing {
  Position position;
  Vec toward;  ///< From the centre of its foot to the feature.
  std::optional<Plane> ground;
  CellId ground_cell{};
  bool is_in_water = false;
};

/// It lasts for one block. All that is drawn must come from `rng`, and all steering from `engine`, which is the
/// built-in graph under the default rules. The functions need a stage that has a place.
struct Context {
  Rng rng;
  Engine& engine;
  const Stage& stage;
  Crowd& crowd;
  bool wants_boundary = false;  ///< A recipe sets it to have a boundary sought near the case that it has just drawn.

  [[nodiscard]] const Neighbourhood& place() const { return *stage.place; }

  /// A point of the terrain, often on a seam, an edge or a diagonal, and often where it is steep or wet.
  [[nodiscard]] Feature terrain_feature();

  /// The steepest of a few such points.
  [[nodiscard]] Feature steep_terrain();

  /// A point on the side of one of the place's spheres and cylinders, of which it must have some.
  [[nodiscard]] Feature obstacle_side();

  /// A floor, wall, step, doorway, obstacle or piece of terrain.
  [[nodiscard]] Feature feature();

  /// An origin in `near`'s landblock, as a position in the room or land cell that holds the point `lift` above it.
  [[nodiscard]] Position locate(CellId near, Vec origin, float lift);

  /// A place near a feature for a mover whose foot has this radius. Nothing is tested.
  [[nodiscard]] Standing place_near_feature(float radius);

  /// The place after a mover is put there and let down by at most `drop`. None if there is no room for it.
  [[nodiscard]] std::optional<Standing> settle(Standing standing, std::span<const Sphere> spheres, float scale,
                                               float drop);

  /// Such a place that has room for these spheres and ground under them, if a few tries find one.
  [[nodiscard]] Standing standing_place(std::span<const Sphere> spheres, float scale);

  /// `cell`, or at these odds the same cell of a neighbouring landblock, if the world lacks that.
  [[nodiscard]] CellId perhaps_missing(CellId cell, std::size_t odds = 64);

  /// A dynamic object of any kind at about `origin`. The stage must have props.
  [[nodiscard]] ObjectSpec draw_object(ObjectId id, CellId near, Vec origin);

  /// Overwrites `objects` with none, or a few that are in the way of the mover with the id `mover`.
  void draw_objects(const Standing& standing, ObjectId mover, std::vector<ObjectSpec>& objects);

  /// An object with a point of its top at `summit`. Most have a tree, and most block every mover.
  [[nodiscard]] ObjectSpec draw_heaped(ObjectId id, const Position& summit);

  /// Overwrites `objects` with a heap: one whose top is at `perch`, and some that stick out of the ground and hang in
  /// the air around it. There one step meets polygons, obstacles and terrain together. The stage must have props.
  void draw_heap(const Position& perch, std::vector<ObjectSpec>& objects);
};

}  // namespace samestep::generate
