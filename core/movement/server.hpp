/// What passes between a client and its server: forced positions one way, heartbeats the other.
///
/// A correction moves the pose that the integrator works on. One that moved only the pose on the screen would be undone
/// by the next heartbeat.
#pragma once

#include <optional>

#include "core/math/position.hpp"
#include "core/rules.hpp"

namespace samestep {

/// Numbers the messages of one kind. It wraps round.
enum class Sequence : std::uint16_t {};

/// Any number is newer than none.
[[nodiscard]] constexpr bool is_newer(Sequence sequence, std::optional<Sequence> last) {
  if (!last) return true;
  const auto ahead = static_cast<std::uint16_t>(raw(sequence) - raw(*last));
  return ahead >= 1 && ahead <= 0x7FFF;
}

struct ServerPosition {
  Position position;
  Sequence sequence{};
};

/// Within this many metres of the server's position, nothing is corrected.
inline constexpr float kDeadband = 0.05F;

struct Correction {
  std::optional<Sequence> sequence;  ///< Of the last forced position that was accepted.
  std::optional<Position> target;    ///< Where the mover is being pulled to.
  float checked_distance = 0;        ///< From the target, at the last check of progress.
  float unchecked_time = 0;
  std::int32_t unchecked_slices = 0;
  std::optional<float> stretch;  ///< Of the leash, in metres, once it is armed.
};

/// Whose mover it is.
enum class Ownership : std::uint8_t { player, non_player, remote };

enum class Forced : std::uint8_t {
  stale,   ///< Its sequence number is not new.
  close,   ///< It is within the deadband.
  pulled,  ///< It has become the target.
  placed,  ///< The caller is to put the mover there outright.
};

Forced force_position(Correction& correction, const Position& position, Ownership ownership,
                      const ServerPosition& forced);

/// One slice of a mover's walk.
struct Stride {
  Position position;  ///< Where it begins.
  bool contact = false;
  Vec offset;  ///< In the mover's own axes.
  float seconds = 0;
  float top_speed = 0;  ///< Of running. Zero for a mover that has none.
};

struct CorrectedStride {
  Vec offset;
  std::optional<Position> place_at;  ///< The way to the target is blocked: the caller is to put the mover there.
};

/// Replaces the walk by the pull towards the target, and brakes it by the leash.
/// Quirk: without `Rule::leash_accumulates` the leash forgets its stretch, and so brakes for one slice only.
CorrectedStride correct_offset(Correction& correction, const Stride& stride, Rules rules);

/// What a heartbeat tells the server.
struct Report {
  Position position;
  Plane contact_plane;
};

struct Heartbeat {
  double last_time = 0;  ///< When the pose was last looked at.
  Report sent;
};

/// Whether `pose` is to be sent now: at most once a second, and only if it has changed since the last that was.
bool heartbeat(Heartbeat& gate, const Report& pose, double now);

}  // namespace samestep
