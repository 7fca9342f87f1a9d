/// How far two trajectories of the same inputs part. This is a measurement: no comparison of bits rests on it.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "core/land/grid.hpp"

namespace samestep {

struct Pose;

/// What counts as little drift between different models, or against a recording of live play, in metres.
inline constexpr double kDefaultDriftLimit = 0.09;

/// In metres, also across landblocks. Two NaNs are no distance apart, and a NaN is infinitely far from a number.
[[nodiscard]] double metres_between(const CellPoint& a, const CellPoint& b);

struct PathPoint {
  double time = 0;
  CellPoint place;
};

/// Each pose at the time up to which it was simulated.
[[nodiscard]] std::vector<PathPoint> path_of(std::span<const Pose> poses);

/// For each point of `path`, its distance from where `other` is at the same time; none beyond the ends of `other`.
/// Between its points, whose times must not decrease, `other` is taken to move in a straight line.
[[nodiscard]] std::vector<std::optional<double>> drift_along(std::span<const PathPoint> path,
                                                             std::span<const PathPoint> other);

inline constexpr std::size_t kMaxPathPoints = 1'000'000;

/// Reads JSON Lines or CSV with the columns `time` (or `pose_time`), `cell`, `x`, `y` and `z`, and ignores any others.
/// Times are made to count from the first.
[[nodiscard]] std::vector<PathPoint> read_path(const std::filesystem::path& file);

}  // namespace samestep
