/// Cutting elapsed time into the quanta in which bodies move. Times are in seconds.
#pragma once

#include <array>

#include "core/math/scalar.hpp"
#include "core/rules.hpp"

namespace samestep {

/// These are binary32 values widened, so a tick of 1/30 in binary64 is just too short to be simulated by itself.
inline constexpr double kMinQuantum = widen(1.0F / 30);
inline constexpr double kHugeQuantum = 2;
[[nodiscard]] constexpr double max_quantum(Rules rules) { return widen(rules.has(Rule::quantum_fifth) ? 0.2F : 0.1F); }

struct TimeSlices {
  enum class Fate : std::uint8_t {
    simulated,
    carried,  ///< Too short: all of it waits for the next update.
    dropped,  ///< Too long: it never happened.
  };

  Fate fate = Fate::simulated;
  std::array<double, 20> quanta{};  ///< Enough for `kHugeQuantum`.
  std::size_t count = 0;
  double carry = 0;

  [[nodiscard]] const double* begin() const { return quanta.data(); }
  [[nodiscard]] const double* end() const { return quanta.data() + count; }
};

[[nodiscard]] constexpr TimeSlices subdivide_time(double elapsed, Rules rules) {
  if (elapsed < kMinQuantum) return {.fate = TimeSlices::Fate::carried, .carry = elapsed};
  if (elapsed > kHugeQuantum) return {.fate = TimeSlices::Fate::dropped};
  TimeSlices slices;
  while (elapsed > max_quantum(rules)) {
    slices.quanta[slices.count++] = max_quantum(rules);
    elapsed -= max_quantum(rules);
  }
  if (elapsed > kMinQuantum) {
    slices.quanta[slices.count++] = elapsed;
  } else {
    slices.carry = elapsed;
  }
  return slices;
}

}  // namespace samestep
