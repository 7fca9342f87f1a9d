/// Cases that reach a branch or a tie which drawing and steering do not find in millions of tries. They are kept in
/// rarities.json, are built from the town's models, and are listed in docs/power.md.
#pragma once

#include <span>

#include "harness/ops/op.hpp"
#include "harness/schema/values.hpp"

namespace samestep::generate {

/// Inputs of `op`. Most ops have none.
[[nodiscard]] std::span<const Value> rarities_of(const Op& op);

}  // namespace samestep::generate
