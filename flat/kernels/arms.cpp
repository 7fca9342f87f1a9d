#include "flat/kernels/arms.hpp"

namespace samestep::flat {
namespace {

auto same_bits(Lanes a, Lanes b) { return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b); }

}  // namespace

void ArmMemory::use(const Path& path) {
  const Lanes foot = lanes_of(path.local_sphere[kFoot]);
  const Lanes head = lanes_of(path.local_sphere[path.has_head() ? kHead : kFoot]);
  const Lanes low_point = lanes_of(path.local_low_point);
  if (xsimd::all(same_bits(foot, foot_) & same_bits(head, head_) & same_bits(low_point, low_point_))) return;
  foot_ = foot;
  head_ = head;
  low_point_ = low_point;
  const auto tail = pick<3, 0, 1, 2>;
  points_ = FourVecs::of_tails(tail(foot), tail(head), tail(low_point), tail(low_point));
  learn_turn(path.cur_pos.orientation);
  older_ = newer_;
}

const Arms& ArmMemory::learn_turn(const Quat& orientation) {
  const auto [foot, head, low_point, unused] = rotate_four(points_, orientation).apart();
  older_ = newer_;
  newer_ = {load_bits(&orientation), {foot, head, low_point}};
  return newer_.arms;
}

}  // namespace samestep::flat
