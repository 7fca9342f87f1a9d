/// Where scenarios are played: one world, on the graph and on the flat side at once.
#pragma once

#include <doctest/doctest.h>

#include "harness/tests/town.hpp"
#include "harness/traveller.hpp"
#include "harness/world.hpp"

namespace samestep::scenario {

using testing::kFrontDoorway;
using testing::kMainRoom;
using testing::kStreet;

constexpr Vec kEast{1, 0, 0};
constexpr Vec kNorth{0, 1, 0};
constexpr float kRadius = 0.48F;  ///< Of a player.
constexpr float kStride = 0.1F;

/// One transition, and why it ended where it did.
struct Move {
  TransitionIn in;
  MoveOut out;
  TreeId blocker;  ///< The last tree that refused or deflected the mover itself, as opposed to a probe for ground.
  int steps_up = 0;

  [[nodiscard]] bool hit() const { return out.contact.collision_normal_valid; }
  [[nodiscard]] Vec normal() const { return out.contact.collision_normal; }
};

struct Walk {
  std::vector<Move> moves;
  std::vector<CellId> cells;  ///< Those that the mover was in, in order.

  /// Null if nothing was hit.
  [[nodiscard]] const Move* first_hit() const;
  [[nodiscard]] bool never_left_the_ground() const;
  [[nodiscard]] int steps_up() const;
};

/// Every question goes to both sides, and the test ends unless their answers have the same bits.
class Stage {
 public:
  explicit Stage(OpenWorld world, Rules rules = {});

  /// The built-in town, loaded once.
  [[nodiscard]] static Stage town(Rules rules = {});

  std::vector<ObjectSpec> objects;  ///< The dynamic objects of every later move.

  template <class Out, class In>
  Out ask(std::string_view op, const In& in) {
    Out graph;
    Out flat;
    ask_both(op, &in, &graph, &flat);
    return graph;
  }

  /// Puts the mover down just there, so that it gets its contact from the geometry. The test ends if there is none.
  [[nodiscard]] Traveller stand(Traveller mover, CellId cell, Vec origin);

  Move move(Traveller& mover, Vec offset);
  Walk walk(Traveller& mover, Vec each, int moves);

  /// Stops at the first hit.
  Walk walk_until_hit(Traveller& mover, Vec each, int most_moves);

  /// Checks that fixtures/NAME.json holds just this case and its answer. With `SAMESTEP_WRITE_FIXTURES` set, writes it.
  void keep(const std::string& name, std::string_view op, const void* in);
  void keep(const std::string& name, const Move& move) { keep("scenes/" + name, "transition", &move.in); }

 private:
  void ask_both(std::string_view op, const void* in, void* graph_out, void* flat_out);
  Walk walk(Traveller& mover, Vec each, int moves, bool stop_at_hit);

  OpenWorld world_;
  Rules rules_;
  std::unique_ptr<Engine> graph_;
  std::unique_ptr<Engine> flat_;
};

[[nodiscard]] Rules original_rules();

/// Whether two points are within `metres`. If not, it shows them.
[[nodiscard]] bool is_near(Vec found, Vec expected, float metres = 0.001F);

}  // namespace samestep::scenario
