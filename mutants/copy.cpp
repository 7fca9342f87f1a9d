#include "mutants/copy.hpp"

namespace mutants {

Copy copy() { return {selector, samestep::open_world, samestep::built_in, samestep::op_named}; }

}  // namespace mutants
