/// A built-in implementation behind the C interface, so that another build of the engine can be swept as a plug-in.
#pragma once

#include "include/samestep/plugin.h"

namespace samestep {

/// What `samestep_plugin_entry` returns to offer "flat", "graph@original" or the like. A library offers one.
[[nodiscard]] const samestep_plugin* as_plugin(const char* built_in_name);

}  // namespace samestep
