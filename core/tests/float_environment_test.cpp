#include <doctest/doctest.h>

#include <cfenv>

#include "core/math/scalar.hpp"
#include "testing/support.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#define SAMESTEP_HAS_MXCSR
#endif

namespace samestep {
namespace {

TEST_CASE("a thread that does not round to nearest is refused") {
  CHECK_NOTHROW(check_float_environment());
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const bool refused = testing::fails_with("does not round to nearest", check_float_environment);
    std::fesetround(FE_TONEAREST);
    CHECK(refused);
  }
}

#ifdef SAMESTEP_HAS_MXCSR
TEST_CASE("a thread that flushes subnormal inputs or results is refused") {
  constexpr unsigned kFlushToZero = 0x8000;
  constexpr unsigned kDenormalsAreZero = 0x40;
  const unsigned before = _mm_getcsr();
  for (const unsigned mode : {kFlushToZero, kDenormalsAreZero}) {
    _mm_setcsr(before | mode);
    const bool refused = testing::fails_with("flushes subnormal", check_float_environment);
    _mm_setcsr(before);
    CHECK(refused);
  }
}
#endif

}  // namespace
}  // namespace samestep
