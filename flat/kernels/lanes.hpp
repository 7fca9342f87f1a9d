/// Four floats at a time, with SSE2 or NEON. Each lane is rounded as a scalar would be, so a formula that does the same
/// operations in the same order gives the same bits. Never divide lanes: with NEON, xsimd 8 multiplies by an
/// estimate of the reciprocal.
#pragma once

#include <array>
#include <xsimd/xsimd.hpp>

#include "core/math/plane.hpp"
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

/// Picks the lanes with these numbers. They go as integers, whose shuffle in SSE2 does not overwrite its source.
template <std::uint32_t... kIndices>
[[nodiscard]] Lanes pick(Lanes lanes) {
#if XSIMD_VERSION_MAJOR >= 13
  constexpr xsimd::batch_constant<std::uint32_t, Architecture, kIndices...> kOrder;
#else
  constexpr xsimd::batch_constant<Bits, kIndices...> kOrder;
#endif
  return std::bit_cast<Lanes>(xsimd::swizzle(std::bit_cast<Bits>(lanes), kOrder));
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

[[nodiscard]] inline float first_of(Lanes lanes) { return floats_of(lanes)[0]; }

/// In the order of `dot`.
[[nodiscard]] inline float sum_of_three(Lanes terms) { return first_of((terms + spread<1>(terms)) + spread<2>(terms)); }

/// Bit `i` is set if lane `i` holds. The xsimd of Debian 12 has no call for it.
[[nodiscard]] inline unsigned bits_where(Lanes::batch_bool_type holds) {
#if XSIMD_WITH_SSE2
  return static_cast<unsigned>(_mm_movemask_ps(holds));
#else
  return vaddvq_u32(vandq_u32(holds, Bits{1U, 2U, 4U, 8U}));
#endif
}

/// The first three lanes of `v`, and the last of `w`.
[[nodiscard]] inline Lanes with_last(Lanes v, Lanes w) {
  const auto first_three = std::bit_cast<Lanes>(Bits{~0U, ~0U, ~0U, 0U});
  const auto last = std::bit_cast<Lanes>(Bits{0U, 0U, 0U, ~0U});
  return (v & first_three) | (w & last);
}

/// Short cuts that rest on a margin are taken only for numbers below this, whose ulp is a quarter of a millimetre.
inline constexpr float kTameLimit = 2048;

/// False for a NaN too.
[[nodiscard]] inline bool are_tame(Lanes a, Lanes b) {
  return xsimd::all(xsimd::abs(a) + xsimd::abs(b) < Lanes(kTameLimit));
}

[[nodiscard]] inline Vec vec_of(Lanes lanes) {
  const auto [x, y, z, unused] = floats_of(lanes);
  return {x, y, z};
}

inline void store(Sphere& sphere, Lanes lanes) { lanes.store_unaligned(reinterpret_cast<float*>(&sphere)); }

/// Four vectors, one in each lane.
struct FourVecs {
  Lanes x;
  Lanes y;
  Lanes z;

  /// The same vector four times.
  [[nodiscard]] static FourVecs all(Lanes v) { return {spread<0>(v), spread<1>(v), spread<2>(v)}; }

  /// From four vectors that are each in the last three lanes.
  [[nodiscard]] static FourVecs of_tails(Lanes a, Lanes b, Lanes c, Lanes d) {
    const Lanes ac = xsimd::zip_hi(a, c), bd = xsimd::zip_hi(b, d);
    return {xsimd::zip_hi(xsimd::zip_lo(a, c), xsimd::zip_lo(b, d)), xsimd::zip_lo(ac, bd), xsimd::zip_hi(ac, bd)};
  }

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

/// `dot`, but for the sign of a zero, which no comparison sees.
[[nodiscard]] inline Lanes dots(const FourVecs& a, const FourVecs& b) {
  return ((a.x * b.x) + (a.y * b.y)) + (a.z * b.z);
}

/// Four planes, one in each lane.
struct FourPlanes {
  FourVecs normal;
  Lanes d;

  [[nodiscard]] static FourPlanes of(const Plane& a, const Plane& b, const Plane& c, const Plane& d) {
    return {{{a.normal.x, b.normal.x, c.normal.x, d.normal.x},
             {a.normal.y, b.normal.y, c.normal.y, d.normal.y},
             {a.normal.z, b.normal.z, c.normal.z, d.normal.z}},
            {a.d, b.d, c.d, d.d}};
  }

  [[nodiscard]] Lanes heights(const FourVecs& point) const { return dots(normal, point) + d; }
};

[[nodiscard]] inline FourVecs crosses(const FourVecs& a, const FourVecs& b) {
  return {(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}

}  // namespace samestep::flat
