#pragma once

#include <stdexcept>
#include <string>

namespace samestep {

/// Bad input, or a stated limit passed. The message is for the user: it names the file, the place and the cause, from
/// the outside in, as in "town.json: shape 0x01000009: leaf 3 names polygon 12, which does not exist".
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message);

  /// The same error, said to have happened in `place`.
  [[nodiscard]] Error within(const std::string& place) const;
};

/// A question that has no answer: it names something that the world lacks, or passes a stated limit. The world itself
/// is sound, so other questions can still be asked.
class Refusal : public Error {
 public:
  using Error::Error;
};

}  // namespace samestep
