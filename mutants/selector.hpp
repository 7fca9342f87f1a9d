/// What the generated copy of the flat side asks at each planted fault. Nothing in the product includes this.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

namespace mutants {

inline constexpr std::size_t kMaxMutants = 8192;

/// How near a fault came to showing, had it been on.
enum Nearness : std::uint8_t {
  reached = 1,   ///< Its code ran.
  mattered = 2,  ///< And would have done something else. For a comparison that takes a tie.
};

/// For one thread only.
struct Selector {
  std::size_t chosen = 0;  ///< 0 is none.
  std::array<std::uint8_t, kMaxMutants> nearness{};
  std::uint64_t steps = 0;
  std::uint64_t step_limit = UINT64_MAX;  ///< It ends the loops that a fault has made endless.
};

inline Selector selector;

inline bool pass(std::size_t number, bool matters) {
  if (++selector.steps > selector.step_limit) throw std::runtime_error("it does not end");
  selector.nearness[number] |= matters ? reached | mattered : reached;
  return matters && selector.chosen == number;
}

/// Whether the fault is switched on.
constexpr bool on(std::size_t number, bool matters = true) {
  return !std::is_constant_evaluated() && pass(number, matters);
}

/// `a < Tie{n} <= b` is `a <= b`, but that fault n turns a tie the other way. Since it binds as the comparison does,
/// planting it needs no knowledge of where the operands end.
struct Tie {
  std::size_t number;
};

template <class A>
struct Tied {
  A a;
  std::size_t number;

  [[nodiscard]] constexpr bool flips(auto b) const {
    if constexpr (std::is_scalar_v<A>) {
      return on(number, a == b);
    } else {
      return on(number, any(a == b));  // Lanes.
    }
  }
  constexpr auto operator<(auto b) const { return flips(b) ? a <= b : a < b; }
  constexpr auto operator<=(auto b) const { return flips(b) ? a < b : a <= b; }
  constexpr auto operator>(auto b) const { return flips(b) ? a >= b : a > b; }
  constexpr auto operator>=(auto b) const { return flips(b) ? a > b : a >= b; }
};

template <class A>
constexpr Tied<A> operator<(A a, Tie tie) {
  return {a, tie.number};
}

}  // namespace mutants
