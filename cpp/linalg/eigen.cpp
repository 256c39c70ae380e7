#include "linalg/eigen.hpp"

#include <cmath>
#include <vector>

#include "base/call.hpp"
#include "base/error.hpp"
#include "base/indices.hpp"
#include "linalg/products.hpp"
#include "linalg/tridiagonal.hpp"
#include "simd/product.hpp"
#include "simd/projection.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

double trace(ConstView square) {
  double sum = 0;
  for (Index i = 0; i < square.rows; ++i) sum += square[i][i];
  return sum;
}

double squared_length(ConstView row) { return simd::rows().squares_about(row.data, row.cols, 0); }

// The first of the weights that count most. Rounding must not decide between equal ones.
double lead_weight(ConstView weights) {
  double largest = 0;
  for (Index i = 0; i < weights.cols; ++i) largest = std::max(largest, std::abs(weights.data[i]));
  const double* lead = weights.data;
  while (std::abs(*lead) < 0.995 * largest) ++lead;
  return *lead;
}

// A symmetric matrix as basis' * T * basis, with T tridiagonal. It has a row for each class, and
// from 5 to 50 rows this takes about half the time of LAPACK's fastest driver.
struct EigenSystem {
  // beside[i] joins i and i + 1.
  std::vector<double> diagonal, beside;
  Matrix basis;

  explicit EigenSystem(const Tridiagonal& form) : basis(form.basis()) {
    for (Index i = 0; i < basis.rows; ++i) {
      diagonal.push_back(form.diagonals()[i][0]);
      beside.push_back(form.diagonals()[i][1]);
    }
  }

  // By the QL method with implicit shifts, for a matrix whose trace is 1. The diagonal then holds
  // the eigenvalues, and the basis their vectors.
  void diagonalize() {
    const Index size = basis.rows;
    for (Index first = 0, sweeps = 0; first < size;) {
      Index last = first;
      while (last + 1 < size && std::abs(beside[last]) > 1e-18) ++last;
      if (last == first) {
        ++first;
        continue;
      }
      if (++sweeps > 50 * size) throw NumericalFailure("the eigenvalues do not converge");
      if (size > 256) checkpoint();
      sweep(first, last);
    }
  }

  void sweep(Index first, Index last) {
    auto &d = diagonal, &e = beside;
    const double half_gap = (d[first + 1] - d[first]) / (2 * e[first]);
    double g = d[last] - d[first] +
               e[first] / (half_gap + std::copysign(std::sqrt(half_gap * half_gap + 1), half_gap));
    double sine = 1, cosine = 1, moved = 0;
    e[last] = 0;
    for (Index i = last - 1; i >= first; --i) {
      const double f = sine * e[i], b = cosine * e[i], radius = std::sqrt(f * f + g * g);
      if (i + 1 < last) e[i + 1] = radius;
      d[i + 1] -= moved;
      if (radius == 0) return;
      sine = f / radius;
      cosine = g / radius;
      const double pull = (d[i] - d[i + 1]) * sine + 2 * cosine * b;
      d[i + 1] += moved = sine * pull;
      g = cosine * pull - b;
      simd::projection().rotate(basis[i], basis[i + 1], basis.cols, cosine, sine);
    }
    d[first] -= moved;
    e[first] = g;
  }
};

}  // namespace

DominantDirection::DominantDirection(MatrixView rows) : rows_(rows) {
  if (rows.rows == 1) return;
  for (Matrix* each : {&gram_, &power_, &square_}) {
    *each = Matrix::padded(std::max<Index>(rows.rows, 3), rows.rows);
    each->rows = rows.rows;
  }
}

double DominantDirection::update_gram() {
  // Updates cancel digits as the rows shrink.
  if (computed_trace_ > 0 && trace(gram_) > computed_trace_ / 100) return trace(gram_);
  dot_rows(gram_, rows_, rows_);
  return computed_trace_ = trace(gram_);
}

