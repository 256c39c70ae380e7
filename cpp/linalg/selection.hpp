#pragma once

#include <span>

#include "base/view.hpp"

namespace swarmfit {

// The value that sorting would put at `rank`. The values may be reordered, and hold no NaN.
double value_at_rank(std::span<double> values, Index rank);

}  // namespace swarmfit
