// The labelled rows of a stream, in slots that are reused, with the distances between them.
#pragma once

#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

// Fills in the distances from the `fresh` slots to all of `rows`, both ways round.
void update_distances(ConstView rows, std::span<const Index> fresh, MatrixView distances);

struct Comparison {
  // A row a query, and a column a labelled row.
  Matrix distances;
  // For each query, the mean of its largest cosines to labelled rows.
  std::vector<double> similarity;
};

// Only the `held` slots count as labelled. With `cosines` 0, there are no similarities.
Comparison compare(ConstView queries, ConstView rows, std::span<const Index> held, Index cosines);

}  // namespace swarmfit
