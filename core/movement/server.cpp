#include "core/movement/server.hpp"

namespace samestep {
namespace {

/// Distances from the server's position, in metres.
struct Limits {
  float snap;
  float leash_start;
  float leash_end;
};

constexpr Limits kIndoors{25, 5, 20};
constexpr Limits kOutdoors{100, 10, 50};
constexpr float kNonPlayerIndoorSnap = 20;

const Limits& limits_in(CellId cell) { return is_indoor(cell) ? kIndoors : kOutdoors; }

float snap_distance(CellId cell, Ownership ownership) {
  return is_indoor(cell) && ownership == Ownership::non_player ? kNonPlayerIndoorSnap : limits_in(cell).snap;
}

/// Counts a slice of pulling, and at every fifth says whether too little was gained.
bool is_blocked(Correction& correction, float distance, float seconds, float speed) {
  constexpr std::int32_t kSlicesPerCheck = 5;
  constexpr float kLeastProgress = 0.3F;
  correction.unchecked_time += seconds;
  if (correction.unchecked_slices < kSlicesPerCheck - 1) {
    ++correction.unchecked_slices;
    return false;
  }
  const float progress = (correction.checked_distance - distance) / correction.unchecked_time;
  correction.checked_distance = distance;
  correction.unchecked_time = 0;
  correction.unchecked_slices = 0;
  return !(progress >= kLeastProgress * speed);
}

CorrectedStride pull(Correction& correction, const Stride& stride) {
  constexpr float kDefaultSpeed = 7.5F;
  if (!correction.target || !stride.contact) return {stride.offset};
  const Position target = *correction.target;
  const Vec way = get_offset(stride.position, target);
  const float distance = length(way);
  if (distance < kDeadband) {
    correction.target.reset();
    return {stride.offset};
  }
  const float speed = stride.top_speed > 0 ? 2 * stride.top_speed : kDefaultSpeed;
  if (is_blocked(correction, distance, stride.seconds, speed)) {
    correction.target.reset();
    return {{}, target};
  }
  const Vec local = unrotate(way, stride.position.orientation);
  const float reach = speed * stride.seconds;
  return {distance > reach ? local * (reach / distance) : local};
}

Vec braked(Vec offset, float stretch, const Limits& limits) {
  if (stretch >= limits.leash_end) return {};
  if (stretch > limits.leash_start)
    return offset * ((limits.leash_end - stretch) / (limits.leash_end - limits.leash_start));
  return offset;
}

bool differ(float a, float b) { return std::abs(a - b) > kEpsilon; }
bool differ(Vec a, Vec b) { return differ(a.x, b.x) || differ(a.y, b.y) || differ(a.z, b.z); }
bool differ(Quat a, Quat b) { return differ(a.w, b.w) || differ(Vec{a.x, a.y, a.z}, Vec{b.x, b.y, b.z}); }

/// `positions_equal` will not do: it ignores turns.
bool differ(const Report& a, const Report& b) {
  return a.position.cell != b.position.cell || differ(a.position.origin, b.position.origin) ||
         differ(a.position.orientation, b.position.orientation) ||
         differ(a.contact_plane.normal, b.contact_plane.normal) || differ(a.contact_plane.d, b.contact_plane.d);
}

}  // namespace

Forced force_position(Correction& correction, const Position& position, Ownership ownership,
                      const ServerPosition& forced) {
  if (!is_newer(forced.sequence, correction.sequence)) return Forced::stale;
  correction = {.sequence = forced.sequence};
  if (ownership == Ownership::remote) return Forced::placed;
  const float gap = distance(position, forced.position);
  if (gap > snap_distance(position.cell, ownership)) {
    correction.stretch = 0.0F;
    return Forced::placed;
  }
  correction.stretch = gap;
  if (gap <= kDeadband) return Forced::close;
  correction.target = forced.position;
  correction.checked_distance = gap;
  return Forced::pulled;
}

CorrectedStride correct_offset(Correction& correction, const Stride& stride, Rules rules) {
  CorrectedStride corrected = pull(correction, stride);
  if (!correction.stretch) return corrected;
  float& stretch = *correction.stretch;
  if (stride.contact) corrected.offset = braked(corrected.offset, stretch, limits_in(stride.position.cell));
  stretch = (rules.has(Rule::leash_accumulates) ? stretch : 0) + length(corrected.offset);
  return corrected;
}

bool heartbeat(Heartbeat& gate, const Report& pose, double now) {
  constexpr double kInterval = 1;
  if (!(now - gate.last_time >= kInterval)) return false;
  gate.last_time = now;
  if (!differ(pose, gate.sent)) return false;
  gate.sent = pose;
  return true;
}

}  // namespace samestep
