#pragma once

#include "steps/table.hpp"

namespace swarmfit {

struct ColumnSubset {
  // Its short-lived derivatives last as long as `reference` stays the same.
  const Table& table;
  std::span<const Index> columns;
  // Columns from which many candidates differ little. Both lists ascend.
  std::span<const Index> reference;
};

// A model that cross-validates some columns of a table faster than it would a copy of them.
class PredictsFromColumns {
 public:
  // Every row's held-out prediction, in the partition's order.
  virtual Matrix predict_from_columns(const ColumnSubset&, const Partition&) const = 0;

 protected:
  ~PredictsFromColumns() = default;
};

}  // namespace swarmfit
