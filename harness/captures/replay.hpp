/// Running the moves of an OpenAC resolve capture again. The client has other rules and the world may be incomplete,
/// so the two results are held apart by a distance, and never by their bits.
#pragma once

#include <memory>

#include "harness/candidates/implementation.hpp"
#include "world/dumps/capture.hpp"

namespace samestep {

class JsonWriter;

/// How far apart a position, a normal or a plane's `d` may be and still agree: what OpenAC's own replays accept.
inline constexpr float kCaptureTolerance = 0.001F;

/// One way in which the captured result parts from ours. Both are given in the client's world space.
struct CaptureGap {
  std::string field;
  std::string captured;
  std::string ours;
  std::optional<float> metres;  ///< For a position, or a plane's height under the mover.
};

struct ReplayedMove {
  std::size_t line = 0;
  std::uint64_t tick = 0;
  std::optional<Value> input;  ///< Of the op `transition`. None if the move could not be run; `lacks` then says why.
  float metres = 0;            ///< Between the two ends.
  std::vector<CaptureGap> gaps;
  std::vector<std::string> lacks;  ///< What this move needs that the capture or the world does not hold.
};

class CaptureReplayer {
 public:
  CaptureReplayer(const Implementation& implementation, const OpenWorld& world);

  /// Each move starts from its own record, so one that parts does not drag the next along.
  [[nodiscard]] ReplayedMove replay(const world::CapturedMove& move);

  /// The inner calls of a move that was run; empty if the implementation cannot trace.
  [[nodiscard]] Trace trace(const ReplayedMove& move);

 private:
  OpenWorld world_;
  Rules rules_;
  std::unique_ptr<Runner> runner_;
};

struct CaptureTotals {
  std::uint64_t agreed = 0;
  std::uint64_t parted = 0;
  std::uint64_t not_run = 0;
  float most_metres = 0;

  void add(const ReplayedMove& move);
};

void write_replayed_move(JsonWriter& out, const ReplayedMove& move);

}  // namespace samestep
