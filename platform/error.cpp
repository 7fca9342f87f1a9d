#include "platform/error.hpp"

namespace samestep {

Error::Error(const std::string& message) : std::runtime_error(message) {}

Error Error::within(const std::string& place) const { return Error(place + ": " + what()); }

}  // namespace samestep
