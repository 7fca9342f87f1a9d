#include "world/format.hpp"

#include <fmt/format.h>

namespace samestep {

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace samestep
