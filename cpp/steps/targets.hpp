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

  Targets() = default;
  Targets(std::span<const Index> class_numbers, ConstView values);

  Targets take(std::span<const Index> rows) const;
  Index class_count() const { return std::ssize(classes); }
  std::vector<Index> class_sizes() const;
  // One column a class: 1 for the row's own, and `other` elsewhere.
  Matrix indicators(double other) const;
  // Refuses targets that are not of the wanted kind, or are not one a row.
  void require_rows(Index rows, bool as_classes) const;
};

// Returns the distinct values in ascending order, and writes the position of each value among them.
std::vector<Index> rank_values(std::span<const Index> values, Index* ranks);

}  // namespace swarmfit
