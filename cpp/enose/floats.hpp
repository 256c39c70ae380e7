#pragma once

#include "steps/curves.hpp"

namespace swarmfit {

// (reading - mean) / scale in float32, from a row of each in `scaling`, which may be empty.
Joined<float> as_floats(const Curves& curves, ConstView scaling);

}  // namespace swarmfit
