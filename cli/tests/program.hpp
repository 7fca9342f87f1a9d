/// Running the `samestep` program as a user does.
#pragma once

#include <string>
#include <vector>

#include "platform/process.hpp"

namespace samestep::testing {

struct Run {
  std::string ending;  ///< "exit status 0".
  std::string output;
  std::string errors;

  [[nodiscard]] bool ended_with(int status) const { return ending == "exit status " + std::to_string(status); }
  [[nodiscard]] bool printed(std::string_view words) const { return output.find(words) != std::string::npos; }
  [[nodiscard]] bool was_refused(std::string_view words) const {
    return ended_with(2) && errors.find(words) != std::string::npos;
  }
};

inline Run run_to_end(Process process, std::string_view input = {}) {
  Run run;
  while (true) {
    if (input.empty()) process.close_input();
    const auto ending = process.ending();
    const Process::Traffic traffic = process.exchange(input, ending ? 0 : 0.05);
    input.remove_prefix(traffic.sent);
    run.output += traffic.output;
    run.errors += traffic.errors;
    if (!ending || !traffic.output.empty() || !traffic.errors.empty()) continue;
    run.ending = ending->text;
    return run;
  }
}

inline Run run_samestep(const std::vector<std::string>& arguments, std::string_view input = {}) {
  return run_to_end(Process(PATH_OF_SAMESTEP, arguments), input);
}

}  // namespace samestep::testing
