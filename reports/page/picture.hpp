/// What there is to draw of a case: the geometry around it, its spheres, and the way that each side took.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/math/box.hpp"
#include "core/math/solids.hpp"
#include "harness/explain/trial.hpp"

namespace samestep::reports {

/// Everything is in one space. Every coordinate is finite: what is not, or is beyond `kFarthest`, is left out.
struct Picture {
  static constexpr std::size_t kMaxFaces = 300;
  static constexpr float kFarthest = 1e6F;

  struct Face {
    std::vector<Vec> vertices;
    std::string owner;            ///< The id of its room or shape, or of its land cell. Empty for an input's own.
    std::optional<PolygonId> id;  ///< None for the land, and for an input's own.
    bool is_land = false;
    bool named_by_reference = false;  ///< In its output, or in its trace where the two part.
    bool named_by_candidate = false;

    [[nodiscard]] bool is_named() const { return named_by_reference || named_by_candidate; }
  };

  /// What one side did. It is empty if that side gave no output, or one that moves nothing.
  struct Course {
    std::vector<Vec> path;        ///< Of the first sphere's centre, or of the origin without spheres.
    std::vector<Sphere> spheres;  ///< Where they end.
    std::optional<Vec> parting;   ///< The same point in the first tick or traced call that differs.
  };

  std::string space;  ///< "landblock 0xA9B4", "the tree of 0x01000007", "the polygon's own space".
  Box focus;          ///< Around the spheres and the paths.

  std::vector<Face> faces;  ///< Those nearest to `focus`, the named ones last.
  std::size_t faces_left_out = 0;
  std::vector<Sphere> obstacle_spheres;
  std::vector<Cylinder> obstacle_cylinders;

  std::vector<Sphere> spheres;  ///< As the input gives them. A point has radius 0.
  std::vector<Vec> asked;       ///< The two ends of the move that the input asks for, if it asks for one.
  Course reference;
  Course candidate;
};

/// None for a case without a place, such as one of arithmetic. `traces` may be empty: they add the steps of a move,
/// and name polygons. The world is loaded under `rules`.
[[nodiscard]] std::optional<Picture> picture_of(const AnsweredCase& answered, const OpenWorld& world,
                                                const Traces& traces = {}, Rules rules = {});

}  // namespace samestep::reports
