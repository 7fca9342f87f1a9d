#include "harness/candidates/implementation.hpp"

namespace samestep {

bool runs_same_code(const Implementation& a, const Implementation& b, const Op& op) {
  const auto first = a.built_in();
  const auto second = b.built_in();
  if (!first || !second || first->rules != second->rules) return false;
  return first->storage == second->storage || op.reads != Reads::storage;
}

}  // namespace samestep
