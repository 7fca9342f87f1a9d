#include "reports/page/drawing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/collide/polygon.hpp"
#include "world/format.hpp"

namespace samestep::reports {
namespace {

/// In the units of the SVG, which are about pixels.
constexpr float kWidth = 360;
constexpr float kHeight = 280;

/// How much of a view the subject fills, and the least that it measures in metres.
constexpr float kFill = 0.8F;
constexpr float kLeastSubject = 0.5F;

constexpr std::size_t kMaxPathPoints = 200;
constexpr std::size_t kMostFacesWithLabels = 8;

struct Point {
  float x = 0;
  float y = 0;
};
using Outline = std::vector<Point>;

/// A parallel projection.
struct View {
  std::string caption;
  Vec right;
  Vec up;
  bool cuts_land = false;  ///< It shows the land's profile through the place of interest, not its triangles.
};

/// What of a convex outline is within the drawing, or just outside it, where the cut cannot be seen.
Outline clipped(Outline outline) {
  constexpr float kBleed = 4;
  const std::array<Vec, 4> borders{
      {{1, 0, kBleed}, {-1, 0, kWidth + kBleed}, {0, 1, kBleed}, {0, -1, kHeight + kBleed}}};
  for (const Vec border : borders) {
    const auto inside = [&](Point p) { return dot(border, {p.x, p.y, 1}); };
    Outline kept;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const Point a = outline[i];
      const Point b = outline[(i + 1) % outline.size()];
      if (inside(a) >= 0) kept.push_back(a);
      if ((inside(a) >= 0) == (inside(b) >= 0)) continue;
      const float t = inside(a) / (inside(a) - inside(b));
      kept.push_back({a.x + (t * (b.x - a.x)), a.y + (t * (b.y - a.y))});
    }
    outline = std::move(kept);
  }
  return outline;
}

std::string points_text(const Outline& outline) {
  std::string text;
  for (const Point p : outline) text += formatted("{}{:.1f},{:.1f}", text.empty() ? "" : " ", p.x, p.y);
  return text;
}

std::string_view class_of(const Picture::Face& face) {
  if (!face.is_named()) return face.is_land ? "land" : "face";
  if (face.named_by_reference && face.named_by_candidate) return "face both";
  return face.named_by_reference ? "face ref" : "face cand";
}

/// What a view must hold.
struct Subject {
  Vec center;                   ///< The place of interest.
  std::vector<Sphere> spheres;  ///< Points too.
  bool is_whole = true;
};

/// The mover where the two part, or else where it ends, or else as it was given.
std::vector<Sphere> mover_of_interest(const Picture& picture) {
  const std::optional<Vec>& parting = picture.reference.parting ? picture.reference.parting : picture.candidate.parting;
  if (!parting || picture.spheres.empty()) {
    return picture.reference.spheres.empty() ? picture.spheres : picture.reference.spheres;
  }
  std::vector<Sphere> spheres = picture.spheres;
  for (Sphere& sphere : spheres) sphere.center += *parting - picture.spheres.front().center;
  return spheres;
}

std::size_t count_solid_faces(const Picture& picture) {
  const auto is_solid = [](const Picture::Face& face) { return !face.is_land; };
  return static_cast<std::size_t>(std::count_if(picture.faces.begin(), picture.faces.end(), is_solid));
}

/// The spheres and paths within `reach` of the mover of interest, in its own sizes. Also the faces and obstacles that
/// the case is about, unless they would dwarf it.
Subject subject_of(const Picture& picture, float reach) {
  constexpr float kReachOfGeometry = 3;
  const std::vector<Sphere> mover = mover_of_interest(picture);
  if (mover.empty()) {
    Subject all{lerp(picture.focus.min, picture.focus.max, 0.5F)};
    for (const Vec corner : corners_of(picture.focus)) all.spheres.push_back({corner});
    return all;
  }
  Subject subject{mover.front().center, mover};
  float size = kLeastSubject;
  for (const Sphere& sphere : mover)
    size = std::max(size, length(sphere.center - subject.center) + (2 * sphere.radius));
  const auto add = [&](const std::vector<Sphere>& spheres, float sizes) {
    const auto is_near = [&](const Sphere& each) {
      return length(each.center - subject.center) + each.radius <= sizes * size;
    };
    const bool all_are_near = std::all_of(spheres.begin(), spheres.end(), is_near);
    if (all_are_near) subject.spheres.insert(subject.spheres.end(), spheres.begin(), spheres.end());
    return all_are_near;
  };
  for (const auto* spheres : {&picture.spheres, &picture.reference.spheres, &picture.candidate.spheres}) {
    subject.is_whole &= add(*spheres, reach);
  }
  for (const auto* points : {&picture.asked, &picture.reference.path, &picture.candidate.path}) {
    for (const Vec point : *points) subject.is_whole &= add({{point}}, reach);
  }
  const bool is_sparse = count_solid_faces(picture) <= kMostFacesWithLabels;
  for (const Picture::Face& face : picture.faces) {
    std::vector<Sphere> corners;
    corners.reserve(face.vertices.size());
    for (const Vec vertex : face.vertices) corners.push_back({vertex});
    if (face.is_named() || (is_sparse && !face.is_land)) add(corners, kReachOfGeometry);
  }
  if (picture.obstacle_spheres.size() + picture.obstacle_cylinders.size() != 1) return subject;
  add(picture.obstacle_spheres, kReachOfGeometry);
  for (const auto& [base, radius, height] : picture.obstacle_cylinders) {
    add({{base, radius}, {base + (kUp * height)}}, kReachOfGeometry);
  }
  return subject;
}

/// The level direction that goes across the side view. It shows a slope or wall that is named or touched edge on, so
/// that a gap or an overlap can be seen; without one, it is that of the move.
Vec across_side(const Picture& picture) {
  const auto level = [](Vec v) { return try_normalize({v.x, v.y, 0}); };
  const std::vector<Vec>& way = picture.asked.empty() ? picture.reference.path : picture.asked;
  const Vec forward = (way.empty() ? std::nullopt : level(way.back() - way.front())).value_or(Vec{1, 0, 0});
  const std::vector<Sphere> mover = mover_of_interest(picture);
  const bool has_one_face = count_solid_faces(picture) == 1;
  Vec across = forward;
  for (const Picture::Face& face : picture.faces) {  // The named ones come last, and so prevail.
    const Polygon polygon{make_plane(face.vertices), face.vertices};
    const auto touches = [&](const Sphere& sphere) { return polygon_hits_sphere(polygon, sphere); };
    const bool matters = face.is_named() || has_one_face || std::any_of(mover.begin(), mover.end(), touches);
    const std::optional<Vec> normal = matters && !face.is_land ? level(polygon.plane.normal) : std::nullopt;
    if (normal && is_valid(*normal)) across = dot(*normal, forward) < 0 ? -*normal : *normal;
  }
  return across;
}

class Drawing {
 public:
  Drawing(const Picture& picture, const Subject& subject, View view)
      : picture_(picture),
        subject_(subject),
        view_(std::move(view)),
        has_few_faces_(count_solid_faces(picture) <= kMostFacesWithLabels),
        box_{in_view(subject.center), in_view(subject.center)} {
    for (const auto& [center, radius] : subject.spheres) {
      for (const float side : {-radius, radius}) box_ = grow_box(box_, in_view(center) + Vec{side, side, side});
    }
    middle_ = lerp(box_.min, box_.max, 0.5F);
    scale_ = kFill * std::min(kWidth / std::max(box_.max.x - box_.min.x, kLeastSubject),
                              kHeight / std::max(box_.max.y - box_.min.y, kLeastSubject));
  }

