// With H = inverse(K + I / C) = U diag(1 / (w + 1 / C)) U', the residuals of the rows g in a fit
// without them are inverse(H[g, g]) (H T)[g] (An, Liu and Venkatesh, 2007).
#include "search/ridge_path.hpp"

#include <cmath>
#include <map>

#include "base/blas.hpp"
#include "base/call.hpp"
#include "base/error.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

using Groups = std::vector<std::vector<Index>>;

Groups rows_by_group(const Targets& targets, Index rows) {
  std::map<Index, std::vector<Index>> found;
  for (Index i = 0; i < rows; ++i)
    found[targets.groups.empty() ? i : targets.groups[i]].push_back(i);
  Groups groups;
  for (auto& entry : found) groups.push_back(std::move(entry.second));
  return groups;
}

// Overwrites a symmetric matrix with its eigenvectors, one a row, and returns the eigenvalues.
std::vector<double> decompose(MatrixView square) {
  const int size = square.rows, stride = square.stride;
  const int work_size = 1 + 70 * size + 2 * size * size, index_size = 3 + 5 * size;
  const Matrix work(1, work_size);
  std::vector<int> indices(index_size);
  std::vector<double> values(size);
  int info = 0;
  blas.dsyevd("V", "L", &size, square.data, &stride, values.data(), work.data, &work_size,
              indices.data(), &index_size, &info);
  if (info != 0) throw NumericalFailure("the kernel's eigenvalues did not converge");
  return values;
}

class RidgePath {
 public:
  // `sides` has a row for each right-hand side.
  RidgePath(ConstView distances, double gamma, ConstView sides) {
    const Index n = distances.rows;
    Matrix kernel = Matrix::padded(n, n);
    for (Index i = 0; i < n; ++i) simd::rows().decay(distances[i] + i, n - i, gamma, kernel[i] + i);
    values_ = decompose(kernel);
    projected_ = Matrix(sides.rows, n);
    dot_rows(projected_, sides, kernel);
    vectors_ = transposed(kernel);
    for (Index i = 0; i < n; ++i) {
      for (Index j = 0; j < n; ++j) kernel[i][j] = vectors_[i][j] * vectors_[i][j];
    }
    squares_ = std::move(kernel);
  }

  // A column a side. Throws NumericalFailure where the ridge is lost in rounding.
  Matrix residuals(double c, const Groups& groups) const {
    const Index n = vectors_.rows, sides = projected_.rows;
    if (1 / c < 1e-15 * values_.back()) throw NumericalFailure("C is too large");
    std::vector<double> gains(n);
    for (Index j = 0; j < n; ++j) gains[j] = 1 / (std::max(values_[j], 0.0) + 1 / c);
    Matrix out(n, sides);
    dot_rows(out, vectors_, scaled(projected_, gains));
    for (const std::vector<Index>& group : groups) {
      const Index size = std::ssize(group);
      if (size == 1) {
        const double diagonal = simd::rows().dot_about(squares_[group[0]], n, 0, gains.data());
        for (Index k = 0; k < sides; ++k) out[group[0]][k] /= diagonal;
        continue;
      }
      const Matrix own = take_rows(vectors_, group), system = make_system(size, sides);
      dot_rows(system.col_range(0, size), own, scaled(own, gains));
      copy(take_rows(out, group), system.col_range(size, sides));
      eliminate(system, size, 0);
      const Matrix solution = back_substitute(system);
      for (Index i = 0; i < size; ++i) {
        for (Index k = 0; k < sides; ++k) out[group[i]][k] = solution[k][i];
      }
    }
    return out;
  }

 private:
  static Matrix scaled(ConstView rows, const std::vector<double>& gains) {
    Matrix out(rows.rows, rows.cols);
    for (Index i = 0; i < rows.rows; ++i) {
      for (Index j = 0; j < rows.cols; ++j) out[i][j] = rows[i][j] * gains[j];
    }
    return out;
  }

  std::vector<double> values_;
  // A column an eigenvector.
  Matrix vectors_, squares_;
  Matrix projected_;
};

BestRidge judge_classes(double c, Matrix residuals, const Targets& targets) {
  double loss = 0;
  for (Index i = 0; i < residuals.rows; ++i) {
    double* row = residuals[i];
    loss += simd::rows().squares_about(row, residuals.cols, 0) / 4;
    for (Index k = 0; k < residuals.cols; ++k) row[k] = (k == targets.labels[i]) - row[k] / 2;
    loss += argmax(row, residuals.cols) != targets.labels[i];
  }
  return {c, loss / residuals.rows, std::move(residuals)};
}

// The targets sum to 0. The last column of `residuals` is that of a constant 1, which carries the
// shift of their mean when a group leaves.
BestRidge judge_numbers(double c, ConstView residuals, ConstView centred, const Groups& groups,
                        const Targets& targets) {
  const Index n = residuals.rows, count = residuals.cols - 1;
  BestRidge result{c, 0, Matrix(n, count)};
  for (const std::vector<Index>& group : groups) {
    for (Index k = 0; k < count; ++k) {
      double shift = 0;
      for (const Index i : group) shift += centred[i][k] / (n - std::ssize(group));
      for (const Index i : group) {
        const double residual = residuals[i][k] + shift * residuals[i][count];
        result.outputs[i][k] = targets.numbers[i][k] - residual;
        result.loss += residual * residual / (n * count);
      }
    }
  }
  return result;
}

Matrix centred_beside_ones(ConstView numbers) {
  Matrix sides = Matrix::filled(numbers.rows, numbers.cols + 1, 1);
  subtract_from_rows(numbers, column_means(numbers).data, sides.col_range(0, numbers.cols));
  return sides;
}

}  // namespace

BestRidge best_ridge(ConstView distances, double gamma, const Targets& targets,
                     std::span<const double> cs) {
  // LAPACK counts its work space in 32 bits.
  constexpr Index kMostRows = 30000;
  require(distances.rows == distances.cols, "the distances must be square");
  require(distances.rows <= kMostRows, "cannot tune on more than ", kMostRows, " rows");
  const bool classifies = !targets.labels.empty();
  targets.require_rows(distances.rows, classifies);
  const Groups groups = rows_by_group(targets, distances.rows);
  require(groups.size() > 1, "cannot cross-validate 1 group");

  const Matrix sides = classifies ? targets.indicators(-1) : centred_beside_ones(targets.numbers);
  const RidgePath path(distances, gamma, transposed(sides));
  BestRidge best;
  for (const double c : cs) {
    checkpoint();
    try {
      Matrix residuals = path.residuals(c, groups);
      BestRidge tried = classifies ? judge_classes(c, std::move(residuals), targets)
                                   : judge_numbers(c, residuals, sides, groups, targets);
      if (best.c == 0 || tried.loss < best.loss) best = std::move(tried);
    } catch (const NumericalFailure&) {
    }
  }
  if (best.c == 0) throw NumericalFailure("no C gives a kernel that can be solved");
  return best;
}

}  // namespace swarmfit
