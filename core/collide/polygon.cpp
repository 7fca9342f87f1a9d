#include "core/collide/polygon.hpp"

namespace samestep {
namespace {

/// One edge of a polygon, as seen from a point in its plane. Edge `i` ends at vertex `i`.
class Edge {
 public:
  Edge(const Polygon& polygon, std::size_t i, Vec point) {
    const Vec from = polygon.vertices[i == 0 ? polygon.vertices.size() - 1 : i - 1];
    along_ = polygon.vertices[i] - from;
    to_point_ = point - from;
    inward_ = cross(polygon.plane.normal, along_);
    side_ = dot(to_point_, inward_);
  }

  /// In the plane, towards the interior, as long as the edge.
  [[nodiscard]] Vec inward() const { return inward_; }

  /// For a NaN, neither holds.
  [[nodiscard]] bool is_inside() const { return side_ >= 0; }
  [[nodiscard]] bool is_outside() const { return side_ < 0; }

  /// Whether the edge's line misses a disc around the point.
  [[nodiscard]] bool beyond(float radius_sq) const { return length_sq(inward_) * radius_sq < side_ * side_; }

  /// Whether the point lies between the ends of the edge.
  [[nodiscard]] bool alongside() const {
    const float t = dot(to_point_, along_);
    return t >= 0 && t <= length_sq(along_);
  }

  /// Whether the edge's first vertex is in a disc around the point.
  [[nodiscard]] bool at_corner(float radius_sq) const { return length_sq(to_point_) <= radius_sq; }

 private:
  Vec along_;
  Vec to_point_;
  Vec inward_;
  float side_;
};

/// A disc in a polygon's plane.
struct Disc {
  Vec center;
  float radius_sq;
};

/// Where the sphere, less `kEpsilon`, cuts the plane.
std::optional<Disc> cut(const Plane& plane, const Sphere& sphere) {
  const float height = plane_distance(plane, sphere.center);
  const float radius = sphere.radius - kEpsilon;
  if (std::abs(height) > radius) return std::nullopt;
  return Disc{sphere.center - (plane.normal * height), (radius * radius) - (height * height)};
}

bool is_inside_every_edge(const Polygon& polygon, Vec point) {
  for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
    if (!Edge(polygon, i, point).is_inside()) return false;
  }
  return true;
}

enum class Overlap : std::uint8_t { none, rim, undecided_inside, undecided_outside };

/// Goes round the edges until one of them, or a corner, shows that the disc does or does not reach the polygon.
Overlap walk_rim(const Polygon& polygon, const Disc& disc) {
  Overlap result = Overlap::undecided_inside;
  for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
    const Edge edge(polygon, i, disc.center);
    if (edge.is_outside()) {
      if (edge.beyond(disc.radius_sq)) return Overlap::none;
      if (edge.alongside()) return Overlap::rim;
      result = Overlap::undecided_outside;
    }
    if (edge.at_corner(disc.radius_sq)) return Overlap::rim;
  }
  return result;
}

bool disc_overlaps(const Polygon& polygon, const Disc& disc) {
  const Overlap overlap = walk_rim(polygon, disc);
  return overlap == Overlap::rim || overlap == Overlap::undecided_inside;
}

/// The point of the plane that `point` meets going along `up`, whose part along the normal is `tilt`.
Vec project(const Plane& plane, Vec point, Vec up, float tilt) {
  return point - (up * (plane_distance(plane, point) / tilt));
}

}  // namespace

Plane make_plane(std::span<const Vec> vertices) {
  Vec area;
  for (std::size_t i = 1; i + 1 < vertices.size(); ++i) {
    area += cross(vertices[i] - vertices[0], vertices[i + 1] - vertices[0]);
  }
  const Vec normal = normalize(area);
  float total = 0;
  for (const Vec vertex : vertices) total += dot(normal, vertex);
  return {normal, -(total / static_cast<float>(vertices.size()))};
}

std::optional<Vec> contact_point(const Polygon& polygon, const Sphere& sphere) {
  const std::optional<Disc> disc = cut(polygon.plane, sphere);
  if (!disc || polygon.vertices.empty()) return std::nullopt;
  return disc->center;
}

bool polygon_hits_sphere(const Polygon& polygon, const Sphere& sphere) {
  if (polygon.vertices.empty()) return true;
  const std::optional<Disc> disc = cut(polygon.plane, sphere);
  if (!disc) return false;
  return is_inside_every_edge(polygon, disc->center) || walk_rim(polygon, *disc) == Overlap::rim;
}

bool polygon_hits_sphere_quick(const Polygon& polygon, const Sphere& sphere) {
  const std::optional<Disc> disc = cut(polygon.plane, sphere);
  return disc && disc_overlaps(polygon, *disc);
}

