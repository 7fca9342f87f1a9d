/// The ops as C structs, for plug-ins.
#pragma once

#include <cstdint>
#include <string>

#include "harness/ops/op.hpp"

namespace samestep {

/// The text of include/samestep/ops.h.
[[nodiscard]] std::string c_header();

/// What a plug-in states to show that it was built against this op's structs.
[[nodiscard]] std::uint64_t c_layout_hash(const Op& op);

}  // namespace samestep
