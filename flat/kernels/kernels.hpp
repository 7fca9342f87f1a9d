#pragma once

#include <memory>

#include "core/cells/kernels.hpp"

namespace samestep::flat {

/// Kernels that give the bits of the plain ones sooner. They serve only worlds that the flat storage loaded.
[[nodiscard]] std::unique_ptr<Kernels> tuned_kernels();

}  // namespace samestep::flat
