#include "swarm/covariance.hpp"

#include <cmath>

#include "linalg/cholesky.hpp"
#include "simd/gaussian.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

Matrix identity(Index dim) {
  Matrix matrix = make_system(dim, 0);
  std::fill_n(matrix.data, dim * matrix.stride, 0);
  for (Index i = 0; i < dim; ++i) matrix[i][i] = 1;
  return matrix;
}

// Calls body(first, count) for bands of columns. An upper triangle has first + count rows there.
template <class Body>
void for_each_band(Index dim, const Body& body) {
  const Index band = simd::product().strip;
  for (Index first = 0; first < dim; first += band) body(first, std::min(band, dim - first));
}

}  // namespace

Covariance::Covariance(Index dim, bool diagonal)
    : diagonal_(diagonal),
      matrix_(diagonal ? Matrix::filled(1, dim, 1) : identity(dim)),
      factor_(diagonal ? Matrix() : identity(dim)),
      deviations_(dim, 1) {}

void Covariance::shape(ConstView normals, MatrixView steps) const {
  if (diagonal_) {
    for (Index i = 0; i < normals.rows; ++i) {
      simd::gaussian().multiply(normals[i], deviations_.data(), normals.cols, steps[i]);
    }
    return;
  }
  for_each_band(normals.cols, [&](Index first, Index count) {
    simd::product().multiply({steps.col_range(first, count), normals.col_range(0, first + count),
                              factor_.block(0, first, first + count, count)});
  });
}

void Covariance::update(double decay, ConstView steps, const double* weights, MatrixView work) {
  const Index dim = steps.cols;
  // A decay of 0 would lose the matrix's scale.
  gain_ *= std::max(decay, 1e-30);
  work = work.row_range(0, steps.rows);
  if (diagonal_) {
    for (Index i = 0; i < steps.rows; ++i)
      simd::gaussian().multiply(steps[i], steps[i], dim, work[i]);
    simd::product().multiply({matrix_, {weights, 1, steps.rows}, work, false, 1 / gain_, true});
    return;
  }
  for (Index i = 0; i < steps.rows; ++i)
    simd::rows().shift_scale(steps[i], dim, 0, weights[i], work[i]);
  for_each_band(dim, [&](Index first, Index count) {
    simd::product().multiply({matrix_.block(0, first, first + count, count),
                              work.col_range(0, first + count), steps.col_range(first, count), true,
                              1 / gain_, true});
  });
}

bool Covariance::factorise() {
  const Index dim = matrix_.cols;
  simd::rows().shift_scale(matrix_.data, matrix_.rows * matrix_.stride, 0, std::exchange(gain_, 1),
                           matrix_.data);
  for (Index j = 0; j < dim; ++j) {
    const double variance = matrix_[diagonal_ ? 0 : j][j];
    if (!(variance > 1e-200 && variance < 1e200)) return false;
    deviations_[j] = std::sqrt(variance);
  }
  if (diagonal_) return true;
  std::copy_n(matrix_.data, dim * matrix_.stride, factor_.data);
  try {
    eliminate(factor_, dim, 0);
  } catch (const NumericalFailure&) {
    return false;
  }
  for (Index i = 0; i < dim; ++i) {
    std::fill_n(factor_[i], i, 0);
    factor_[i][i] = 1 / factor_[i][i];
  }
  return true;
}

}  // namespace swarmfit
