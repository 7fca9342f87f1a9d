#include "flat/kernels/arms.hpp"

namespace samestep::flat {

void ArmMemory::learn_mover(const Path& path) {
  const Vec foot = path.local_sphere[kFoot].center;
  const Vec head = path.local_sphere[kHead].center;
  const Vec low = path.local_low_point;
  mover_ = key_of(path);
  points_ = {{foot.x, head.x, low.x, 0.0F}, {foot.y, head.y, low.y, 0.0F}, {foot.z, head.z, low.z, 0.0F}};
  learn_turn(path.cur_pos.orientation);
  turns_[1 - newest_] = turns_[newest_];
}

const Arms& ArmMemory::learn_turn(const Quat& orientation) {
  const auto [foot, head, low_point, unused] = rotate_four(points_, orientation).apart();
  newest_ = 1 - newest_;
  turns_[newest_] = {load_bits(&orientation), {foot, head, low_point}};
  return turns_[newest_].arms;
}

}  // namespace samestep::flat
