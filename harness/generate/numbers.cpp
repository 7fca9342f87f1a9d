#include "harness/generate/numbers.hpp"

#include <algorithm>

#include "core/land/grid.hpp"
#include "core/math/box.hpp"
#include "core/transition/state.hpp"
#include "harness/schema/access.hpp"

namespace samestep::generate {
namespace {

constexpr float kHalfRoot2 = 0.70710677F;
constexpr float kPi = 3.14159274F;

float draw_float(Rng& rng) {
  switch (rng.below(8)) {
    case 0: return either_sign(rng, 0);
    case 1: return either_sign(rng, blurred(rng, rng.pick({kEpsilon, 2 * kEpsilon, 0.5F, 1.0F, 2.0F})));
    case 2: {
      const float unit = rng.pick({kPi / 4, 45.0F, kCellSide});
      return blurred(rng, unit * static_cast<float>(rng.between(-8, 8)));
    }
    case 3: return rng.uniform(-400, 400);
    case 4: return either_sign(rng, float_from_bits(static_cast<std::uint32_t>(rng.between(0x30000000, 0x50000000))));
    default: return rng.uniform(-2, 2);
  }
}

Vec draw_vec(Rng& rng) {
  if (rng.one_in(2)) return {draw_float(rng), draw_float(rng), draw_float(rng)};
  const Vec direction = draw_direction(rng);
  return direction * draw_length(rng, rng.pick({1.0F, 10.0F, kLandblockSide}));
}

Quat draw_quat(Rng& rng) {
  if (rng.one_in(16)) return {draw_float(rng), draw_float(rng), draw_float(rng), draw_float(rng)};
  const Quat unit = draw_orientation(rng);
  return rng.one_in(8) ? unit / around(rng, rng.pick({0.999F, 1.001F, 2896.3F})) : unit;
}

/// Mostly close together, so that two of one case are neighbours.
LandblockId draw_landblock(Rng& rng) {
  const int low = rng.one_in(4) ? 0 : 0xA8;
  const int high = low == 0 ? kMapLandblocks - 1 : 0xAA;
  const int column = rng.between(low, high);
  return landblock_at(column, rng.between(low, high));
}

CellId draw_cell(Rng& rng) {
  const LandblockId landblock = draw_landblock(rng);
  const int number = rng.between(1, kLandCells);
  return cell_in(landblock, static_cast<ShortCellId>(number + (rng.one_in(4) ? 0xFF : 0)));
}

/// Returns false for a type that has no drawing of its own.
bool draw_named(Rng& rng, std::string_view name, void* value) {
  if (name == "vec") {
    store(value, draw_vec(rng));
  } else if (name == "quat") {
    store(value, draw_quat(rng));
  } else if (name == "plane") {
    store(value, Plane{rng.one_in(4) ? draw_vec(rng) : draw_direction(rng), draw_float(rng)});
  } else if (name == "sphere") {
    store(value, Sphere{draw_vec(rng), draw_radius(rng)});
  } else if (name == "cell_id") {
    store(value, draw_cell(rng));
  } else if (name == "landblock_id") {
    store(value, draw_landblock(rng));
  } else if (name == "Box") {
    const Vec min = draw_vec(rng);
    store(value, Box{min, min + Vec{draw_length(rng, 4), draw_length(rng, 4), draw_length(rng, 4)}});
  } else {
    return false;
  }
  return true;
}

}  // namespace

float blurred(Rng& rng, float value) {
  const int ulps = rng.pick({0, 0, 0, 0, -1, 1, -1, 1, -2, 2});
  return ulps == 0 || value == 0 ? value : float_of_rank(rank_of(value) + ulps);
}

float around(Rng& rng, float value) {
  const float gap = rng.pick({0.0F, 0.0F, 0.0F, kEpsilon, kEpsilon, rng.unit() * 3 * kEpsilon, rng.unit() * 0.02F});
  return blurred(rng, value + either_sign(rng, gap));
}

float draw_wild(Rng& rng) {
  using Limits = std::numeric_limits<float>;
  return either_sign(rng, rng.pick({Limits::infinity(), Limits::quiet_NaN(), Limits::quiet_NaN(), Limits::max(),
                                    Limits::denorm_min(), 1e20F, 1e10F, 1e5F, 1e-20F}));
}

float draw_radius(Rng& rng) {
  if (rng.one_in(24)) return blurred(rng, rng.pick({0.0F, kEpsilon, 2 * kEpsilon, 0.01F, 3.0F, 10.0F}));
  return rng.pick({0.48F, 0.48F, 0.1F, 0.25F, 0.5F, 1.0F, rng.uniform(0.05F, 0.6F), rng.uniform(0.05F, 1.5F)});
}

float draw_scale(Rng& rng) { return rng.pick({1.0F, 1.0F, 1.0F, 0.5F, 2.0F, rng.uniform(0.5F, 2)}); }

float draw_length(Rng& rng, float longest) {
  switch (rng.below(12)) {
    case 0: return 0;
    case 1: return blurred(rng, rng.pick({kEpsilon, std::sqrt(kEpsilon)}));
    case 2: {
      const float fraction = rng.unit();
      return fraction * rng.pick({3 * kEpsilon, 0.03F});
    }
    case 3: return longest * rng.pick({0.125F, 0.25F, 0.5F, 1.0F});
    default: return longest * rng.unit();
  }
}

float draw_allowance(Rng& rng) {
  return rng.pick({floor_z({}), floor_z({}), floor_z({}), kLandingZ, kLandingZ, 0.0F, 1.0F, rng.uniform(-1, 1)});
}

float draw_walk_interp(Rng& rng) { return rng.pick({1.0F, 1.0F, 1.0F, 0.5F, 0.0F, rng.unit(), rng.uniform(-0.5F, 1)}); }

Vec draw_direction(Rng& rng) {
  if (rng.one_in(2)) return rng.direction();
  return rng.one_in(3) ? Vec{0, 0, either_sign(rng, 1)} : draw_level_direction(rng);
}

Vec draw_level_direction(Rng& rng) {
  if (rng.one_in(3)) return rng.pick<Vec>({{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}});
  // A rational point of the circle, which needs no sine.
  const float t = rng.uniform(-1, 1);
  return Vec{either_sign(rng, 1 - (t * t)), 2 * t, 0} / (1 + (t * t));
}

Vec with_rise(Vec level, float z) { return (level * std::sqrt(std::max(1 - (z * z), 0.0F))) + Vec{0, 0, z}; }

Vec draw_ground_normal(Rng& rng) {
  if (rng.one_in(2)) return kUp;
  const float z = rng.one_in(4) ? blurred(rng, rng.pick({floor_z({}), kLandingZ})) : rng.uniform(0.3F, 1);
  return with_rise(draw_level_direction(rng), z);
}

Vec draw_tangent(Rng& rng, Vec normal) {
  return try_normalize(cross(normal, draw_direction(rng))).value_or(Vec{normal.z, normal.x, normal.y});
}

Vec draw_movement(Rng& rng, Vec normal, float longest) {
  const float size = draw_length(rng, longest);
  switch (rng.below(8)) {
    case 0: return normal * size;
    case 1: return draw_tangent(rng, normal) * size;
    case 2:
    case 3: return normal * -size;
    case 4: return (draw_direction(rng) - normal) * (size / 2);
    default: return draw_direction(rng) * size;
  }
}

Quat draw_heading(Rng& rng) {
  if (rng.one_in(3)) return rng.pick<Quat>({{}, {}, {0, 0, 0, 1}, {kHalfRoot2, 0, 0, kHalfRoot2}});
  const Vec half_turn = draw_level_direction(rng);
  return {half_turn.x, 0, 0, half_turn.y};
}

Quat draw_orientation(Rng& rng) {
  if (!rng.one_in(3)) return draw_heading(rng);
  const Vec axis = draw_direction(rng);
  return quat_normalize({rng.uniform(-2, 2), axis.x, axis.y, axis.z});
}

void draw_any(Rng& rng, const Type& type, void* value) {
  if (draw_named(rng, type.name, value)) return;
  switch (type.kind) {
    case Kind::boolean: return store(value, rng.one_in(2));
    case Kind::enumeration: return store(value, static_cast<std::uint8_t>(rng.below(type.names.size())));
    case Kind::flags: return store(value, static_cast<std::uint32_t>(rng.next()));
    case Kind::integer:
    case Kind::id: return store_word(type, value, static_cast<std::uint32_t>(rng.below(4)));
    case Kind::f32: return store(value, draw_float(rng));
    case Kind::f64: return store(value, widen(draw_float(rng)));
    case Kind::floats:
      for (std::size_t i = 0; i < type.names.size(); ++i) static_cast<float*>(value)[i] = draw_float(rng);
      return;
    case Kind::record:
      for (const Field& field : type.fields) draw_any(rng, *field.type, field.in(value));
      return;
    default:
      type.resize(value, rng.below(type.kind == Kind::optional ? 2 : 5));
      for (std::size_t i = 0; i < type.count(value); ++i) draw_any(rng, *type.element, type.at(value, i));
  }
}

}  // namespace samestep::generate
