#pragma once

#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

// One row of means. A constant column gives exactly its value.
Matrix column_means(ConstView x);
// The same with a weight for each row, or with none.
Matrix column_means(ConstView x, std::span<const double> weights);

// Weights in the same proportions, whose positive ones average 1.
std::vector<double> relative_weights(std::span<const double> weights);

// Each row of x less the row `center`.
void subtract_from_rows(ConstView x, const double* center, MatrixView out);
Matrix centered(ConstView x, const double* center);

void add_to_rows(MatrixView x, const double* offsets);

// One row holding each row's squared length.
Matrix squared_norms(ConstView x);

// The position of the first largest value.
inline Index argmax(const double* values, Index count) {
  return std::max_element(values, values + count) - values;
}

}  // namespace swarmfit
