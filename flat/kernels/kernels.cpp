#include "flat/kernels/kernels.hpp"

#include "core/cells/cell_search.hpp"
#include "core/transition/transition.hpp"
#include "flat/kernels/boxes.hpp"
#include "flat/kernels/extents.hpp"
#include "flat/kernels/land.hpp"
#include "flat/room.hpp"

namespace samestep::flat {
namespace {

/// The mover's spheres in a tree's space, each with its radius in the last lane. One without a head has its foot twice.
struct LocalSpheres {
  Lanes foot;
  Lanes head;
};

/// `reaches_bound`, for the foot in lane 0 and the head in lane 1.
bool either_reaches(const Sphere& bound, const LocalSpheres& spheres) {
  const auto squares = [&](Lanes sphere) {
    const Lanes gap = lanes_of(bound) - (sphere * Lanes{1.0F, 1.0F, 1.0F, -1.0F});
    return gap * gap;
  };
  const Lanes xy = xsimd::zip_lo(squares(spheres.foot), squares(spheres.head));
  const Lanes zr = xsimd::zip_hi(squares(spheres.foot), squares(spheres.head));
  return (bits_where(((xy + pick<2, 3, 2, 3>(xy)) + zr) - pick<2, 3, 2, 3>(zr) < Lanes(kEpsilon)) & 3U) != 0;
}

class TunedKernels final : public Kernels {
 public:
  void place_spheres(Transition& t) override {
    Path& path = t.path;
    const Arms& arms = arms_at(t, path.check_pos);
    const Lanes origin = origin_of(path.check_pos);
    store(path.global_sphere[kFoot], with_last(origin + arms.foot, memory_.foot()));
    if (path.has_head()) store(path.global_sphere[kHead], with_last(origin + arms.head, memory_.head()));
    path.global_low_point = vec_of(origin + arms.low_point);
  }

  void place_curr_centers(Transition& t) override {
    Path& path = t.path;
    const Arms& arms = arms_at(t, path.cur_pos);
    const Lanes origin = origin_of(path.cur_pos);
    path.global_curr_center[kFoot] = vec_of(origin + arms.foot);
    if (path.has_head()) path.global_curr_center[kHead] = vec_of(origin + arms.head);
  }

  void enter_room(Transition& t, const Room& room) override {
    const LocalSpace& space = static_cast<const FlatRoom&>(room).space();
    convert_the_rest(t, convert_spheres(t, room.position, space, 1), room.position, space, 1);
  }

  /// For a part that is not reached, only the spheres are converted.
  bool enter_part(Transition& t, const Part& part) override {
    const LocalSpace space(part.position);
    const float shrink = 1 / part.scale;
    const LocalSpheres spheres = convert_spheres(t, part.position, space, shrink);
    const bool reaches = either_reaches(part.shape->bound, spheres);
    if (reaches || !t.whole_move) convert_the_rest(t, spheres, part.position, space, shrink);
    return reaches;
  }

  /// The cylinder's test reads only the orientation.
  void enter_cylinder(Transition& t, const Position& owner) override {
    if (t.whole_move) {
      t.path.local_space_pos.orientation = owner.orientation;
    } else {
      Kernels::enter_cylinder(t, owner);
    }
  }

  Vec place_point(const Position& anchor, const Position& owner, const Vec& point) override {
    return vec_of(point_in_block(anchor.cell, owner, lanes_of(point)));
  }

  Box extent_of(const Object& object) override { return extent_of_object(object); }

  /// In a landing, a sphere can stop a mover that is nowhere near it.
  std::size_t next_in_reach(const Transition& t, const Occupants& objects, std::size_t turn) override {
    if (!t.whole_move || t.path.collide) return turn;
    const Surroundings mover(t.path, memory_.arms(t.path.check_pos.orientation));
    const LandblockId landblock = landblock_of(t.path.check_pos.cell);
    for (; turn < objects.size(); ++turn) {
      const Object& object = objects[turn];
      if (landblock_of(object.position.cell) != landblock || !mover.is_apart_from(object)) break;
    }
    return turn;
  }

  bool keeps_to_itself(const Cell& cell, std::span<const Sphere> spheres, Rules rules) override {
    if (is_indoor(cell.id)) return static_cast<const FlatRoom&>(cell).keeps(spheres, rules);
    const LandCell& land = as_land(cell);
    return land.building == nullptr &&
           is_well_within(land.patch(), lanes_of(spheres.front()), lanes_of(spheres.back()));
  }

  const Plane* find_ground(const Patch& patch, const Vec& point) override {
    const Cover cover = cover_of(patch, point);
    if (cover == Cover::in_doubt) return Kernels::find_ground(patch, point);
    return cover == Cover::neither ? nullptr : &patch.plane(raw(cover));
  }

  void add_outside_cells(CellFinder& cells, CellId start, std::span<const Sphere> spheres, CellList& list) override {
    if (!is_in_range(start) || !is_on_map(landblock_of(start))) return;
    for (const Sphere& sphere : spheres) {
      const std::optional<SphereOnGrid> placed = place_on_grid(landblock_of(start), sphere);
      if (!placed) {
        Kernels::add_outside_cells(cells, start, spheres, list);  // It adds nothing twice.
        return;
      }
      add_cells_under(cells, placed->at, placed->within, list);
    }
  }

  Box box_in_block(const Position& anchor, const Part& part, Rules rules) override {
    return box_around(corners_in_block(anchor.cell, part), rules);
  }

 private:
  const Arms& arms_at(const Transition& t, const Position& position) {
    if (!t.whole_move) memory_.use(t.path);
    return memory_.arms(position.orientation);
  }

  /// The first half of `cache_local_space_sphere`: the spheres at the candidate.
  LocalSpheres convert_spheres(const Transition& t, const Position& owner, const LocalSpace& space, float shrink) {
    const Arms& arms = arms_at(t, t.path.check_pos);
    const Lanes origin = origin_of(t.path.check_pos);
    const Lanes offset = offset_lanes(owner.cell, t.path.check_pos.cell);
    const auto convert = [&](Lanes arm, Lanes own) {
      return with_last(space.point(offset + (origin + arm)), own) * shrink;
    };
    return {convert(arms.foot, memory_.foot()), convert(arms.head, memory_.head())};
  }

  /// The second half. Of where the mover last stood, only the foot is ever read, and only by a move or a landing.
  void convert_the_rest(Transition& t, const LocalSpheres& spheres, const Position& owner, const LocalSpace& space,
                        float shrink) {
    Path& path = t.path;
    store(path.local_space_sphere[kFoot], spheres.foot);
    if (path.has_head()) store(path.local_space_sphere[kHead], spheres.head);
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
