#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/bodies/time_slices.hpp"
#include "core/movement/first_order.hpp"
#include "core/movement/server.hpp"
#include "core/movement/speeds.hpp"

using namespace samestep;

namespace {

constexpr CellId kOutdoors{0xA9B40001};
constexpr CellId kIndoors{0xA9B40100};

Position at(CellId cell, float y) { return {cell, {0, y, 0}}; }

Forced force(CellId cell, float distance, Ownership ownership = Ownership::player) {
  Correction correction;
  return force_position(correction, at(cell, 0), ownership, {at(cell, distance)});
}

Correction pulled_to(Position target) {
  Correction correction;
  REQUIRE(force_position(correction, at(target.cell, 0), Ownership::player, {target}) == Forced::pulled);
  return correction;
}

/// What is left of a step of 1 m.
float leashed(CellId cell, float stretch, bool contact = true) {
  Correction correction{.stretch = stretch};
  return correct_offset(correction, {at(cell, 0), contact, {0, 1, 0}, 0.1F, 4}, {}).offset.y;
}

}  // namespace

TEST_CASE("time is cut into slices of at most a tenth of a second") {
  struct Row {
    double elapsed;
    std::size_t slices;
    double carry;
  };
  for (const Row row : {Row{1.0 / 60, 0, 1.0 / 60}, Row{1.0 / 30, 0, 1.0 / 30}, Row{0.05, 1, 0}, Row{0.1, 1, 0},
                        Row{0.12, 1, 0.12 - widen(0.1F)}, Row{0.25, 3, 0}, Row{2, 20, 0}, Row{2.001, 0, 0}}) {
    CAPTURE(row.elapsed);
    const TimeSlices slices = subdivide_time(row.elapsed, {});
    CHECK(slices.count == row.slices);
    CHECK(slices.carry == row.carry);
    if (row.slices > 0)
      CHECK(std::accumulate(slices.begin(), slices.end(), slices.carry) == doctest::Approx(row.elapsed));
  }
}

TEST_CASE("skills give the tabulated speeds") {
  struct Row {
    std::int32_t skill;
    float rate, forward, backward, jump;
  };
  for (const Row row :
       {Row{0, 1, 4, -2.02799988F, 2.61916018F}, Row{100, 1.91666675F, 7.66666698F, -3.88700008F, 5.66215515F},
        Row{300, 2.6500001F, 10.6000004F, -5.37419987F, 9.08652878F}}) {
    CAPTURE(row.skill);
    CHECK(run_rate(row.skill, 0, {}) == row.rate);
    CHECK(command_velocity({.forward = true, .run = true}, row.rate, {}).y == row.forward);
    CHECK(command_velocity({.back = true, .run = true}, row.rate, {}).y == row.backward);
    CHECK(jump_speed(row.skill, 0, 1) == row.jump);
  }
  CHECK(jump_speed(300, 0, 0) == 0);
  CHECK(jump_speed(300, 2, 1) == jump_speed(0, 0, 1));
  CHECK(run_rate(200, 1.5F, {}) == 1.6875F);
  CHECK(run_rate(200, 2, {}) == 1);
}

TEST_CASE("walking ignores the run rate, and no mix of keys beats running") {
  CHECK(command_velocity({.forward = true}, 2, {}).y == 3.1199999F);
  CHECK(command_velocity({.back = true}, 2, {}).y == -2.02799988F);
  CHECK(command_velocity({.right = true}, 2, {}).x == 1.55999994F);
  CHECK(command_velocity({.left = true, .run = true}, 2, {}).x == -3.1199999F);
  CHECK(command_velocity({.right = true, .run = true}, 4.5F, {}).x == 3.75F);
  CHECK(length(command_velocity({.forward = true, .right = true, .run = true}, 2, {})) == doctest::Approx(8));
  CHECK(is_exactly_zero(command_velocity({true, true, true, true}, 1, {})));
  CHECK(command_turn({.turn_left = true}, {}) == 1.5F);
  CHECK(command_turn({.turn_right = true, .run = true}, {}) == -2.25F);
}

TEST_CASE("the top run rate holds from skill 800, or only there") {
  const Rules only_there = flags(Rule::run_rate_800);
  CHECK(run_rate(799, 0, {}) < 3.2F);
  CHECK(run_rate(800, 0, {}) == 4.5F);
  CHECK(run_rate(801, 0, {}) == 4.5F);
  CHECK(run_rate(800, 0, only_there) == 4.5F);
  CHECK(run_rate(801, 0, only_there) == doctest::Approx(3.2005).epsilon(2e-5));
  CHECK(run_rate(1'000'000, 0, only_there) < 3.75F);
}

TEST_CASE("a first-order jump peaks at 2.1875 m and lands on frame 15") {
  Altitude altitude;
  std::vector<float> heights;
  do {
    altitude = step_first_order(altitude, 0.0F, heights.empty(), 0.0625F, 0.5F, {});
    heights.push_back(altitude.z);
  } while (altitude.airborne && heights.size() < 100);
  REQUIRE(heights.size() == 15);
  CHECK(heights[6] == 2.1875F);
  CHECK(std::is_sorted(heights.begin(), heights.begin() + 7));
  CHECK(std::is_sorted(heights.rbegin(), heights.rend() - 6));
  CHECK(altitude.z == 0);
  CHECK(altitude.vz == 0);
}