double DominantDirection::find(double* out) {
  const auto& product = simd::product();
  const Index size = rows_.rows;
  const double total = size == 1 ? squared_length(rows_) : update_gram();
  if (size == 1 || !(total > 0 && total < INFINITY)) {
    std::copy_n(rows_.data, rows_.cols, out);
    return total;
  }
  for (Index i = 0; i < size; ++i)
    simd::rows().shift_scale(gram_[i], size, 0, 1 / total, power_[i]);
  // With a trace of 1, the square's trace is at most the first eigenvalue. Squaring goes on until
  // that stands out so far that a few products with a vector cost less.
  const double enough = size > 24 ? 0.7 : 1 - 1e-9;
  double purity = 1;
  for (int squarings = 0; squarings < 50; ++squarings) {
    product.multiply({square_, power_, power_, false, 1 / (purity * purity)});
    std::swap(power_, square_);
    purity = trace(power_);
    if (purity > enough) break;
  }
  Index lead = 0;
  for (Index i = 1; i < size; ++i) lead = power_[i][i] > power_[lead][lead] ? i : lead;
  MatrixView mix = square_.row_range(0, 1), next = square_.row_range(1, 1);
  copy(power_.row_range(lead, 1), mix);
  const double shrink = std::pow((1 - purity) / purity, 2);
  for (double error = shrink; purity > enough && error > 1e-16; error *= shrink) {
    product.multiply({next, mix, power_, false, 1 / purity});
    std::swap(mix, next);
  }
  const double scale = std::copysign(1 / std::sqrt(squared_length(mix)), lead_weight(mix));
  product.multiply({{out, 1, rows_.cols}, mix, rows_, false, scale});
  return simd::rows().squares_about(out, rows_.cols, 0);
}

void DominantDirection::subtract(const double* weights, const double* direction) {
  const auto& product = simd::product();
  const Index size = rows_.rows;
  const ConstView along(direction, 1, rows_.cols), by(weights, 1, size);
  if (size <= 4) computed_trace_ = 0;
  if (computed_trace_ > 0) {
    // gram -= by' pull + pull' by, from the rows by, pull, by.
    double* pull = square_[1];
    product.dot_rows({pull, size, 1}, rows_, along);
    simd::rows().add_scaled(pull, weights, size, -squared_length(along) / 2, pull);
    for (const Index row : {0, 2}) copy(by, square_.row_range(row, 1));
    product.multiply({gram_, square_.row_range(0, 2), square_.row_range(1, 2), true, -1, true});
  }
  product.multiply({rows_, by, along, true, -1, true});
}

Index leading_directions(ConstView rows, MatrixView out) {
  const bool tall = rows.rows > rows.cols;
  const Index size = std::min(rows.rows, rows.cols);
  Matrix gram = Tridiagonal::room(size);
  tall ? simd::product().multiply({gram, rows, rows, true}) : dot_rows(gram, rows, rows);
  const double total = trace(gram);
  if (!(total > 0 && total < INFINITY)) {
    fill(out.row_range(0, 1), 0);
    return 1;
  }
  for (Index i = 0; i < size; ++i) simd::rows().shift_scale(gram[i], size, 0, 1 / total, gram[i]);
  EigenSystem form{Tridiagonal(std::move(gram))};
  form.diagonalize();
  const std::vector<double>& values = form.diagonal;
  std::vector<Index> order = index_range(size);
  std::ranges::sort(order, {}, [&](Index k) { return std::pair(-values[k], k); });
  Index count = 1;
  while (count < std::min(size, out.rows) && values[order[count]] > 1e-4 * values[order[0]])
    ++count;

  Matrix mixes = take_rows(form.basis, std::span(order).first(count));
  if (tall) {
    const Matrix directions = std::exchange(mixes, Matrix(count, rows.rows));
    dot_rows(mixes, directions, rows);
  }
  for (Index k = 0; k < count; ++k) {
    const MatrixView mix = mixes.row_range(k, 1);
    const double scale = std::copysign(1 / std::sqrt(squared_length(mix)), lead_weight(mix));
    simd::rows().shift_scale(mix.data, mix.cols, 0, scale, mix.data);
  }
  simd::product().multiply({out.row_range(0, count), mixes, rows});
  return count;
}

}  // namespace swarmfit