Touch moving_sphere_hits(const Polygon& polygon, const Sphere& sphere, Vec movement) {
  if (!polygon_hits_sphere(polygon, sphere)) return Touch::miss;
  return dot(movement, polygon.plane.normal) >= 0 ? Touch::graze : Touch::hit;
}

bool walkable_hits_sphere(const Polygon& polygon, const Sphere& sphere, const Footing& footing) {
  if (dot(footing.up, polygon.plane.normal) <= footing.allowance) return false;
  return polygon_hits_sphere(polygon, sphere);
}

bool check_walkable(const Polygon& polygon, const Sphere& sphere, Vec up, Support support, Rules rules) {
  const bool at_corners = rules.has(Rule::support_at_corners);
  const float tilt = dot(polygon.plane.normal, up);
  if ((at_corners ? std::abs(tilt) : tilt) < kEpsilon) return false;

  Disc disc{project(polygon.plane, sphere.center, up, tilt), sphere.radius * sphere.radius};
  if (support == Support::half_radius) disc.radius_sq *= 0.25F;
  if (at_corners) return disc_overlaps(polygon, disc);

  for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
    const Edge edge(polygon, i, disc.center);
    if (edge.is_outside()) return !edge.beyond(disc.radius_sq) && edge.alongside();
    if (edge.at_corner(disc.radius_sq)) return true;
  }
  return true;
}

std::optional<Descent> adjust_sphere_to_plane(const Plane& plane, const Descent& descent, Vec movement) {
  constexpr float kLeastInterp = -0.5F;
  const auto& [center, radius] = descent.sphere;
  const float height = plane_distance(plane, center);
  const float approach = dot(movement, plane.normal);
  if (std::abs(approach) <= kEpsilon) return std::nullopt;

  const float gap = approach < 0 ? height - radius : (-radius) - height;
  const float given_back = gap / approach;
  const float interp = (1 - given_back) * descent.walk_interp;
  if (interp >= descent.walk_interp || interp < kLeastInterp) return std::nullopt;
  return Descent{{center - (movement * given_back), radius}, interp};
}

std::optional<Vec> find_crossed_edge(const Polygon& polygon, Vec center, Vec up) {
  const float tilt = dot(polygon.plane.normal, up);
  if (std::abs(tilt) < kEpsilon) return std::nullopt;
  const Vec point = project(polygon.plane, center, up, tilt);
  for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
    const Edge edge(polygon, i, point);
    if (edge.is_outside()) return edge.inward() * (1 / length(edge.inward()));
  }
  return std::nullopt;
}

Vec push_out_of_polygon(const Plane& plane, Vec center, float radius, bool center_solid, bool check_center,
                        Rules rules) {
  const float height = plane_distance(plane, center);
  const bool behind = height <= 0;
  const bool to_back = rules.has(Rule::placement_pushes_out) ? center_solid != behind : center_solid || behind;
  return plane.normal * ((check_center && to_back ? -radius : radius) - height);
}

double time_to_touch(const Plane& plane, float radius, Vec start, Vec movement) {
  const float height = plane_distance(plane, start);
  if (std::abs(height) < radius) return 1;
  const float approach = dot(movement, plane.normal);
  if (std::abs(approach) < kEpsilon) return 0;
  const float touching = length_sq(movement) <= radius * radius ? -radius : radius;
  return widen((touching - height) / approach);
}

double time_to_touch_near_side(const Plane& plane, float radius, Vec start, Vec movement) {
  const float height = plane_distance(plane, start);
  if (std::abs(height) < radius) return 1;
  const float approach = dot(movement, plane.normal);
  if (std::abs(approach) <= kEpsilon) return 0;
  return widen(((height < 0 ? -radius : radius) - height) / approach);
}

bool point_in_polygon_xy(std::span<const Vec> vertices, Vec point, Facing facing) {
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const Vec b = vertices[i];
    const Vec e = b - vertices[i + 1 == vertices.size() ? 0 : i + 1];
    const float side = (((e.y * b.x) - (e.x * b.y)) + (e.x * point.y)) - (e.y * point.x);
    if (facing == Facing::positive ? side > 0 : side < 0) return false;
  }
  return true;
}

bool point_in_polygon(const Polygon& polygon, Vec point) {
  for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
    if (Edge(polygon, i, point).is_outside()) return false;
  }
  return true;
}

RayHit polygon_hits_ray(const Polygon& polygon, int sides, Vec point, Vec direction) {
  if (sides == 0 && dot(polygon.plane.normal, direction) > 0) return {};
  const std::optional<float> time = ray_plane_time(polygon.plane, point, direction);
  if (!time) return {};
  return {*time >= 0 && point_in_polygon(polygon, point + (direction * *time)), *time};
}

}  // namespace samestep