  std::string figure() {
    for (const Picture::Face& face : picture_.faces) {
      face.is_land&& view_.cuts_land ? add_profile(face) : add_face(face);
    }
    for (const Sphere& sphere : picture_.obstacle_spheres) add_sphere(sphere, "face");
    for (const Cylinder& cylinder : picture_.obstacle_cylinders) add_cylinder(cylinder);
    for (const Sphere& sphere : picture_.spheres) add_sphere(sphere, "given");
    if (!subject_.is_whole && picture_.reference.parting) {
      for (const Sphere& sphere : mover_of_interest(picture_)) add_sphere(sphere, "passing");
    }
    add_asked();
    add_course(picture_.reference, "ref");
    add_course(picture_.candidate, "cand");
    add_scale_bar();
    return formatted(
        "<figure><svg viewBox=\"0 0 {0} {1}\" role=\"img\" aria-label=\"{2}\">\n{3}{4}</svg>"
        "<figcaption>{2}</figcaption></figure>\n",
        kWidth, kHeight, view_.caption, shapes_, labels_);
  }

 private:
  /// To the right, up, and towards the viewer.
  [[nodiscard]] Vec in_view(Vec point) const {
    return {dot(point, view_.right), dot(point, view_.up), dot(point, cross(view_.right, view_.up))};
  }

