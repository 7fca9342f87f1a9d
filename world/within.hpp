#pragma once

#include <string>

#include "platform/error.hpp"

namespace samestep {

/// What `action` gives. An `Error` from it is said to have happened in `place`.
template <class Action>
auto within(const std::string& place, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw error.within(place);
  }
}

}  // namespace samestep
