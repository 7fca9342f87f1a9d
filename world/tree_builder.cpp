#include "world/tree_builder.hpp"

#include <algorithm>
#include <utility>

#include "core/collide/polygon.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep::world {
namespace {

constexpr float kSpare = 0.01F;
constexpr float kFarthest = 1e9F;  // Squares of areas still fit a binary32.

constexpr std::size_t kDepthLimit = 128;
constexpr std::size_t kListingsPerPolygon = 32;  // On average. Polygons that all cross each other would need n squared.
constexpr std::size_t kHalveAbove = 16;          // The faces of a convex shape only ever peel off one at a time.
constexpr std::size_t kOpenLeafSize = 3;
constexpr std::size_t kCandidates = 5;
static_assert(kDepthLimit < kMaxTreeDepth);

using Outline = std::vector<Vec>;

float largest_part(Vec v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }
bool is_within_reach(Vec v) { return is_valid(v) && largest_part(v) <= kFarthest; }
bool is_finite(const Plane& plane) { return std::isfinite(length_sq(plane.normal)) && std::isfinite(plane.d); }

/// The least and the greatest distance of an outline from a plane.
struct Extent {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();
};

Extent extent_of(const Outline& outline, const Plane& plane) {
  Extent extent;
  for (const Vec point : outline) {
    const float height = plane_distance(plane, point);
    extent = {std::min(extent.low, height), std::max(extent.high, height)};
  }
  return extent;
}

/// The part of an outline that is no more than `depth` behind the plane.
Outline clipped(const Outline& outline, const Plane& plane, float depth) {
  Outline kept;
  kept.reserve(outline.size() + 1);
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec from = outline[i];
    const Vec to = outline[(i + 1) % outline.size()];
    const float from_height = plane_distance(plane, from) + depth;
    const float to_height = plane_distance(plane, to) + depth;
    if (from_height >= 0) kept.push_back(from);
    if ((from_height >= 0) != (to_height >= 0)) {
      kept.push_back(lerp(from, to, from_height / (from_height - to_height)));
    }
  }
  return kept;
}

/// Whether every edge has its reverse, going by position, and the volume inside is positive.
bool is_closed(std::span<const Vec> vertices, std::span<const Polygon> polygons) {
  using Point = std::array<float, 3>;
  std::vector<std::pair<Point, Point>> edges;
  std::vector<std::pair<Point, Point>> reversed;
  double volume = 0;
  for (const Polygon& polygon : polygons) {
    const Outline outline = outline_of(polygon, vertices);
    if (!std::all_of(outline.begin(), outline.end(), is_within_reach)) return false;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const Vec from = outline[i];
      const Vec to = outline[(i + 1) % outline.size()];
      edges.push_back({{from.x, from.y, from.z}, {to.x, to.y, to.z}});
      reversed.emplace_back(edges.back().second, edges.back().first);
      volume += widen(dot(outline[0] - vertices[0], cross(from - outline[0], to - outline[0])));
    }
  }
  std::sort(edges.begin(), edges.end());
  std::sort(reversed.begin(), reversed.end());
  constexpr double kLeastVolume = 1e-6;  // A sheet with a face on each side encloses only rounding errors.
  return volume > kLeastVolume && edges == reversed;
}

struct Face {
  PolygonId id{};
  Plane plane;
  Outline points;  ///< What a bounding sphere must hold.
};

/// What is left of a face in the region of one node.
struct Piece {
  const Face* face = nullptr;
  Outline near;    ///< The part in the region or within the margin of it. It decides where the face is listed.
  Outline inside;  ///< The part that runs through the region, not along its border. It decides where to split.
};
using Pieces = std::vector<Piece>;

class Builder {
 public:
  Builder(std::span<const Vec> vertices, std::span<const Polygon> polygons, bool solid) : solid_(solid) {
    faces_.reserve(polygons.size());  // Pieces point at them.
    Pieces pieces;
    for (const Polygon& polygon : polygons) {
      Outline outline = outline_of(polygon, vertices);
      if (outline.empty() || !std::all_of(outline.begin(), outline.end(), is_within_reach)) continue;
      pieces.push_back(add_face(polygon.id, std::move(outline)));
    }
    const std::size_t budget = kListingsPerPolygon * pieces.size();
    add_node(std::move(pieces), {.budget = budget});
  }

  [[nodiscard]] Tree take() { return std::move(tree_); }

 private:
  struct Place {
    std::size_t depth = 0;
    std::size_t budget = 0;    ///< How many listings the leaves below may have in all.
    bool behind_face = false;  ///< The last split was by a face's plane, and this is its back.
  };