  [[nodiscard]] Point projected(Vec point) const {
    const Vec offset = (in_view(point) - middle_) * scale_;
    return {(kWidth / 2) + offset.x, (kHeight / 2) - offset.y};
  }

  /// Whether it lies so far before or behind the subject that it would only mislead.
  [[nodiscard]] bool is_out_of_depth(const Picture::Face& face) const {
    const float margin = kHeight / 8 / scale_;
    const auto& vertices = face.vertices;
    return std::all_of(vertices.begin(), vertices.end(), [&](Vec v) { return in_view(v).z < box_.min.z - margin; }) ||
           std::all_of(vertices.begin(), vertices.end(), [&](Vec v) { return in_view(v).z > box_.max.z + margin; });
  }

  void add_profile(const Picture::Face& face) {
    const auto depth = [&](Vec point) { return in_view(point - subject_.center).z; };
    Outline cut;
    for (std::size_t i = 0; i < face.vertices.size(); ++i) {
      const Vec a = face.vertices[i];
      const Vec b = face.vertices[(i + 1) % face.vertices.size()];
      if ((depth(a) < 0) != (depth(b) < 0)) cut.push_back(projected(lerp(a, b, depth(a) / (depth(a) - depth(b)))));
    }
    cut = clipped(std::move(cut));
    if (!cut.empty()) add_line(cut, "land");
  }

  void add_face(const Picture::Face& face) {
    const bool has_label = face.id && (face.is_named() || has_few_faces_);
    if (!has_label && (face.is_land || !has_few_faces_) && is_out_of_depth(face)) return;
    Outline outline;
    for (const Vec vertex : face.vertices) outline.push_back(projected(vertex));
    outline = clipped(std::move(outline));
    if (outline.empty()) return;
    const std::string title = has_label ? formatted("<title>polygon {} of {}</title>", raw(*face.id), face.owner) : "";
    shapes_ +=
        formatted("<polygon class=\"{}\" points=\"{}\">{}</polygon>\n", class_of(face), points_text(outline), title);
    if (has_label) add_label(outline, raw(*face.id), class_of(face));
  }

  /// Between the middle of an outline and the corner that is furthest from the spheres and from other labels.
  void add_label(const Outline& outline, int number, std::string_view classes) {
    constexpr float kInset = 14;
    Point middle;
    const auto count = static_cast<float>(outline.size());
    for (const Point p : outline) middle = {middle.x + (p.x / count), middle.y + (p.y / count)};
    if (taken_.empty()) taken_.push_back(projected(subject_.center));
    Point best;
    float best_room = -1;
    for (const Point corner : outline) {
      const Point p{std::clamp(middle.x + (0.7F * (corner.x - middle.x)), kInset, kWidth - kInset),
                    std::clamp(middle.y + (0.7F * (corner.y - middle.y)), kInset, kHeight - (2 * kInset))};
      float room = std::numeric_limits<float>::max();
      for (const Point other : taken_) room = std::min(room, length({p.x - other.x, p.y - other.y, 0}));
      if (room > best_room) std::tie(best, best_room) = std::pair{p, room};
    }
    taken_.push_back(best);
    labels_ +=
        formatted("<text class=\"{}\" x=\"{:.0f}\" y=\"{:.0f}\">{}</text>\n", classes, best.x, best.y + 4, number);
  }

  void add_circle(Point at, float radius, std::string_view classes) {
    shapes_ +=
        formatted("<circle class=\"{}\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\"/>\n", classes, at.x, at.y, radius);
  }

  void add_sphere(const Sphere& sphere, std::string_view classes) {
    constexpr float kLeastRadius = 2;
    add_circle(projected(sphere.center), std::max(sphere.radius * scale_, kLeastRadius), classes);
  }

