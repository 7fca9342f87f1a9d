/// Movers that carry on from case to case, so that moves start from states that earlier motion reached: in contact,
/// sliding, wedged or falling. Random states almost never are.
#pragma once

#include "harness/ops/moves.hpp"
#include "world/rng.hpp"

namespace samestep::generate {

struct Context;

/// The dynamic objects of a case are numbered from here.
inline constexpr ObjectId kFirstObjectId{0x80000001};

enum class Role : std::uint8_t { player, remote, projectile, camera };

[[nodiscard]] Role draw_role(Rng& rng);
[[nodiscard]] ObjectId draw_mover_id(Rng& rng, Role role);

/// Overwrites `spheres` with those of such a mover.
void draw_spheres(Rng& rng, Role role, std::vector<Sphere>& spheres);

[[nodiscard]] inline float foot_radius(std::span<const Sphere> spheres, float scale) {
  return spheres.empty() ? kDummySphere.radius : spheres[0].radius * scale;
}

/// A mover without contact, whose foot has this radius.
[[nodiscard]] Mover draw_mover(Rng& rng, Role role, float radius);

/// Changes one thing about a move: its path, its mover, its history or one of its objects.
void vary_move(Context& context, TransitionIn& move);

/// A few movers that take turns, so that one case is unlike the one before it.
class Crowd {
 public:
  /// Forgets the movers, and keeps their memory.
  void disperse();

  /// The next move of one of them. It lasts until the next call.
  [[nodiscard]] const TransitionIn& next_move(Context& context);

  /// Lets the mover of the last move go on from its result.
  void follow(const MoveOut& out);

  /// Runs the last move without its objects, and follows it.
  void follow_alone(Engine& engine);

 private:
  struct Walker {
    Role role{};
    TransitionIn move;
    Vec course;       ///< A unit vector.
    float climb = 0;  ///< The rise of its next move while it is in the air.
    int moves_left = 0;
    bool is_on_heap = false;  ///< Then its moves are long, so that what one step leaves behind meets the next.
  };

  static void perch(Context& context, Walker& walker);
  static void enter(Context& context, Walker& walker);
  [[nodiscard]] static Vec next_offset(Rng& rng, Walker& walker);
  [[nodiscard]] static Vec creep_from_axis(Context& context, Walker& walker);

  std::array<Walker, 4> walkers_;
  std::size_t turn_ = 0;
  MoveOut out_;
};

}  // namespace samestep::generate
