#pragma once

#include "steps/table.hpp"

namespace swarmfit {

// A model that cross-validates some columns of a table faster than it would a copy of them.
class PredictsFromColumns {
 public:
  // Every row's held-out prediction, in the partition's order.
  virtual Matrix predict_from_columns(const Table&, std::span<const Index> columns,
                                      const Partition&) const = 0;

 protected:
  ~PredictsFromColumns() = default;
};

}  // namespace swarmfit
