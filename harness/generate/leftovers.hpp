/// Watching a move for state that outlives the search or the step which set it. A port that forgets to clear something,
/// or clears too much, differs only in such a move, and few moves are such.
#pragma once

#include <bitset>

#include "core/transition/transition.hpp"

namespace samestep::generate {

/// It is shown the calls of one move.
class Leftovers {
 public:
  void enter(const Call& call, const Transition& t);
  void leave(const Returned& result, const Transition& t);

  /// In how many different situations a leftover was there. The more they are, the likelier it is to decide something.
  /// Those of a polygon that the foot overhangs count twice.
  /// A step that meets two kinds of ground counts for one, since it is not far from giving one of them up.
  [[nodiscard]] int reach() const;

 private:
  static constexpr std::size_t kKindsOfCall = raw(Step::slide_sphere) + 1;
  static constexpr std::size_t kAges = 3;

  bool has_old_graze_ = false;   ///< An earlier step noted a graze, which has not been answered.
  bool has_old_ground_ = false;  ///< A search gave up a polygon, and nothing has taken its place.
  bool found_polygon_ = false;   ///< In the present search for ground.
  bool found_slope_ = false;     ///< In any search of the present step.
  bool met_two_grounds_ = false;
  bool overhangs_ = false;  ///< The foot was past an edge of that polygon, so that it would hold a later step back.
  std::size_t age_ = 0;     ///< The steps that have begun with a leftover.
  std::bitset<kKindsOfCall * kAges * 2> situations_;  ///< By call, by age, and by whether the mover stands.
};

}  // namespace samestep::generate
