/// Trees, rocks and bushes. The game stores none of them: they follow from the terrain words and a few tables.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/land/terrain.hpp"

namespace samestep {

/// One object that may stand near a terrain vertex.
struct SceneEntry {
  ModelId model{};
  Frame base;
  float frequency = 0;  ///< The chance that it appears.
  float displace_x = 0;
  float displace_y = 0;
  float min_scale = 1;
  float max_scale = 1;
  float max_rotation = 0;  ///< In degrees.
  float min_slope = 0;     ///< Bounds on the z of the ground's normal.
  float max_slope = 1;
  bool align = false;        ///< It faces uphill.
  std::uint32_t weenie = 0;  ///< If not 0, a server spawns it and it is no scenery.
};

/// An index or id that leads nowhere gives no scenery.
struct SceneTables {
  std::vector<std::vector<std::uint32_t>> group_of;  ///< By terrain type, then scenery class: an index into `groups`.
  std::vector<std::vector<std::uint32_t>> groups;    ///< Ids of `scenes`.
  std::map<std::uint32_t, std::vector<SceneEntry>> scenes;
};

/// The spheres, in a model's own coordinates, that must lie within a landblock in plan view for it to stand there.
/// For a shape that is the root sphere of its tree, if it has one.
using Footprint = std::vector<Sphere>;

/// `has_tree` says whether any of its parts has a physics tree.
[[nodiscard]] Footprint footprint_of(const SetupRecord& setup, bool has_tree);

/// Whether a point of the landblock, with x and y from 0 up to but not including 192, is on a road.
[[nodiscard]] bool on_road(const LandblockRecord& landblock, Vec point);

/// A landblock's scenery, in the order in which it is placed. `terrain` is that landblock's.
[[nodiscard]] std::vector<SceneryPlacement> place_scenery(const SceneTables& tables, const LandblockRecord& landblock,
                                                          const Terrain& terrain,
                                                          const std::function<Footprint(ModelId)>& footprint);

}  // namespace samestep
