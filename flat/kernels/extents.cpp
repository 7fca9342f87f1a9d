#include "flat/kernels/extents.hpp"

namespace samestep::flat {
namespace {

/// Within this, an ulp is a millimetre at most.
constexpr float kFarthest = 10'000;
constexpr float kMargin = 0.05F;

class Extent {
 public:
  /// Takes in the box that reaches `half` from `center` on each axis.
  void add(Vec center, Vec half) {
    const Vec reach{std::abs(half.x) + kMargin, std::abs(half.y) + kMargin, std::abs(half.z) + kMargin};
    if (!(length(center) + length(reach) < kFarthest)) give_up();
    box_ = grow_box(grow_box(box_, center - reach), center + reach);
  }

  void give_up() { box_ = kEverywhere; }
  [[nodiscard]] const Box& box() const { return box_; }

 private:
  Box box_{kEverywhere.max, kEverywhere.min};  ///< Empty.
};

/// The part's test allows `kEpsilon` on a squared distance, which is up to 0.015 in its own units, and converts by a
/// matrix that is within 0.5 % of a rotation. Two per cent of its size, and of one unit, covers both.
void add_part(Extent& extent, const Part& part) {
  constexpr float kSlack = 0.02F;
  constexpr float kLargestScale = 1000;
  const Sphere& bound = part.shape->bound;
  const Quat& orientation = part.position.orientation;
  const bool is_sound = std::abs(quat_dot(orientation, orientation) - 1) < 0.001F && part.scale > 1 / kLargestScale &&
                        part.scale < kLargestScale && length(part.position.origin) < kFarthest;
  if (!is_sound) extent.give_up();
  const float radius = std::abs(bound.radius);
  const float reach = (radius + (kSlack * (1 + radius + length(bound.center)))) * part.scale;
  extent.add(local_to_global(part.position.frame(), bound.center * part.scale), {reach, reach, reach});
}

}  // namespace

Box extent_of_object(const Object& object) {
  Extent extent;
  // All three kinds of geometry: the state that chooses among them may change.
  for (const Part& part : object.parts) {
    if (part.shape->tree) add_part(extent, part);
  }
  const Frame frame = object.position.frame();
  for (const Cylinder& cylinder : object.model->setup.cylinders) {
    const Vec half = Vec{cylinder.radius, cylinder.radius, cylinder.height * 0.5F} * object.scale;
    extent.add(local_to_global(frame, cylinder.base * object.scale) + Vec{0, 0, half.z}, half);
  }
  for (const Sphere& sphere : object.model->setup.spheres) {
    extent.add(local_to_global(frame, sphere.center * object.scale), Vec{1, 1, 1} * (sphere.radius * object.scale));
  }
  return extent.box();
}

}  // namespace samestep::flat
