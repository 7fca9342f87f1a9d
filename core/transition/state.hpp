/// The three records that a move works on: who moves, how far it has got, and what it has met. All are plain values.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/math/position.hpp"
#include "core/math/solids.hpp"
#include "core/rules.hpp"

namespace samestep {

/// The least z of a normal that a falling body lands on: a slope of 85 degrees.
inline constexpr float kLandingZ = 0.0871557F;

/// Stands in for the spheres of a mover that has none.
inline constexpr Sphere kDummySphere{{0, 0, 0.1F}, 0.1F};

/// What a test says about the candidate position.
enum class Outcome : std::uint8_t {
  invalid,   ///< It is in a cell that does not exist.
  ok,        ///< It is free.
  collided,  ///< It is blocked.
  adjusted,  ///< It was moved, or wants another kind of test: try again.
  slid,      ///< It was moved along an obstacle: try again.
};

/// Whether cells resolve a move, only test for overlap, or push the mover out of their solids.
enum class InsertType : std::uint8_t { transition, placement, initial_placement };

enum class MoverFlag : std::uint32_t {
  contact = 0x1,             ///< It rested on some plane at the start of this step.
  on_walkable = 0x2,         ///< That plane is flat enough to stand on.
  is_viewer = 0x4,           ///< A camera.
  path_clipped = 0x8,        ///< It stops at the first hit instead of sliding.
  free_rotate = 0x10,        ///< It takes the end orientation at once.
  perfect_clip = 0x40,       ///< On a clipped hit it advances to the point of impact.
  is_impenetrable = 0x80,    ///< A player that blocks, and is blocked by, every other player.
  is_player = 0x100,         ///< It passes through other players, with exceptions.
  edge_slide = 0x200,        ///< It slides along a drop instead of walking off it.
  ignore_creatures = 0x400,  ///< Creatures are reported but do not block.
  is_pk = 0x800,             ///< It blocks other such players, as does the next.
  is_pk_lite = 0x1000,
};

/// The bits of an object's state word that matter to physics.
enum class ObjectFlag : std::uint32_t {
  is_static = 0x1,
  ethereal = 0x4,
  report_collisions = 0x8,
  ignore_collisions = 0x10,
  missile = 0x40,
  align_path = 0x100,
  path_clipped = 0x200,
  gravity = 0x400,
  lighting_on = 0x800,
  hidden = 0x4000,
  has_physics_bsp = 0x10000,
  inelastic = 0x20000,
  report_collisions_as_environment = 0x200000,
  edge_slide = 0x400000,
  sledding = 0x800000,
  frozen = 0x1000000,
};

using MoverState = Flags<MoverFlag>;
using ObjectState = Flags<ObjectFlag>;

inline constexpr ObjectState kDefaultObjectState =
    flags(ObjectFlag::edge_slide, ObjectFlag::lighting_on, ObjectFlag::gravity, ObjectFlag::report_collisions);

struct Mover {
  ObjectId id{};
  ObjectState object_state;
  MoverState state;
  float step_up_height = 0;    ///< The highest step that it climbs, already scaled.
  float step_down_height = 0;  ///< The deepest step that it follows without leaving the ground.
  ObjectId target_id{};        ///< What a missile is aimed at.

  [[nodiscard]] constexpr bool has(MoverFlag flag) const { return state.has(flag); }
  [[nodiscard]] constexpr bool has(ObjectFlag flag) const { return object_state.has(flag); }
  [[nodiscard]] constexpr bool follows_ground() const { return !has(ObjectFlag::missile); }
};

/// The physics tree of a shape or of a room: one of the two ids is set.
struct TreeId {
  ModelId shape{};
  CellId cell{};
};

/// A polygon of such a tree.
struct PolygonRef {
  PolygonId polygon{};
  ModelId shape{};
  CellId cell{};
};

/// A mover has a foot sphere and perhaps a head sphere.
inline constexpr std::size_t kFoot = 0;
inline constexpr std::size_t kHead = 1;
template <class T>
using PerSphere = std::array<T, 2>;

/// The progress of a move. `cur_` is the last accepted position and `check_` the candidate under test. "Global" means
/// in the coordinates of their landblocks; "local space" is that of the room or part being tested, over its scale.
struct Path {
  std::int32_t num_sphere = 0;
  PerSphere<Sphere> local_sphere;  ///< In the mover's own frame, already scaled.
  Vec local_low_point;             ///< The bottom of the foot.

  PerSphere<Sphere> global_sphere;  ///< At the candidate. Shifted along with it, so not a function of `check_pos`.
  Vec global_low_point;
  PerSphere<Vec> global_curr_center;

  PerSphere<Sphere> local_space_sphere;
  PerSphere<Vec> local_space_curr_center;
  Position local_space_pos;
  Vec local_space_z;  ///< The world's up direction.

  std::optional<CellId> begin_cell;
  std::optional<Position> begin_pos;  ///< None for a placement.
  std::optional<Position> end_pos;
  std::optional<CellId> cur_cell;
  Position cur_pos;
  std::optional<CellId> check_cell;
  Position check_pos;
  std::optional<CellId> backup_cell;  ///< One slot, not a stack: nested searches overwrite it.
  Position backup_check_pos;
  Vec global_offset;  ///< The displacement of the current step.
  InsertType insert_type = InsertType::transition;
  InsertType backup = InsertType::transition;  ///< One slot too.

