/// A world that is small enough to be read afresh for each input, and questions to ask of it.
#pragma once

#include "harness/cases/case.hpp"

namespace samestep::fuzz {

/// A house of two rooms, a ramp that lies across a border, a post, and a human.
[[nodiscard]] world::World make_hamlet();
[[nodiscard]] const OpenWorld& hamlet();

/// `count` generated cases of each op that reads the world, as far as the world has what they need.
[[nodiscard]] std::vector<Case> questions_about(const OpenWorld& world, std::uint64_t seed, std::size_t count);

/// Some of those about the hamlet, picked by the input. They serve for any world that is a damaged hamlet.
[[nodiscard]] std::vector<Case> questions_for(std::string_view input);

/// It is a finding unless `graph` and `flat` give each case the same bits, or both decline it.
void expect_agreement(const OpenWorld& world, const std::vector<Case>& cases);

/// The same for every input that has the same bytes.
[[nodiscard]] std::uint64_t seed_from(std::string_view input);

}  // namespace samestep::fuzz
