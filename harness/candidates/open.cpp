#include "harness/candidates/open.hpp"

#include "harness/candidates/built_in.hpp"

namespace samestep {

std::shared_ptr<const Implementation> open_implementation(std::string_view name, const OutsideOptions& /*options*/) {
  return built_in(name);
}

}  // namespace samestep
