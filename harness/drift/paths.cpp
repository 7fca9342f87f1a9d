#include "harness/drift/paths.hpp"

#include <algorithm>

#include "core/movement/walker.hpp"

namespace samestep {
namespace {

/// Sums of different frames that are meant to be the same time lie this close.
constexpr double kSameTime = 1e-6;

using Offset = std::array<double, 3>;

double gap_along(float a, float b, int landblocks) {
  if (std::isfinite(a) && std::isfinite(b)) return (widen(b) - widen(a)) + (landblocks * widen(kLandblockSide));
  return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : std::numeric_limits<double>::infinity();
}

Offset offset_from(const CellPoint& a, const CellPoint& b) {
  const LandblockId from = landblock_of(a.cell);
  const LandblockId to = landblock_of(b.cell);
  return {gap_along(a.point.x, b.point.x, column_of(to) - column_of(from)),
          gap_along(a.point.y, b.point.y, row_of(to) - row_of(from)), gap_along(a.point.z, b.point.z, 0)};
}

double length_of(const Offset& gap) { return std::sqrt((gap[0] * gap[0]) + (gap[1] * gap[1]) + (gap[2] * gap[2])); }

std::optional<double> drift_at(const PathPoint& point, std::span<const PathPoint> other) {
  const auto first = std::ranges::lower_bound(other, point.time - kSameTime, {}, &PathPoint::time);
  const auto after = std::ranges::upper_bound(other, point.time + kSameTime, {}, &PathPoint::time);
  if (first < after) {
    // At the time of a teleport a path is in two places: where it was, and where it arrives.
    return std::min(metres_between(point.place, first->place), metres_between(point.place, (after - 1)->place));
  }
  if (first == other.begin() || after == other.end()) return std::nullopt;
  const PathPoint& before = *(first - 1);
  const double t = (point.time - before.time) / (after->time - before.time);
  const Offset from = offset_from(point.place, before.place);
  const Offset to = offset_from(point.place, after->place);
  Offset gap{};
  for (std::size_t axis = 0; axis < gap.size(); ++axis) gap[axis] = (from[axis] * (1 - t)) + (to[axis] * t);
  return length_of(gap);
}

}  // namespace

double metres_between(const CellPoint& a, const CellPoint& b) { return length_of(offset_from(a, b)); }

std::vector<PathPoint> path_of(std::span<const Pose> poses) {
  std::vector<PathPoint> path;
  path.reserve(poses.size());
  for (const Pose& pose : poses) path.push_back({pose.pose_time, {pose.cell, pose.origin}});
  return path;
}

std::vector<std::optional<double>> drift_along(std::span<const PathPoint> path, std::span<const PathPoint> other) {
  std::vector<std::optional<double>> drift;
  drift.reserve(path.size());
  for (const PathPoint& point : path) drift.push_back(drift_at(point, other));
  return drift;
}

}  // namespace samestep