TEST_CASE("a first-order walker follows a small drop and falls off a ledge") {
  CHECK(step_first_order({10}, 9.5F, false, 0.05F, 0.5F, {}).z == 9.5F);
  for (const std::optional<float> ground : {std::optional(9.4F), std::optional<float>{}}) {
    const Altitude after = step_first_order({10}, ground, false, 0.05F, 0.5F, {});
    CHECK(after.airborne);
    CHECK(after.z == 10);
    CHECK(after.vz == 0);
  }
  CHECK(step_first_order({10}, std::nullopt, true, 0.05F, 0.5F, {}).vz == 0);
}

TEST_CASE("a forced position is ignored, pulled to or snapped to by its distance") {
  CHECK(force(kIndoors, 0.05F) == Forced::close);
  CHECK(force(kOutdoors, 0.05F) == Forced::close);
  CHECK(force(kOutdoors, 0.051F) == Forced::pulled);
  CHECK(force(kIndoors, 25) == Forced::pulled);
  CHECK(force(kIndoors, 25.1F) == Forced::placed);
  CHECK(force(kIndoors, 20, Ownership::non_player) == Forced::pulled);
  CHECK(force(kIndoors, 20.1F, Ownership::non_player) == Forced::placed);
  CHECK(force(kOutdoors, 100, Ownership::non_player) == Forced::pulled);
  CHECK(force(kOutdoors, 100.1F) == Forced::placed);
  CHECK(force(kOutdoors, 0.01F, Ownership::remote) == Forced::placed);

  Correction correction = pulled_to(at(kOutdoors, 3));
  CHECK(correction.stretch == 3);
  CHECK(force_position(correction, at(kOutdoors, 0), Ownership::player, {at(kOutdoors, 0), Sequence{0}}) ==
        Forced::stale);
  CHECK(correction.target.has_value());
  CHECK(force_position(correction, at(kOutdoors, 0), Ownership::player, {at(kOutdoors, 0), Sequence{1}}) ==
        Forced::close);
  CHECK(!correction.target);
}

TEST_CASE("sequence numbers wrap round") {
  CHECK(is_newer(Sequence{0}, Sequence{0xFFFF}));
  CHECK(is_newer(Sequence{0x7FFF}, Sequence{0}));
  CHECK(!is_newer(Sequence{0x8000}, Sequence{0}));
  CHECK(!is_newer(Sequence{4}, Sequence{5}));
}

TEST_CASE("the pull replaces the walk, at twice the running speed, and only on the ground") {
  const auto pull = [](float distance, float top_speed, bool contact) {
    Correction correction = pulled_to(at(kOutdoors, distance));
    return correct_offset(correction, {at(kOutdoors, 0), contact, {1, 0, 0}, 0.125F, top_speed}, {}).offset;
  };
  CHECK(pull(4, 4, true).y == 1);
  CHECK(pull(4, 4, true).x == 0);
  CHECK(pull(0.5F, 4, true).y == 0.5F);
  CHECK(pull(4, 0, true).y == 7.5F / 8);
  CHECK(pull(4, 4, false).x == 1);
}

TEST_CASE("a pull that gains too little in five slices places the mover") {
  for (const float gain : {0.29F, 0.31F}) {  // It takes 0.3 * 8 m/s * 0.5 s over the four moves before the check.
    Correction correction = pulled_to(at(kOutdoors, 9));
    for (int slice = 0; slice < 5; ++slice) {
      const Stride stride{at(kOutdoors, gain * static_cast<float>(slice)), true, {}, 0.1F, 4};
      CHECK(correct_offset(correction, stride, {}).place_at.has_value() == (slice == 4 && gain < 0.3F));
    }
  }
}

TEST_CASE("the leash brakes from 5 to 20 m indoors and from 10 to 50 m outdoors") {
  CHECK(leashed(kIndoors, 5) == 1);
  CHECK(leashed(kIndoors, 12.5F) == 0.5F);
  CHECK(leashed(kIndoors, 20) == 0);
  CHECK(leashed(kOutdoors, 10) == 1);
  CHECK(leashed(kOutdoors, 30) == 0.5F);
  CHECK(leashed(kOutdoors, 50) == 0);
  CHECK(leashed(kOutdoors, 50, false) == 1);
}

TEST_CASE("only a leash that accumulates halts a mover whose server is silent") {
  const auto distance_walked = [](Rules rules) {
    Correction correction{.stretch = 0.0F};
    float y = 0;
    for (int i = 0; i < 200; ++i)
      y += correct_offset(correction, {at(kIndoors, y), true, {0, 1, 0}, 0.1F, 4}, rules).offset.y;
    return y;
  };
  CHECK(distance_walked({}) == 200);
  CHECK(distance_walked(flags(Rule::leash_accumulates)) == doctest::Approx(20));
}

TEST_CASE("a heartbeat goes once a second, and only for a pose that changed") {
  const Report rest{at(kOutdoors, 0), {kUp, 0}};
  const auto sends = [&](const Report& pose, double now = 1) {
    Heartbeat gate{0, rest};
    const bool sent = heartbeat(gate, pose, now);
    CHECK(!heartbeat(gate, pose, now + (sent ? 1 : 0)));
    return sent;
  };
  CHECK(!sends(rest));
  CHECK(!sends({at(kOutdoors, 0.0002F), rest.contact_plane}));
  CHECK(sends({at(kOutdoors, 0.0003F), rest.contact_plane}));
  CHECK(!sends({at(kOutdoors, 1), rest.contact_plane}, 0.99));
  CHECK(sends({at(kIndoors, 0), rest.contact_plane}));
  CHECK(sends({{kOutdoors, {}, {1, 0, 0, 0.001F}}, rest.contact_plane}));
  CHECK(sends({rest.position, {kUp, 1}}));
}
