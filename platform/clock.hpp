#pragma once

namespace samestep {

/// Seconds since some fixed moment, on a clock that is never set back. For reports and time limits, never for results.
[[nodiscard]] double steady_seconds();

}  // namespace samestep
