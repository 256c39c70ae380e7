// Kernel ridge predictions for one fold and any C, from one decomposition of its kernel.
#pragma once

#include <functional>
#include <span>

#include "base/matrix.hpp"

namespace swarmfit {

// Writes the kernel between one row and some others.
using KernelRow = std::function<void(Index row, std::span<const Index> others, double* out)>;

// All that predictions need, in the basis that makes the training rows' kernel tridiagonal. Its
// columns are the two diagonals, the targets, and each test row's kernel values. `targets` and
// `weights` are the training rows'.
Matrix turn_fold(const KernelRow& kernel, std::span<const Index> train, std::span<const Index> test,
                 ConstView targets, std::span<const double> weights);

// The outputs for the test rows. Throws NumericalFailure if the ridge is lost in rounding.
Matrix predict_turned_fold(ConstView turned, Index target_count, double c);

}  // namespace swarmfit
