#include "steps/targets.hpp"

#include "base/error.hpp"

namespace swarmfit {

std::vector<Index> rank_values(std::span<const Index> values, Index* ranks) {
  std::vector<Index> distinct;
  if (values.empty()) return distinct;
  const auto [least, most] = std::ranges::minmax(values);
  if (std::size_t(most) - std::size_t(least) > values.size() + 256) {
    distinct.assign(values.begin(), values.end());
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    for (const Index value : values)
      *ranks++ = std::ranges::lower_bound(distinct, value) - distinct.begin();
    return distinct;
  }
  // Values that lie close together index a table, which needs no sorting.
  std::vector<Index> table(most - least + 1, -1);
  for (const Index value : values) table[value - least] = 0;
  for (Index offset = 0; offset <= most - least; ++offset) {
    if (table[offset] < 0) continue;
    table[offset] = std::ssize(distinct);
    distinct.push_back(least + offset);
  }
  for (const Index value : values) *ranks++ = table[value - least];
  return distinct;
}

Targets::Targets(std::span<const Index> class_numbers, ConstView values)
    : numbers(Matrix::copy_of(values)) {
  labels.resize(class_numbers.size());
  classes = rank_values(class_numbers, labels.data());
  require(classes.empty() || classes[0] >= 0, "class numbers must not be negative");
}

Targets Targets::take(std::span<const Index> rows) const {
  std::vector<Index> class_numbers;
  if (!labels.empty()) {
    for (const Index row : rows) class_numbers.push_back(classes[labels[row]]);
  }
  Targets taken(class_numbers, numbers.rows ? take_rows(numbers, rows) : Matrix());
  taken.weights = take_values(weights, rows);
  taken.groups = take_values(groups, rows);
  return taken;
}

std::vector<Index> Targets::class_sizes() const {
  std::vector<Index> sizes(classes.size(), 0);
  for (const Index label : labels) ++sizes[label];
  return sizes;
}

Matrix Targets::indicators(double other) const {
  Matrix result = Matrix::filled(std::ssize(labels), class_count(), other);
  for (Index i = 0; i < result.rows; ++i) result[i][labels[i]] = 1;
  return result;
}

void Targets::require_rows(Index rows, bool as_classes) const {
  const Index count = as_classes ? std::ssize(labels) : numbers.cols > 0 ? numbers.rows : 0;
  require(count == rows, "y must hold ", as_classes ? "a class" : "numbers", " for each of the ",
          rows, " rows of X, got ", count);
  require(!as_classes || class_count() > 1, "y has only one class",
          weights.empty() ? "" : " with a positive sample_weight", "; at least 2 are needed");
}

}  // namespace swarmfit
