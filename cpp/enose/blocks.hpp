#pragma once

#include "base/view.hpp"

namespace swarmfit {

// Writes each sensor's mean over a block of readings.
void mean_of(ConstView rows, double* out);

}  // namespace swarmfit