  struct Split {
    Plane plane;
    bool by_face = false;
  };

  Piece add_face(PolygonId id, Outline outline) {
    for (const Vec point : outline) margin_ = std::max(margin_, largest_part(point) * 0x1p-18F);
    const Plane plane = outline.size() < 3 ? Plane{} : make_plane(outline);
    Face& face = faces_.emplace_back(Face{id, plane, outline});
    if (!is_finite(plane) || length_sq(plane.normal) < 0.5F) return {&face, std::move(outline), {}};

    // A warped polygon collides as its shadow on its own plane.
    for (Vec& point : outline) {
      const float height = plane_distance(plane, point);
      point -= plane.normal * height;
      if (std::abs(height) > kEpsilon) face.points.push_back(point);
    }
    return {&face, outline, outline};
  }

  std::int32_t add_node(Pieces pieces, const Place& place) {
    const std::size_t index = tree_.size();
    tree_.push_back({.sphere = bound(pieces)});

    std::optional<Split> split = place.depth < kDepthLimit ? choose_split(pieces) : std::nullopt;
    if (!split && index == 0) split = Split{plane_through(tree_[0].sphere.center, kUp)};
    Pieces front = split ? part_in_front(pieces, split->plane) : Pieces{};
    Pieces back = split ? part_in_front(pieces, {-split->plane.normal, -split->plane.d}) : Pieces{};
    const std::size_t total = front.size() + back.size();
    if (!split || total > place.budget) {
      make_leaf(tree_[index], pieces, place);
      return static_cast<std::int32_t>(index);
    }

    pieces = {};
    const std::size_t listed_before = listed_;
    const std::size_t solid_before = solid_leaves_;
    const std::size_t share = front.empty() ? 0 : std::uint64_t{place.budget} * front.size() / total;
    const std::int32_t pos = add_node(std::move(front), {place.depth + 1, share, false});
    const std::size_t rest = place.budget - (listed_ - listed_before);
    const std::int32_t neg = add_node(std::move(back), {place.depth + 1, rest, split->by_face});
    tree_[index].plane = split->plane;
    tree_[index].pos = pos;
    tree_[index].neg = neg;
    // A sphere deep in the solid is far from this node's polygons, and must reach its leaf all the same.
    if (solid_leaves_ != solid_before) tree_[index].sphere = tree_[0].sphere;
    return static_cast<std::int32_t>(index);
  }

  void make_leaf(Node& node, const Pieces& pieces, const Place& place) {
    const bool is_uncut = std::all_of(pieces.begin(), pieces.end(), [](const Piece& p) { return p.inside.empty(); });
    node.is_leaf = true;
    node.leaf = leaves_++;
    node.solid = solid_ && place.behind_face && is_uncut ? 1 : 0;
    for (const Piece& piece : pieces) node.polygons.push_back(piece.face->id);
    listed_ += pieces.size();
    solid_leaves_ += node.solid == 1 ? 1 : 0;
  }

  [[nodiscard]] static Sphere bound(const Pieces& pieces) {
    Outline points;
    for (const Piece& piece : pieces) points.insert(points.end(), piece.face->points.begin(), piece.face->points.end());
    return sphere_around(points);
  }

  [[nodiscard]] Pieces part_in_front(const Pieces& pieces, const Plane& plane) const {
    Pieces front;
    for (const Piece& piece : pieces) {
      if (extent_of(piece.near, plane).high < -margin_) continue;
      const bool runs_through = extent_of(piece.inside, plane).high > margin_;
      front.push_back({piece.face, clipped(piece.near, plane, margin_),
                       runs_through ? clipped(piece.inside, plane, 0) : Outline{}});
    }
    return front;
  }

  /// The number of pieces that would run through the fuller side, and through both sides together.
  [[nodiscard]] std::pair<std::size_t, std::size_t> load(std::span<const Piece* const> open, const Plane& plane) const {
    std::size_t front = 0;
    std::size_t back = 0;
    for (const Piece* piece : open) {
      const Extent extent = extent_of(piece->inside, plane);
      front += extent.high > margin_ ? 1 : 0;
      back += extent.low < -margin_ ? 1 : 0;
    }
    return {std::max(front, back), front + back};
  }

