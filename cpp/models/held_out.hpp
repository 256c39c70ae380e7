// Cross-validated kernel ridge predictions from shared parts of one Cholesky factorisation.
//
// Eliminating one half of the folds leaves a smaller problem of the same form for the other half.
// Recursing both ways costs 0.66 n^3 flops for 5 folds and 0.78 n^3 for leave-one-out. Each fold
// still gets a true factorisation of its own training rows, and never meets its own targets.
#pragma once

#include <span>

#include "base/matrix.hpp"

namespace swarmfit {

// `system` holds kernel plus ridge, with a spare right-hand column a target, and is overwritten.
// Fold k is rows starts[k] to starts[k + 1]; there are at least two.
Matrix held_out_predictions(MatrixView system, ConstView targets, std::span<const Index> starts,
                            double least_pivot);

}  // namespace swarmfit
