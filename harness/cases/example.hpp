#pragma once

#include "harness/cases/case.hpp"

namespace samestep {

/// A short case of the op in the built-in town, with its output, as a line of JSON.
[[nodiscard]] std::string example_case(const Op& op);

}  // namespace samestep
