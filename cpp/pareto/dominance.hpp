// Pareto dominance among the rows of a matrix of finite objectives, all to be minimised.
#pragma once

#include <limits>
#include <vector>

#include "base/view.hpp"

namespace swarmfit {

using RowNumbers = std::vector<Index>;

RowNumbers all_rows(ConstView values);

// The first `most` non-dominated fronts of `rows`, each in lexicographic order. Of equal rows the
// last dominates the others, so that copies cannot fill a front, and newcomers cross plateaus.
std::vector<RowNumbers> sort_into_fronts(ConstView values, const RowNumbers& rows,
                                         Index most = std::numeric_limits<Index>::max());

RowNumbers non_dominated(ConstView values, const RowNumbers& rows);

}  // namespace swarmfit
