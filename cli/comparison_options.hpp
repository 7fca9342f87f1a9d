#pragma once

#include "cli/command.hpp"
#include "harness/explain/comparison.hpp"

namespace samestep::cli {

/// `--compare` and `--ignore`.
class ComparisonOptions {
 public:
  void declare(Options& options);

  /// None if neither was given.
  [[nodiscard]] std::optional<Comparison> chosen() const;

 private:
  std::optional<Scope> scope_;
  std::vector<std::string> ignored_;
};

}  // namespace samestep::cli
