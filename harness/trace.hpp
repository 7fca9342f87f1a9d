/// The inner calls of one case, as text that any implementation can produce.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/math/position.hpp"

namespace samestep {

class Engine;
struct Op;

/// One call, noted when it returns: inner calls come before the call that made them.
struct TraceLine {
  int depth = 0;        ///< How many traced calls were still in progress around it.
  std::string name;     ///< "find_collisions".
  std::string subject;  ///< The cell or shape that it tested, or "-".
  std::string result;   ///< "slid", "true", or a vector's bits. It has no spaces.
  CellId cell{};        ///< With `origin`, the candidate position on return.
  Vec origin;
  std::string detail;  ///< Such as "path 5" or "polygon 12". Only in a detailed trace.
};

using Trace = std::vector<TraceLine>;

enum class TraceLevel : std::uint8_t {
  portable,  ///< The calls that ACE's recorded traces list, which any port is likely to have.
  detailed,  ///< Also cell lists, objects and the tree queries inside the dispatcher, with their polygons.
};

/// Runs a case on an engine and gives its calls, up to the error if it has no answer.
[[nodiscard]] Trace trace_case(Engine& engine, const Op& op, const void* in, TraceLevel level);

/// "depth name subject result cell x y z", with the floats as bits, and then the detail if there is one.
[[nodiscard]] std::string to_text(const TraceLine& line);
[[nodiscard]] std::optional<TraceLine> parse_trace_line(std::string_view text);

/// Whether the two agree to the bit. Any NaN equals any other.
[[nodiscard]] bool same_call(const TraceLine& a, const TraceLine& b);

}  // namespace samestep
