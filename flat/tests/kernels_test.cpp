/// The tuned arithmetic against the plain, on numbers that include both zeros, subnormals, infinities and NaNs.
#include <doctest/doctest.h>

#include "flat/kernels/land.hpp"
#include "flat/kernels/probe.hpp"
#include "flat/kernels/spaces.hpp"
#include "world/rng.hpp"

namespace samestep::flat {
namespace {

constexpr int kKernelRounds = 20'000;

float awkward_float(Rng& rng) {
  constexpr std::array<float, 10> kOdd{0,  -0.0F,  0,     -0.0F,     1,
                                       -1, 1e-42F, 3e38F, kInfinity, std::numeric_limits<float>::quiet_NaN()};
  const auto odd = static_cast<std::size_t>(rng.between(0, 39));
  return odd < kOdd.size() ? kOdd[odd] : rng.uniform(-2, 2);
}

Vec awkward_vec(Rng& rng) { return {awkward_float(rng), awkward_float(rng), awkward_float(rng)}; }

bool has_bits_of(Lanes tuned, Vec plain) {
  const auto same = [](float a, float b) { return bits_of(a) == bits_of(b) || (std::isnan(a) && std::isnan(b)); };
  const Vec v = vec_of(tuned);
  return same(v.x, plain.x) && same(v.y, plain.y) && same(v.z, plain.z);
}

TEST_CASE("conversions in lanes have the bits of the plain ones") {
  Rng rng{1};
  for (int round = 0; round < kKernelRounds; ++round) {
    const Position frame{
        {}, awkward_vec(rng), {awkward_float(rng), awkward_float(rng), awkward_float(rng), awkward_float(rng)}};
    const Vec v = awkward_vec(rng);
    INFO("round ", round);
    REQUIRE(has_bits_of(rotate_one(lanes_of(v), frame.orientation), rotate(v, frame.orientation)));
    REQUIRE(has_bits_of(rotate_four(FourVecs::all(lanes_of(v)), frame.orientation).apart()[3],
                        rotate(v, frame.orientation)));
    REQUIRE(has_bits_of(LocalSpace(frame).point(lanes_of(v)), global_to_local(frame.frame(), v)));
  }
}

TEST_CASE("a sphere beside a line of the grid gets the land cell that the plain code gives") {
  constexpr CellId kStart{0xA9B40001};
  for (int line = 1; line < kCellsPerSide; ++line) {
    const float on = kCellSide * static_cast<float>(line);
    for (const float y : {on - 0.135F, std::nextafter(on, 0.0F), on, std::nextafter(on, kInfinity)}) {
      const Vec center{on - 1, y, 0};
      const SphereOnGrid placed = place_on_grid(landblock_of(kStart), {center, 0.5F}).value_or(SphereOnGrid{});
      CHECK(grid_to_cell_id(placed.at) == adjust_to_outside(kStart, center).cell);
    }
  }
}

TEST_CASE("a probe hits the polygons that the plain test hits, whatever their shape") {
  Rng rng{2};
  int hits = 0;
  for (int round = 0; round < kKernelRounds; ++round) {
    std::vector<Vec> corners(static_cast<std::size_t>(rng.between(3, 5)));
    for (Vec& corner : corners) corner = {awkward_float(rng), awkward_float(rng), 0};
    const Face face{{kUp, 0}, 0, static_cast<std::uint16_t>(corners.size())};
    const Sphere sphere{awkward_vec(rng), std::abs(awkward_float(rng))};
    const bool expected = polygon_hits_sphere({face.plane, corners}, sphere);
    INFO("round ", round);
    REQUIRE(Probe(sphere).hits(face, corners.data()) == expected);
    hits += expected ? 1 : 0;
  }
  CHECK(hits > kKernelRounds / 20);
}

}  // namespace
}  // namespace samestep::flat
