/// Cases that reach a branch or a tie which drawing and steering find seldom or never. They are kept in rarities.json,
/// and are built from the town's models. `rules` there only tells a reader, and `replay`, what the branch lies behind:
/// a sweep runs them under its own. `make mutants` fails if one no longer does its job.
#pragma once

#include <span>

#include "harness/ops/op.hpp"
#include "harness/schema/values.hpp"

namespace samestep::generate {

/// Inputs of `op`. Most ops have none.
[[nodiscard]] std::span<const Value> rarities_of(const Op& op);

}  // namespace samestep::generate
