#include "harness/candidates/lapses.hpp"

#include <algorithm>

namespace samestep {

const Lapse* lapse_of(const Answers& answers, std::size_t index) {
  const auto found = std::lower_bound(answers.lapses.begin(), answers.lapses.end(), index,
                                      [](const Lapse& lapse, std::size_t i) { return lapse.index < i; });
  return found != answers.lapses.end() && found->index == index ? &*found : nullptr;
}

std::string to_text(const Lapse& lapse) {
  std::string text = lapse.cause;
  for (std::size_t i = 0; i < lapse.missing.size(); ++i) text += (i == 0 ? ": " : ", ") + lapse.missing[i];
  return lapse.details.empty() ? text : text + ": " + lapse.details;
}

}  // namespace samestep
