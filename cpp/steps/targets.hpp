#pragma once

#include <span>
#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

// What a Step learns to predict: classes, numbers, both readings of one column, or nothing.
struct Targets {
  // Each row's class, counted among the classes that these rows have.
  std::vector<Index> labels;
  // Each of those classes' number in the whole data set, ascending.
  std::vector<Index> classes;
  Matrix numbers;
  // How much each row counts; empty if all count as 1. A model is given no row of weight 0.
  std::vector<double> weights;
  // Equal for rows that a Step's own folds must keep together; empty if each row stands alone.
  std::vector<Index> groups;

  Targets() = default;
  Targets(std::span<const Index> class_numbers, ConstView values);

  Targets take(std::span<const Index> rows) const;
  double weight(Index row) const { return weights.empty() ? 1 : weights[row]; }
  Index class_count() const { return std::ssize(classes); }
  std::vector<Index> class_sizes() const;
  // One column a class: 1 for the row's own, and `other` elsewhere.
  Matrix indicators(double other) const;
  // Refuses targets that are not of the wanted kind, or are not one a row.
  void require_rows(Index rows, bool as_classes) const;
};

// The values at `rows`; none if there are no values.
template <class Values>
auto take_values(const Values& values, std::span<const Index> rows) {
  std::vector<typename Values::value_type> taken(values.empty() ? 0 : rows.size());
  for (std::size_t i = 0; i < taken.size(); ++i) taken[i] = values[rows[i]];
  return taken;
}

// Returns the distinct values in ascending order, and writes the position of each value among them.
std::vector<Index> rank_values(std::span<const Index> values, Index* ranks);

}  // namespace swarmfit