  /// The plane across `axis` through the middle one of the pieces.
  [[nodiscard]] static Plane median_plane(std::span<const Piece* const> open, Vec axis) {
    std::vector<float> middles;
    middles.reserve(open.size());
    for (const Piece* piece : open) {
      const Extent extent = extent_of(piece->inside, {axis, 0});
      middles.push_back(((extent.low + extent.high) / 2) + 0.0F);  // No -0: which of two equals is chosen is open.
    }
    const auto median = middles.begin() + static_cast<std::ptrdiff_t>(middles.size() / 2);
    std::nth_element(middles.begin(), median, middles.end());
    return {axis, -*median};
  }

  /// None when the pieces make a good leaf. A solid shape is split until no face runs through a leaf.
  [[nodiscard]] std::optional<Split> choose_split(const Pieces& pieces) const {
    std::vector<const Piece*> open;
    for (const Piece& piece : pieces) {
      if (!piece.inside.empty()) open.push_back(&piece);
    }
    if (open.size() <= (solid_ ? 0 : kOpenLeafSize)) return std::nullopt;

    std::optional<Split> best;
    std::size_t least_cost = std::numeric_limits<std::size_t>::max();
    const auto consider = [&](const Split& split) {
      const auto [fuller, both] = load(open, split.plane);
      if (fuller == open.size() || fuller + both >= least_cost) return;
      if (!split.by_face && fuller == both) return;  // Nothing would tell whether the empty side is solid.
      if (best && !best->by_face && both + kHalveAbove < open.size()) return;  // A whole tiled floor in one leaf.
      least_cost = fuller + both;
      best = split;
    };
    if (open.size() > kHalveAbove) {
      for (const Vec axis : {Vec{1, 0, 0}, Vec{0, 1, 0}, kUp}) consider({median_plane(open, axis), false});
    }
    const std::size_t candidates = std::min(kCandidates, open.size());
    for (std::size_t i = 0; i < candidates; ++i) consider({open[i * open.size() / candidates]->face->plane, true});
    return best;
  }

  bool solid_;
  float margin_ = 0.001F;  ///< Well above the rounding of a distance.
  std::vector<Face> faces_;
  Tree tree_;
  std::int32_t leaves_ = 0;
  std::size_t listed_ = 0;
  std::size_t solid_leaves_ = 0;
};

}  // namespace

std::vector<Vec> outline_of(const Polygon& polygon, std::span<const Vec> vertices) {
  Outline outline;
  outline.reserve(polygon.vertices.size());
  for (const std::uint16_t vertex : polygon.vertices) {
    if (vertex >= vertices.size()) {
      throw Error(formatted("polygon {} names vertex {}, which does not exist", raw(polygon.id), vertex));
    }
    outline.push_back(vertices[vertex]);
  }
  return outline;
}

Box box_around(std::span<const Vec> points) {
  if (points.empty()) return {};
  Box box{points[0], points[0]};
  for (const Vec point : points) box = grow_box(box, point);
  return box;
}

Sphere sphere_around(std::span<const Vec> points) {
  const Box box = box_around(points);
  const Vec center = (box.min + box.max) * 0.5F;
  float farthest_sq = 0;
  for (const Vec point : points) farthest_sq = std::max(farthest_sq, length_sq(point - center));
  return {center, std::sqrt(farthest_sq) + kSpare};
}

Tree build_physics_tree(std::span<const Vec> vertices, std::span<const Polygon> polygons, Solidity solidity) {
  return Builder(vertices, polygons, solidity == Solidity::always || is_closed(vertices, polygons)).take();
}

Tree build_cell_tree(std::span<const Plane> planes) {
  Tree tree;
  for (const Plane& plane : planes) {
    const auto has_it = [&](const Node& node) {
      return is_exactly_zero(node.plane.normal - plane.normal) && node.plane.d == plane.d;
    };
    if (!is_finite(plane) || std::any_of(tree.begin(), tree.end(), has_it)) continue;
    tree.push_back({.plane = plane, .pos = static_cast<std::int32_t>(tree.size() + 1)});
    if (tree.size() == kMaxTreeDepth) {
      throw Error(formatted("a room may be bounded by at most {} different planes", kMaxTreeDepth - 1));
    }
  }
  tree.push_back({.is_leaf = true});
  return tree;
}

Shape make_shape(ModelId id, std::vector<Vec> vertices, std::vector<Polygon> faces, Solidity solidity) {
  Tree tree = faces.empty() ? Tree{} : build_physics_tree(vertices, faces, solidity);
  const Sphere sphere = tree.empty() ? sphere_around(vertices) : tree[0].sphere;
  return {id, std::move(vertices), std::move(faces), std::move(tree), sphere.center, sphere};
}

}  // namespace samestep::world
