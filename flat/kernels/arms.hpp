#pragma once

#include "core/transition/state.hpp"
#include "flat/kernels/spaces.hpp"

namespace samestep::flat {

/// From a mover's origin to its two centres and its low point, in world axes. A mover without a head has its foot
/// twice.
struct Arms {
  Lanes foot;
  Lanes head;
  Lanes low_point;
};

/// Remembers a mover's arms. Every conversion of its spheres starts by turning them, but its orientation changes at
/// most once in a step. The key is the bits of the orientation, and of the spheres as `use` last saw them.
class ArmMemory {
 public:
  ArmMemory() {
    learn_turn({});
    older_ = newer_;
  }

  /// Must come before the rest, whenever the mover's spheres may have changed.
  void use(const Path& path);

  /// The mover's own spheres. Without a head it has its foot twice.
  [[nodiscard]] Lanes foot() const { return foot_; }
  [[nodiscard]] Lanes head() const { return head_; }

  /// Two orientations are remembered: the candidate's and the last accepted one.
  [[nodiscard]] const Arms& arms(const Quat& orientation) {
    const Bits key = load_bits(&orientation);
    if (xsimd::all(key == newer_.key)) return newer_.arms;
    if (!xsimd::all(key == older_.key)) return learn_turn(orientation);
    return older_.arms;
  }

 private:
  struct Turn {
    Bits key;
    Arms arms;
  };

  const Arms& learn_turn(const Quat& orientation);

  Lanes foot_ = Lanes(0.0F);
  Lanes head_ = Lanes(0.0F);
  Lanes low_point_ = Lanes(0.0F);
  FourVecs points_ = FourVecs::all(Lanes(0.0F));
  Turn newer_{};
  Turn older_{};
};

}  // namespace samestep::flat
