/// Finding exact equalities, which random search does not hit: between two inputs that take different branches lie two
/// that differ in the last bit of one float and still do.
#pragma once

#include "harness/generate/numbers.hpp"
#include "harness/generate/probe.hpp"

namespace samestep::generate {

/// A float of some input, and two neighbouring values of it that lead different ways.
struct Boundary {
  float* value = nullptr;
  float one_side = 0;
  float other_side = 0;
};

/// Changes the floats of any input. It keeps nothing but memory from one call to the next.
class Tweaker {
 public:
  /// Moves `in`, whose signature is `signature`, to a boundary. If it finds none, `in` is left spoiled.
  /// With `is_close` it is at one already, and another float is to take it nearer: a coarse one steps over a tie.
  [[nodiscard]] std::optional<Boundary> find_boundary(Rng& rng, Probe& probe, const Type& type, void* in,
                                                      Signature signature, bool is_close);

  /// Makes one float of `in` wild. With `spare_sizes` it is no radius or scale, on which the time of a move depends.
  void make_wild(Rng& rng, const Type& type, void* in, bool spare_sizes);

 private:
  struct Leaf {
    float* value = nullptr;
    bool is_size = false;
    float from = 0;
    float to = 0;
  };

  void add_leaves(const Type& type, void* value);

  /// Gives the first `count` leaves their new values, and the rest their old ones.
  void apply(std::size_t count);

  std::vector<Leaf> leaves_;
};

}  // namespace samestep::generate
