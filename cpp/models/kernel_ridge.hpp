// The solution of (K + I / C) B = T, however K was come by.
#pragma once

#include <functional>
#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

struct RidgeSolution {
  // A row a target.
  Matrix coefficients;
  // Less than asked for, if so small a ridge was lost in the kernel's rounding error.
  double c;
  double temperature = 1;
};

// Leave-one-out outputs are cheap for the last rows of a factorisation. This order of a
// classifier's rows puts last the sample that its temperature is fitted on.
std::vector<Index> calibration_order(Index rows);

// Adds 1 / (c * weight) to the diagonal. Returns a floor for the pivots.
double add_ridge(MatrixView system, std::span<const double> weights, double c);

// `write_kernel` fills the upper triangle of `system`. With `labels`, a temperature is fitted.
RidgeSolution solve_ridge(MatrixView system, const std::function<void()>& write_kernel,
                          ConstView targets, std::span<const double> weights, double c,
                          std::span<const Index> labels,
                          std::span<const double> label_weights = {});

}  // namespace swarmfit
