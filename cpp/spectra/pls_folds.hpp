// PLS on all folds at once, for a search among subsets of the columns. The table is held by
// columns, so a subset is a list and needs no copy, and each pass over it serves several folds.
#pragma once

#include "steps/column_subsets.hpp"

namespace swarmfit {

// Every row's held-out prediction of `y`. Both are in the partition's order. A table must always
// come with the same partition.
Matrix pls_held_out(const ColumnSubset& subset, const Partition& partition, ConstView y,
                    Index components);

// The same for every count up to `components`, side by side. The rows come fold after fold, and
// `starts` has where each fold begins, and the end.
Matrix pls_held_out_by_components(ConstView x, ConstView y, std::span<const Index> starts,
                                  Index components);

}  // namespace swarmfit
