// Kernel ridge predictions for one fold and any C, from one decomposition of its kernel.
#pragma once

#include "models/kernel.hpp"

namespace swarmfit {

// All that predictions need, in the basis that makes the training rows' kernel tridiagonal. Its
// columns are the two diagonals, the targets, and each test row's kernel values.
Matrix turn_fold(const Kernel& kernel, const Split& split, ConstView targets,
                 std::span<const double> weights);

// The outputs for the test rows. Throws NumericalFailure if the ridge is lost in rounding.
Matrix predict_turned_fold(ConstView turned, Index target_count, double c);

}  // namespace swarmfit
