// Matrix products: only upper_gram calls BLAS, which must then be held to one thread.
#pragma once

#include "base/matrix.hpp"

namespace swarmfit {

// out = left * right', on the calling thread.
void dot_rows(MatrixView out, ConstView left, ConstView right);
// The same, with `center` taken from each row of `left`.
void dot_centered_rows(MatrixView out, ConstView left, const double* center, ConstView right);

// The upper triangle of out = rows * rows', in tiles on the pool.
void upper_gram(MatrixView out, ConstView rows);

// Copies the upper triangle of a square matrix onto the lower.
void mirror_upper(MatrixView square);

}  // namespace swarmfit
