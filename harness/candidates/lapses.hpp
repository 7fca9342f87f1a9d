#pragma once

#include "harness/candidates/implementation.hpp"

namespace samestep {

/// Null if the case has none.
[[nodiscard]] const Lapse* lapse_of(const Answers& answers, std::size_t index);

/// Its cause, the missing fields and its details, perhaps on several lines.
[[nodiscard]] std::string to_text(const Lapse& lapse);

}  // namespace samestep
