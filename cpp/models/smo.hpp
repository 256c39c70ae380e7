// The dual of a two-class support vector machine, by sequential minimal optimisation with the
// second-order choice of pairs (Fan, Chen and Lin, 2005).
#pragma once

#include "models/kernel_rows.hpp"

namespace swarmfit {

struct SmoLimits {
  double tolerance;
  Index iterations;
};

struct SvmSolution {
  Matrix values;
  double bias;
  Index steps;

  // The decision on a point is the sum of coefficient times kernel value, plus the bias.
  std::span<const double> coefficients() const { return {values[0], values[1]}; }
  // The decision on each of the problem's own points.
  const double* decisions() const { return values[1]; }
};

// Point i has the class signs[i], +1 or -1, and the penalty costs[i]; a cost of 0 leaves it out.
// `start` is empty, or holds coefficients to begin from, which need not be feasible.
SvmSolution solve_svm(KernelRows& kernel, std::span<const double> signs,
                      std::span<const double> costs, std::span<const double> start,
                      SmoLimits limits);

}  // namespace swarmfit
