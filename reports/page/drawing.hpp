/// A picture as inline SVG. For reports/page/ only.
#pragma once

#include "reports/page/picture.hpp"

namespace samestep::reports {

/// A `<figure>` for each view: the plan, the side, and from a corner. Colours come from the page's style sheet.
[[nodiscard]] std::string figures_of(const Picture& picture);

}  // namespace samestep::reports
