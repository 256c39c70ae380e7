// Exact held-out outputs of an RBF KELM for every C, from one decomposition of its kernel.
#pragma once

#include "steps/targets.hpp"

namespace swarmfit {

struct BestRidge {
  double c = 0;
  // The mean squared error, for classes plus the share of rows that are wrong.
  double loss = 0;
  // Each row's outputs from a fit without its group. For classes they aim at 0 and 1.
  Matrix outputs;
};

// exp(-gamma * distances)
struct RbfKernel {
  ConstView distances;
  double gamma;
};

// The best of `cs` for each kernel, on the pool. Numbers are centred on the mean of the rows that
// each fit learns from.
std::vector<BestRidge> best_ridges(std::span<const RbfKernel> kernels, const Targets& targets,
                                   std::span<const double> cs);

}  // namespace swarmfit
