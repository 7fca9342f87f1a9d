#include "flat/kernels/probe.hpp"

namespace samestep::flat {
namespace {

constexpr std::size_t kEdgesAtOnce = 4;

/// A corner in the last three lanes. No load reaches outside the polygon's own corners, of which there are three or
/// more.
Lanes tail_of(const Vec* corners, std::size_t i) {
  if (i == 0) return pick<3, 0, 1, 2>(load_lanes(corners));
  return load_lanes(reinterpret_cast<const std::byte*>(corners + i) - sizeof(float));
}

/// Four edges of a polygon, as seen from a point in its plane. Each answer has a bit for each edge.
class FourEdges {
 public:
  FourEdges(const FourVecs& from, const FourVecs& to, const FourVecs& normal, const FourVecs& point)
      : along_(to - from), to_point_(point - from), inward_(crosses(normal, along_)), side_(dots(to_point_, inward_)) {}

  [[nodiscard]] unsigned inside() const { return bits_where(side_ >= Lanes(0.0F)); }

  /// Those whose line keeps a disc around the point off the polygon.
  [[nodiscard]] unsigned keeping_off(Lanes radius_sq) const {
    return bits_where((side_ < Lanes(0.0F)) & (dots(inward_, inward_) * radius_sq < side_ * side_));
  }

  /// Those that the point is outside and alongside of, or whose first corner is in the disc.
  [[nodiscard]] unsigned reached(Lanes radius_sq) const {
    const Lanes t = dots(to_point_, along_);
    const auto alongside = (t >= Lanes(0.0F)) & (t <= dots(along_, along_));
    return bits_where(((side_ < Lanes(0.0F)) & alongside) | (dots(to_point_, to_point_) <= radius_sq));
  }

 private:
  FourVecs along_;
  FourVecs to_point_;
  FourVecs inward_;
  Lanes side_;
};

}  // namespace

bool Probe::disc_meets(const Face& face, const Vec* corners, float height) const {
  if (face.count > kEdgesAtOnce) {
    const Sphere sphere{vec_of(against_plane_), -floats_of(against_bound_)[3]};
    return polygon_hits_sphere({face.plane, {corners, face.count}}, sphere);
  }
  // Edge i ends at corner i. A triangle's fourth has no length, and is masked.
  const unsigned edges = (1U << face.count) - 1;
  const Lanes last = load_lanes(reinterpret_cast<const std::byte*>(corners + face.count) - sizeof(Lanes));
  const FourVecs from = FourVecs::of_tails(last, tail_of(corners, 0), tail_of(corners, 1), tail_of(corners, 2));
  const FourVecs to{pick<1, 2, 3, 0>(from.x), pick<1, 2, 3, 0>(from.y), pick<1, 2, 3, 0>(from.z)};
  const Lanes normal = load_lanes(&face.plane);
  const FourEdges rim(from, to, FourVecs::all(normal), FourVecs::all(against_plane_ - (normal * Lanes(height))));
  if ((rim.inside() & edges) == edges) return true;

  // The first edge that has an answer decides, and keeping the disc off comes before being reached by it.
  const Lanes radius_sq((cutting_radius_ * cutting_radius_) - (height * height));
  const unsigned off = rim.keeping_off(radius_sq);
  const unsigned before_off = (off - 1) & ~off;
  return (rim.reached(radius_sq) & edges & before_off) != 0;
}

}  // namespace samestep::flat
