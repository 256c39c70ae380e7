// Kernel ridge regression in the span of a few rows, the landmarks: Nyström's method (Williams and
// Seeger, 2001), or the reduced KELM. For n rows and m landmarks it takes n m^2 time and m^2
// memory.
#pragma once

#include "models/kernel.hpp"
#include "models/kernel_ridge.hpp"

namespace swarmfit {

// `count` of the rows, fewer than there are: one of each class, and the others evenly spread.
std::vector<Index> choose_landmarks(Index rows, Index count, std::span<const Index> labels);

class ReducedKernel {
 public:
  // Stores as the support in `state` those landmarks that the others do not span. `kernel` and
  // `state` must outlive the object.
  ReducedKernel(const Kernel& kernel, double gamma, ConstView x, std::span<const Index> landmarks,
                State& state);

  // As solve_ridge(), with a coefficient for each row of the support. `x` is the same table.
  RidgeSolution solve(ConstView x, ConstView targets, std::span<const double> weights, double c,
                      std::span<const Index> labels, std::span<const double> label_weights) const;

 private:
  Index rank() const { return whitening_.rows; }
  // Coordinates whose dot products are the reduced kernel.
  void features(ConstView x, MatrixView out) const;
  // The system [F'WF | F'WT] of the features F, summed over blocks of rows.
  Matrix normal_equations(ConstView x, ConstView targets, std::span<const double> weights) const;
  // Leave-one-out outputs of some rows, from the eliminated system and its solutions.
  Matrix left_out(ConstView system, ConstView solutions, ConstView x, ConstView targets,
                  std::span<const double> weights) const;

  const Kernel& kernel_;
  const State& state_;
  std::vector<Index> calibration_rows_;
  // The inverse of the support's lower Cholesky factor. Without it, the normal equations would
  // square the kernel's condition number, and lose the small ridges that spectra want.
  Matrix whitening_;
};

}  // namespace swarmfit
