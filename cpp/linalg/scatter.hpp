// Products of centred data, centred a panel at a time so that no copy is made.
#pragma once

#include "base/matrix.hpp"
#include "simd/projection.hpp"

namespace swarmfit {

// The upper triangle of out[i][j] = (x[i] - center) . (x[j] - center).
void upper_centered_gram(MatrixView out, ConstView x, const double* center);

// The upper triangle of out = R'R, where R[i] = x[i] - centers[labels[i]].
void upper_within_scatter(MatrixView out, ConstView x, ConstView centers, const Index* labels);

// out += weights' * rows, on the calling thread.
void add_weighted_sums(const simd::ListedRows& rows, ConstView weights, MatrixView out);

}  // namespace swarmfit
