#include "steps/targets.hpp"

#include "base/error.hpp"

namespace swarmfit {

Targets::Targets(std::span<const Index> class_numbers, ConstView values)
    : classes(class_numbers.begin(), class_numbers.end()), numbers(Matrix::copy_of(values)) {
  std::ranges::sort(classes);
  classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
  require(classes.empty() || classes[0] >= 0, "class numbers must not be negative");
  for (const Index number : class_numbers) {
    labels.push_back(std::ranges::lower_bound(classes, number) - classes.begin());
  }
}

Targets Targets::take(std::span<const Index> rows) const {
  std::vector<Index> class_numbers;
  if (!labels.empty()) {
    for (const Index row : rows) class_numbers.push_back(classes[labels[row]]);
  }
  return {class_numbers, numbers.rows ? take_rows(numbers, rows) : Matrix()};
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
  require(!as_classes || class_count() > 1, "y has only one class; at least 2 are needed");
}

}  // namespace swarmfit
