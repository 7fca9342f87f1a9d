/// Four floats at a time, with SSE2 or NEON. Each lane is rounded as a scalar would be, so a formula that does the same
/// operations in the same order gives the same bits.
#pragma once

#include <array>
#include <xsimd/xsimd.hpp>

#include "core/math/solids.hpp"

namespace samestep::flat {

#if XSIMD_WITH_SSE2
using Architecture = xsimd::sse2;
#elif XSIMD_WITH_NEON64
using Architecture = xsimd::neon64;
#else
#error "the flat side needs SSE2 or 64-bit NEON."
#endif

/// Four floats. When they are one vector, the last lane means nothing.
using Lanes = xsimd::batch<float, Architecture>;
using Bits = xsimd::batch<std::uint32_t, Architecture>;

/// The 16 bytes from `floats` on, which must all lie within one object.
[[nodiscard]] inline Lanes load_lanes(const void* floats) {
  return Lanes::load_unaligned(static_cast<const float*>(floats));
}
[[nodiscard]] inline Bits load_bits(const void* floats) {
  return Bits::load_unaligned(static_cast<const std::uint32_t*>(floats));
}

[[nodiscard]] inline Lanes lanes_of(Vec v) { return {v.x, v.y, v.z, 0.0F}; }
[[nodiscard]] inline Lanes lanes_of(const Sphere& sphere) { return load_lanes(&sphere); }

/// Picks the lanes with these numbers.
template <std::uint32_t... kIndices>
[[nodiscard]] Lanes pick(Lanes lanes) {
#if XSIMD_VERSION_MAJOR >= 13
  return xsimd::swizzle(lanes, xsimd::batch_constant<std::uint32_t, Architecture, kIndices...>{});
#else
  return xsimd::swizzle(lanes, xsimd::batch_constant<Bits, kIndices...>{});
#endif
}

/// One lane, in all four.
template <std::uint32_t kIndex>
[[nodiscard]] Lanes spread(Lanes lanes) {
  return pick<kIndex, kIndex, kIndex, kIndex>(lanes);
}

[[nodiscard]] inline std::array<float, 4> floats_of(Lanes lanes) {
  std::array<float, 4> floats{};
  lanes.store_unaligned(floats.data());
  return floats;
}

[[nodiscard]] inline Vec vec_of(Lanes lanes) {
  const auto [x, y, z, unused] = floats_of(lanes);
  return {x, y, z};
}

inline void store(Sphere& sphere, Lanes center, float radius) {
  center.store_unaligned(reinterpret_cast<float*>(&sphere));
  sphere.radius = radius;
}

/// Four vectors, one in each lane.
struct FourVecs {
  Lanes x;
  Lanes y;
  Lanes z;

  /// The same vector four times.
  [[nodiscard]] static FourVecs all(Lanes v) { return {spread<0>(v), spread<1>(v), spread<2>(v)}; }

  /// Each vector by itself.
  [[nodiscard]] std::array<Lanes, 4> apart() const {
    const Lanes zero(0.0F);
    const Lanes xz_low = xsimd::zip_lo(x, z), y_low = xsimd::zip_lo(y, zero);
    const Lanes xz_high = xsimd::zip_hi(x, z), y_high = xsimd::zip_hi(y, zero);
    return {xsimd::zip_lo(xz_low, y_low), xsimd::zip_hi(xz_low, y_low), xsimd::zip_lo(xz_high, y_high),
            xsimd::zip_hi(xz_high, y_high)};
  }
};

[[nodiscard]] inline FourVecs operator+(const FourVecs& a, const FourVecs& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
[[nodiscard]] inline FourVecs operator-(const FourVecs& a, const FourVecs& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

}  // namespace samestep::flat
