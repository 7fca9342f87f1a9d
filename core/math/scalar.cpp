#include "core/math/scalar.hpp"

#include "platform/error.hpp"

namespace samestep {

void check_float_environment() {
  // Volatile, so that the processor does the sums and not the compiler.
  const volatile float one = 1;
  const volatile float quarter_ulp = 0x1p-25F;
  if (one + quarter_ulp != 1 || one + (3 * quarter_ulp) == 1) {
    throw Error("this thread does not round to nearest, so its floats cannot be compared");
  }
  const volatile float subnormal = std::numeric_limits<float>::denorm_min();
  if (bits_of(subnormal * 2) != 2) {
    throw Error("this thread flushes subnormal floats to zero, as libraries built with fast-math make it do");
  }
}

}  // namespace samestep
