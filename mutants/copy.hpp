/// A second copy of samestep in a shared library, whose physics is compiled with faults or with counters.
///
/// The program that loads it keeps the plain code, so what its generators run to steer is neither mutated nor counted.
#pragma once

#include "harness/candidates/built_in.hpp"
#include "mutants/selector.hpp"

namespace mutants {

/// The copy's own functions. Inputs and outputs have the same layout on both sides.
struct Copy {
  Selector& selector;
  decltype(&samestep::open_world) open_world;
  decltype(&samestep::built_in) built_in;
  decltype(&samestep::op_named) op_named;
};

[[gnu::visibility("default")]] Copy copy();

}  // namespace mutants
