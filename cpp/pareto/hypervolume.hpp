#pragma once

#include <span>

#include "base/view.hpp"

namespace swarmfit {

// The exact volume that the rows dominate below the reference point. A row that is not finite, or
// not below the reference in every objective, adds nothing.
double hypervolume(ConstView values, std::span<const double> reference);

}  // namespace swarmfit
