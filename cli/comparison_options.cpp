#include "cli/comparison_options.hpp"

#include "cli/common.hpp"

namespace samestep::cli {

void ComparisonOptions::declare(Options& options) {
  const auto take_scope = [this](const std::string& text) { scope_ = scope_named(text); };
  const auto take_fields = [this](const std::string& text) {
    for (std::string& field : split_list(text)) ignored_.push_back(std::move(field));
  };
  options.custom("--compare", "WHAT", take_scope, "position, contact or all: how much of an output counts")
      .shown_default = "all";
  options.custom("--ignore", "FIELD", take_fields, "leave this field out of the comparison").repeats = true;
}

std::optional<Comparison> ComparisonOptions::chosen() const {
  if (!scope_ && ignored_.empty()) return std::nullopt;
  return Comparison(scope_.value_or(Scope::all), ignored_);
}

}  // namespace samestep::cli
