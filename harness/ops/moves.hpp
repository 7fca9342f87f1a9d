/// The inputs and outputs of whole moves and placements.
#pragma once

#include "harness/ops/state.hpp"

namespace samestep {

class Engine;

struct TransitionIn {
  Mover mover;
  std::vector<Sphere> spheres;
  float scale = 0;
  Position begin_pos;
  Position end_pos;
  Contact contact;  ///< What earlier moves left, verbatim.
  std::vector<ObjectSpec> objects;
};
SAMESTEP_SPARSE_FIELDS(TransitionIn, 6, mover, spheres, scale, begin_pos, end_pos, contact, objects);

struct PlacementIn {
  Mover mover;
  std::vector<Sphere> spheres;
  float scale = 0;
  Position position;
  bool slide = false;
  std::vector<ObjectSpec> objects;
};
SAMESTEP_SPARSE_FIELDS(PlacementIn, 5, mover, spheres, scale, position, slide, objects);

/// Everything as it stands at the end, also when `result` is false.
struct MoveOut {
  bool result = false;
  std::optional<Position> cur_pos;  ///< None after a placement that failed.
  std::optional<CellId> cur_cell;
  std::vector<ListedCell> cell_array;
  MoverState mover_state;
  bool stop_velocity = false;
  Contact contact;
};
SAMESTEP_FIELDS(MoveOut, result, cur_pos, cur_cell, cell_array, mover_state, stop_velocity, contact);

/// The four kinds of mover that a client resolves. A remote is any creature or thing but the player.
enum class MoverClass : std::uint8_t { player, remote, projectile, camera };
[[nodiscard]] MoverClass class_of(const Mover& mover);
[[nodiscard]] std::string_view name_of(MoverClass mover);

/// The most dynamic objects that one case may have.
inline constexpr std::size_t kMaxObjects = 4096;

/// Makes `objects` the only dynamic objects of the scene.
void set_objects(Scene& scene, const std::vector<ObjectSpec>& objects);

/// The two ops, for generators that steer by their answers.
void run_transition(Engine& engine, const TransitionIn& in, MoveOut& out);
void run_placement(Engine& engine, const PlacementIn& in, MoveOut& out);

/// A transition in a scene that has the case's objects already.
void run_transition_among_objects(Engine& engine, const TransitionIn& in, MoveOut& out);

}  // namespace samestep
