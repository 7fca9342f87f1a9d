/// Whether a package was baked from a world. It does not record its source, so this goes by what the two hold.
#pragma once

#include <optional>

#include "harness/world.hpp"

namespace samestep {

/// Throws unless the two have the same landblocks.
void refuse_foreign_package(const flat::Package& package, const world::Source& source);

/// A warning, if `world` has both a source and a package, and a sample of its assets differs from a fresh bake.
[[nodiscard]] std::optional<std::string> stale_package_note(const OpenWorld& world);

}  // namespace samestep
