#pragma once

#include <vector>

#include "steps/table.hpp"

namespace swarmfit {

// Writes the upper triangle of the squared distances between the rows of x.
void upper_squared_distances(ConstView x, MatrixView out);
// The same for rows that are centred already, with their squared norms.
void upper_squared_distances(ConstView rows, const double* norms, MatrixView out);

// The squared distances between all the rows of a table, through its cache.
SharedMatrix squared_distances(const Table& table);

// The median of the non-zero squared distances among at most 128 of the rows; 0 if there is none.
double median_squared_distance(ConstView x);
// The squared distances between all the rows, in units of that median.
Matrix relative_distances(ConstView x);

// `count` of the numbers below `total`, ascending and spread out with no period that ordered or
// interleaved classes could fall in step with.
std::vector<Index> spread_sample(Index total, Index count);

}  // namespace swarmfit
