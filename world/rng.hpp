/// Seeded random numbers that are the same on every platform, which the standard library's distributions are not.
///
/// C++ leaves the order of a call's arguments and of an operator's operands open, and compilers differ. So never draw
/// twice in one expression, except inside braces, whose elements are evaluated from left to right.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "core/math/vec.hpp"

namespace samestep {

/// SplitMix64.
class Rng {
 public:
  /// A stream that is a pure function of `keys`.
  Rng(std::initializer_list<std::uint64_t> keys) {
    for (const std::uint64_t key : keys) state_ = next() ^ key;
  }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15ULL;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBULL;
    return z ^ (z >> 31U);
  }

  /// From 0 to `count` - 1, for a count below 2^32.
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(((next() >> 32U) * count) >> 32U); }

  /// From `low` to `high`, both included.
  int between(int low, int high) { return low + static_cast<int>(below(static_cast<std::size_t>(high - low) + 1)); }

  bool one_in(std::size_t count) { return below(count) == 0; }

  /// From 0 up to but not including 1.
  float unit() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }
  float uniform(float low, float high) { return low + ((high - low) * unit()); }

  /// A point of the cube that reaches `half_side` from the origin.
  Vec in_cube(float half_side) { return Vec{uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)} * half_side; }

  /// A unit vector, equally likely in every direction.
  Vec direction() {
    for (;;) {
      const Vec v = in_cube(1);
      if (length_sq(v) <= 1 && length_sq(v) > 0.01F) return normalize(v);
    }
  }

  /// An element of a range that is not empty.
  template <class Range>
  decltype(auto) pick(const Range& range) {
    return std::data(range)[below(std::size(range))];
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace samestep
