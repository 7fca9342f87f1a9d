/// The flat engine as a plug-in. The library has its own copy of the code, so building it with other flags or from
/// changed sources, and sweeping it against an ordinary samestep, shows whether any bit moved.

#include "harness/candidates/as_plugin.hpp"

const samestep_plugin* samestep_plugin_entry() { return samestep::as_plugin("flat"); }
