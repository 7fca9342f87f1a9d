/// The part of the page that explains one mismatch. For reports/page/ only.
#pragma once

#include "harness/artifacts/artifact.hpp"
#include "reports/page/html.hpp"

namespace samestep::reports {

/// The findings, the fields, the picture, the traces, the input and `replay`, the command that replays it.
[[nodiscard]] Html mismatch_html(const Artifact& artifact, const std::string& replay);

}  // namespace samestep::reports
