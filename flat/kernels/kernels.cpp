#include "flat/kernels/kernels.hpp"

#include "core/cells/cell_finder.hpp"
#include "core/transition/transition.hpp"
#include "flat/kernels/boxes.hpp"
#include "flat/kernels/extents.hpp"
#include "flat/room.hpp"

namespace samestep::flat {
namespace {

/// How far a point must be from every edge of a land cell's triangles for its side to be beyond doubt. The edge test
/// sums four products of at most 24 m by 500 m, so its rounding is worth less than a millimetre.
constexpr float kClearOfEdge = 0.01F;
constexpr float kNearLandblock = 500;

class TunedKernels final : public Kernels {
 public:
  void place_spheres(Path& path) override {
    const Arms& arms = arms_at(path, path.check_pos);
    const Lanes origin = origin_of(path.check_pos);
    store(path.global_sphere[kFoot], origin + arms.foot, path.local_sphere[kFoot].radius);
    if (path.has_head()) store(path.global_sphere[kHead], origin + arms.head, path.local_sphere[kHead].radius);
    path.global_low_point = vec_of(origin + arms.low_point);
  }

  void place_curr_centers(Path& path) override {
    const Arms& arms = arms_at(path, path.cur_pos);
    const Lanes origin = origin_of(path.cur_pos);
    path.global_curr_center[kFoot] = vec_of(origin + arms.foot);
    if (path.has_head()) path.global_curr_center[kHead] = vec_of(origin + arms.head);
  }

  void enter_room(Transition& t, const Room& room) override {
    const LocalSpace& space = static_cast<const FlatRoom&>(room).space();
    convert_spheres(t.path, room.position, space, 1);
    convert_the_rest(t, room.position, space, 1);
  }

  /// The cylinder's test reads only the orientation.
  void enter_cylinder(Transition& t, const Position& owner) override {
    if (t.whole_move) {
      t.path.local_space_pos.orientation = owner.orientation;
    } else {
      Kernels::enter_cylinder(t, owner);
    }
  }

  /// Most parts are not reached, and for those only the spheres are converted.
  bool enter_part(Transition& t, const Part& part) override {
    const Path& path = t.path;
    const LocalSpace space(part.position.frame());
    const float shrink = 1 / part.scale;
    convert_spheres(t.path, part.position, space, shrink);
    const bool reaches = reaches_bound(part.shape->bound, path.local_space_sphere[kFoot]) ||
                         (path.has_head() && reaches_bound(part.shape->bound, path.local_space_sphere[kHead]));
    if (reaches || !t.whole_move) convert_the_rest(t, part.position, space, shrink);
    return reaches;
  }

  Box extent_of(const Object& object) override { return extent_of_static(object); }

  /// In a landing, a sphere can stop a mover that is nowhere near it.
  Box surroundings(const Transition& t) override {
    if (!t.whole_move || t.path.collide) return kEverywhere;
    return box_around_mover(t.path, arms_at(t.path, t.path.check_pos));
  }

  /// Rounding decides only near an edge, so elsewhere plain geometry gives the answer.
  std::optional<std::size_t> find_terrain_poly(const LandCell& cell, Vec point) override {
    constexpr float kHalf = kCellSide / 2;
    const Patch& patch = cell.patch();
    const float east = (point.x - patch.west()) - kHalf;
    const float north = (point.y - patch.south()) - kHalf;
    const float from_middle = std::abs(east) > std::abs(north) ? std::abs(east) : std::abs(north);
    const float across = patch.is_cut_sw_to_ne() ? north - east : north + east;
    if (std::abs(across) < kNearLandblock / 4) {
      if (from_middle > kHalf + kClearOfEdge && from_middle < kNearLandblock / 2) return std::nullopt;
      if (from_middle < kHalf - kClearOfEdge && std::abs(across) > kClearOfEdge) return across > 0 ? 1 : 0;
    }
    return patch.find_terrain_poly(point);
  }

  /// Mostly the spheres lie well inside the land cell that the search starts in, and that is all there is to add.
  void add_outside_cells(CellFinder& cells, CellId start, std::span<const Sphere> spheres, CellList& list) override {
    const Cell* cell = is_indoor(start) ? nullptr : cells.cell(start);
    if (cell == nullptr || spheres.empty() || !are_well_inside(as_land(*cell).patch(), spheres)) {
      Kernels::add_outside_cells(cells, start, spheres, list);
      return;
    }
    list.add(start, cell);
  }

  Box box_in_block(const Position& anchor, const Part& part, Rules rules) override {
    return box_around(corners_in_block(anchor.cell, part), rules);
  }

 private:
  const Arms& arms_at(const Path& path, const Position& position) {
    memory_.use(path);
    return memory_.arms(position.orientation);
  }

  static bool are_well_inside(const Patch& patch, std::span<const Sphere> spheres) {
    constexpr float kHalf = kCellSide / 2;
    for (const Sphere& sphere : spheres) {
      const float room = (kHalf - kClearOfEdge) - std::abs(sphere.radius);
      if (!(std::abs((sphere.center.x - patch.west()) - kHalf) < room)) return false;
      if (!(std::abs((sphere.center.y - patch.south()) - kHalf) < room)) return false;
    }
    return true;
  }

  /// The first half of `cache_local_space_sphere`: the spheres at the candidate.
  void convert_spheres(Path& path, const Position& owner, const LocalSpace& space, float shrink) {
    const Arms& arms = arms_at(path, path.check_pos);
    const Lanes origin = origin_of(path.check_pos);
    const Lanes offset = offset_lanes(owner.cell, path.check_pos.cell);
    const auto convert = [&](std::size_t i, Lanes arm) {
      store(path.local_space_sphere[i], space.point(offset + (origin + arm)) * shrink,
            path.local_sphere[i].radius * shrink);
    };
    convert(kFoot, arms.foot);
    if (path.has_head()) convert(kHead, arms.head);
  }

  /// The second half. Of where the mover last stood, only the foot is ever read, and only by a move or a landing.
  void convert_the_rest(Transition& t, const Position& owner, const LocalSpace& space, float shrink) {
    Path& path = t.path;
    path.local_space_pos = owner;
    path.local_space_z = vec_of(space.direction(lanes_of(kUp)));
    if (t.whole_move && (path.step_down || path.insert_type != InsertType::transition)) return;

    const Arms& arms = memory_.arms(path.cur_pos.orientation);
    const Lanes origin = origin_of(path.cur_pos);
    const Lanes offset = offset_lanes(owner.cell, path.cur_pos.cell);
    const auto convert = [&](Lanes arm) { return vec_of(space.point(offset + (origin + arm)) * shrink); };
    path.local_space_curr_center[kFoot] = convert(arms.foot);
    if (path.has_head() && !t.whole_move) path.local_space_curr_center[kHead] = convert(arms.head);
  }

  ArmMemory memory_;
};

}  // namespace

std::unique_ptr<Kernels> tuned_kernels() { return std::make_unique<TunedKernels>(); }

}  // namespace samestep::flat