  /// Its outline: two ellipses, which are circles from above and lines from the side, joined at their widest.
  void add_cylinder(const Cylinder& cylinder) {
    const Point base = projected(cylinder.base);
    const float top = projected(cylinder.base + (kUp * cylinder.height)).y;
    const float wide = std::abs(cylinder.radius) * scale_;
    const float high = wide * length({view_.up.x, view_.up.y, 0});
    shapes_ += formatted(
        "<path class=\"face\" d=\"M{0:.1f},{2:.1f}A{4:.1f},{5:.1f} 0 0 0 {1:.1f},{2:.1f}V{3:.1f}"
        "A{4:.1f},{5:.1f} 0 0 0 {0:.1f},{3:.1f}Z\"/>\n",
        base.x - wide, base.x + wide, base.y, top, wide, high);
  }

  void add_line(const Outline& points, std::string_view classes) {
    shapes_ += formatted("<polyline class=\"{}\" points=\"{}\"/>\n", classes, points_text(points));
  }

  void add_asked() {
    constexpr float kBarb = 7;
    if (picture_.asked.empty()) return;
    const Point from = projected(picture_.asked.front());
    const Point to = projected(picture_.asked.back());
    const Vec back = try_normalize({from.x - to.x, from.y - to.y, 0}).value_or(Vec{}) * kBarb;
    const auto barb = [&](float turn) {
      return Point{to.x + back.x - (turn * back.y), to.y + back.y + (turn * back.x)};
    };
    add_line({from, to, barb(0.45F), to, barb(-0.45F)}, "asked");
  }

  void add_course(const Picture::Course& course, std::string_view side) {
    constexpr float kMark = 3.5F;
    const std::size_t stride = (course.path.size() / kMaxPathPoints) + 1;
    Outline path;
    for (std::size_t i = 0; i < course.path.size(); ++i) {
      if (i % stride == 0 || i + 1 == course.path.size()) path.push_back(projected(course.path[i]));
    }
    if (!path.empty()) add_line(path, side);
    for (const Sphere& sphere : course.spheres) add_sphere(sphere, side);
    // The reference's mark is the larger, so that both show when they coincide.
    if (course.parting)
      add_circle(projected(*course.parting), side == "ref" ? kMark + 2 : kMark, formatted("mark {}", side));
  }

  /// The longest of 1, 2 and 5 times a power of ten that takes up to a quarter of the width.
  void add_scale_bar() {
    constexpr float kInset = 10;
    float metres = 0.01F;
    for (float power = 0.01F; power * scale_ <= kWidth / 4; power *= 10) {
      for (const float digit : {1.0F, 2.0F, 5.0F}) {
        if (digit * power * scale_ <= kWidth / 4) metres = digit * power;
      }
    }
    const float end = kInset + (metres * scale_);
    const float y = kHeight - kInset;
    add_line({{kInset, y - 4}, {kInset, y}, {end, y}, {end, y - 4}}, "scale");
    labels_ += formatted("<text class=\"scale\" x=\"{:.0f}\" y=\"{}\">{:.5g} m</text>\n", end + 5, y + 1, metres);
  }

  const Picture& picture_;
  const Subject& subject_;
  View view_;
  bool has_few_faces_;
  Box box_;  ///< Around the subject, in the view's axes.
  Vec middle_;
  float scale_ = 1;  ///< Units of the SVG in a metre.
  Outline taken_;    ///< Where a label had better not go.
  std::string shapes_;
  std::string labels_;
};

}  // namespace

std::string figures_of(const Picture& picture) {
  constexpr float kCloseUp = 4;
  const Subject close = subject_of(picture, kCloseUp);
  const Subject whole = subject_of(picture, std::numeric_limits<float>::infinity());
  const std::string_view close_up = close.is_whole ? "" : ", close up";
  const Vec across = across_side(picture);
  const View plan{formatted("plan{}: x to the right, y up", close_up), {1, 0, 0}, {0, 1, 0}};
  const View side{formatted("side{}: ({:.2f}, {:.2f}) to the right, z up", close_up, across.x + 0.0F, across.y + 0.0F),
                  across, kUp, true};
  // Turned by 37 degrees from the side view, and raised by 28.
  const Vec right = (across * 0.8F) + (cross(kUp, across) * 0.6F);
  const View corner{close.is_whole ? "from above a corner" : "the whole way, from above a corner", right,
                    (kUp * 0.88F) + (cross(kUp, right) * 0.475F)};
  return Drawing(picture, close, plan).figure() + Drawing(picture, close, side).figure() +
         Drawing(picture, whole, corner).figure();
}

}  // namespace samestep::reports