  bool step_up = false;          ///< A step up is in progress.
  Vec step_up_normal;            ///< Of the surface that caused it, or that caused a landing.
  bool step_down = false;        ///< A search for ground is in progress, as it is during a step up.
  float step_down_amt = 0;       ///< The height of that search.
  float walk_interp = 0;         ///< The fraction of that height, or of a landing move, not yet given back.
  float walkable_allowance = 0;  ///< Ground has a normal with z above this.
  bool collide = false;          ///< An airborne mover hit something: the next attempt tries to land on it.
  bool check_walkable = false;   ///< A probe for ground below is in progress.

  std::optional<PolygonRef> walkable;  ///< The ground polygon found last.
  Sphere walkable_check_pos;           ///< The foot on it, in the space that the next three describe.
  Vec walkable_up;
  std::optional<Position> walkable_pos;
  float walkable_scale = 0;

  bool neg_poly_hit = false;  ///< A sphere grazed a polygon. That is answered after all cells are tested.
  bool neg_step_up = false;   ///< The answer is a step up, not a slide.
  Vec neg_collision_normal;

  bool obstruction_ethereal = false;     ///< The object under test is only to be detected.
  bool hits_interior_cell = false;       ///< The last cell list included a room.
  bool building_check = false;           ///< The tree under test is a building's shell.
  bool placement_allows_sliding = true;  ///< A placement may search nearby for room.

  [[nodiscard]] bool has_head() const { return num_sphere > 1; }
  [[nodiscard]] std::size_t sphere_count() const { return static_cast<std::size_t>(num_sphere); }
  [[nodiscard]] std::span<const Sphere> global_spheres() const { return {global_sphere.data(), sphere_count()}; }

  /// From the landblock of `cur_pos` to that of the candidate.
  [[nodiscard]] Vec step_block() const { return block_offset(cur_pos.cell, check_pos.cell); }

  /// The step that a sphere is trying.
  [[nodiscard]] Vec step_of(std::size_t sphere) const {
    return (global_sphere[sphere].center - global_curr_center[sphere]) + step_block();
  }

  /// Takes the first two of `spheres`, or a small dummy if there are none.
  void init_sphere(std::span<const Sphere> spheres, float scale);

  /// Without `begin` the move is a placement at `end`.
  void init_path(std::optional<CellId> cell, const std::optional<Position>& begin, const Position& end);

  /// Places the spheres afresh at the candidate, and their centres at the last accepted position.
  void place_spheres();
  void place_curr_centers();

  /// Moves the candidate and shifts its spheres, which rounds differently from placing them afresh.
  void add_offset_to_check_pos(Vec offset) {
    check_pos.origin += offset;
    shift_spheres(offset);
  }

  void shift_spheres(Vec offset) {
    global_sphere[kFoot].center += offset;
    if (has_head()) global_sphere[kHead].center += offset;
    global_low_point += offset;
  }

  void save_check_pos() {
    backup_check_pos = check_pos;
    backup_cell = check_cell;
  }

  /// Moves the candidate into another cell.
  /// Quirk: the coordinates are converted for a land cell, but not for a room of another landblock.
  void adjust_check_pos(CellId cell);

  /// Fills the `local_space_` fields for a room or part at `position`.
  void cache_local_space_sphere(const Position& position, float scale);

  /// Announces an attempt to land on a surface with this normal.
  void set_collide(Vec normal);

  /// Notes a graze of a polygon with this normal.
  void set_neg_poly_hit(bool answer_with_step_up, Vec normal, Rules rules);
};

/// What a move has met. Clearing a `_valid` flag never clears the value beside it: stale values are read in places.
struct Contact {
  bool contact_plane_valid = false;  ///< The mover rests on `contact_plane`.
  Plane contact_plane;               ///< In the coordinates of its cell's landblock.
  CellId contact_plane_cell_id{};
  bool contact_plane_is_water = false;

  bool last_known_contact_plane_valid = false;  ///< The previous step's contact.
  Plane last_known_contact_plane;
  CellId last_known_contact_plane_cell_id{};
  bool last_known_contact_plane_is_water = false;

  bool sliding_normal_valid = false;  ///< The next step is to be bent along a wall.
  Vec sliding_normal;
  bool collision_normal_valid = false;  ///< Something was hit during this move. It stays set between steps.
  Vec collision_normal;

  std::vector<ObjectId> collide_object;          ///< In order of first touch.
  std::int32_t num_collide_object = 0;           ///< How many were ever appended.
  std::optional<ObjectId> last_collided_object;  ///< The latest that blocked.
  bool collided_with_environment = false;        ///< Terrain, a room or a static was hit without prior contact.
  std::int32_t frames_stationary_fall = 0;       ///< 0 to 3: steps in a row in which a falling mover got nowhere.

  /// The caller sets `contact_plane_cell_id`.
  void set_contact_plane(const Plane& plane, bool is_water);
  void drop_contact() { contact_plane_valid = contact_plane_is_water = false; }

  /// Quirk: without the `unit_normals` rule neither of these normalizes.
  void set_collision_normal(Vec normal, Rules rules);
  void set_sliding_normal(Vec normal, Rules rules);

  void add_object(ObjectId object, Outcome outcome);

  /// These seed a move with what an earlier one left.
  void init_last_known_contact_plane(CellId cell, const Plane& plane, bool is_water);
  void init_contact_plane(CellId cell, const Plane& plane, bool is_water);
  void init_sliding_normal(Vec normal);
};

}  // namespace samestep
