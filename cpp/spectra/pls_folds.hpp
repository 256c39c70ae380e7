// PLS on all folds at once, for a search among subsets of the columns. The table is held by
// columns, so a subset is a list and needs no copy, and each pass over it serves several folds.
#pragma once

#include "steps/table.hpp"

namespace swarmfit {

// Every row's held-out prediction of `y`. Both are in the partition's order. A table must always
// come with the same partition.
Matrix pls_held_out(const Table& table, std::span<const Index> columns, const Partition& partition,
                    ConstView y, Index components);

}  // namespace swarmfit
