#pragma once

#include "core/transition/state.hpp"
#include "flat/kernels/spaces.hpp"

namespace samestep::flat {

/// From a mover's origin to its two centres and its low point, in world axes.
struct Arms {
  Lanes foot;
  Lanes head;
  Lanes low_point;
};

/// Remembers a mover's arms. Every conversion of its spheres starts by turning them, but its orientation changes at
/// most once in a step. The key is the bits of all the inputs, so an answer can never be stale, whatever moved before.
class ArmMemory {
 public:
  ArmMemory() { learn_mover(Path{}); }

  /// Must come before `arms`, whenever the spheres may have changed.
  void use(const Path& path) {
    const MoverKey key = key_of(path);
    if (!xsimd::all((key[0] == mover_[0]) & (key[1] == mover_[1]) & (key[2] == mover_[2]))) learn_mover(path);
  }

  /// Two orientations are remembered: the last accepted one and the candidate's.
  [[nodiscard]] const Arms& arms(const Quat& orientation) {
    const Bits key = load_bits(&orientation);
    if (xsimd::all(key == turns_[0].key)) return turns_[0].arms;
    if (xsimd::all(key == turns_[1].key)) return turns_[1].arms;
    return learn_turn(orientation);
  }

 private:
  using MoverKey = std::array<Bits, 3>;

  struct Turn {
    Bits key;
    Arms arms;
  };

  /// The low point follows the spheres, so its key starts at the head's radius.
  static MoverKey key_of(const Path& path) {
    static_assert(offsetof(Path, local_low_point) == offsetof(Path, local_sphere) + (2 * sizeof(Sphere)));
    const std::byte* low_point = reinterpret_cast<const std::byte*>(&path) + offsetof(Path, local_low_point);
    return {load_bits(&path.local_sphere[kFoot]), load_bits(&path.local_sphere[kHead]),
            load_bits(low_point - sizeof(float))};
  }

  void learn_mover(const Path& path);
  const Arms& learn_turn(const Quat& orientation);

  MoverKey mover_;
  FourVecs points_;
  std::array<Turn, 2> turns_;
  std::size_t newest_ = 0;
};

}  // namespace samestep::flat
