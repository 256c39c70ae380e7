#include "linalg/cholesky.hpp"

#include "base/blas.hpp"
#include "base/denormals.hpp"
#include "base/error.hpp"
#include "base/pool.hpp"
#include "simd/cholesky.hpp"
#include "simd/product.hpp"

namespace swarmfit {
namespace {

// Systems up to this size stay in cache, so packing would not pay.
constexpr Index kUnblockedSize = 192;
constexpr Index kPanelRows = 96;
static_assert(kPanelTaskColumns % simd::kStripMultiple == 0);

void eliminate_unblocked(MatrixView system, Index pivots, double least_pivot) {
  const FlushDenormals flush;
  if (!simd::cholesky().eliminate(system, pivots, least_pivot)) {
    throw NumericalFailure("the matrix is not positive definite in double precision");
  }
}

void eliminate_panel(MatrixView system, Index depth, double least_pivot, double* strips) {
  const MatrixView diagonal = system.block(0, 0, depth, depth);
  const MatrixView panel = system.block(0, depth, depth, system.cols - depth);
  const MatrixView trailing = system.block(depth, depth, system.rows - depth, panel.cols);
  eliminate_unblocked(diagonal, depth, least_pivot);
  parallel_ranges(panel.cols, kPanelTaskColumns, [&](Index first, Index count) {
    const FlushDenormals flush;
    simd::cholesky().forward_solve(diagonal, panel.col_range(first, count));
    simd::cholesky().pack(panel.col_range(first, count), strips + first * depth);
  });
  add_panel_square(trailing, strips, depth, -1);
}

}  // namespace

void add_panel_square(MatrixView out, const double* strips, Index depth, double sign) {
  // Columns on the right are taller, so they start first.
  const Index tasks = ceil_div(out.cols, kPanelTaskColumns);
  parallel_for(tasks, [&](Index task) {
    const FlushDenormals flush;
    const Index first = (tasks - 1 - task) * kPanelTaskColumns;
    simd::cholesky().update(out, strips, depth, first,
                            std::min(kPanelTaskColumns, out.cols - first), sign);
  });
}

Matrix make_system(Index size, Index right_sides) {
  return Matrix(size, size + right_sides, round_up(size + right_sides, 8) | 8);
}

void eliminate(MatrixView system, Index pivots, double least_pivot) {
  Matrix strips;
  if (system.rows > kUnblockedSize) {
    strips = Matrix(kPanelRows, round_up(system.cols, simd::kStripMultiple));
  }
  while (pivots > 0 && system.rows > kUnblockedSize) {
    const Index depth = std::min(pivots, kPanelRows);
    eliminate_panel(system, depth, least_pivot, strips.data);
    system = system.block(depth, depth, system.rows - depth, system.cols - depth);
    pivots -= depth;
  }
  if (pivots > 0) eliminate_unblocked(system, pivots, least_pivot);
}

void forward_substitute(MatrixView system) {
  simd::cholesky().forward_solve(system, system.col_range(system.rows, system.cols - system.rows));
}

Matrix back_substitute(ConstView system) {
  constexpr Index kBand = 8;
  const FlushDenormals flush;
  const Index size = system.rows, sides = system.cols - size;
  Matrix solution(sides, size), known(kBand, sides);
  for (Index end = size; end > 0; end -= kBand) {
    const Index first = std::max<Index>(0, end - kBand);
    simd::product().dot_rows(known, system.block(first, end, end - first, size - end),
                             solution.col_range(end, size - end));
    for (Index i = end - 1; i >= first; --i) {
      for (Index side = 0; side < sides; ++side) {
        double rest = system[i][size + side] - known[i - first][side];
        for (Index j = end - 1; j > i; --j) rest -= system[i][j] * solution[side][j];
        solution[side][i] = rest * system[i][i];
      }
    }
  }
  return solution;
}

std::vector<double> inverse_diagonal_tail(ConstView system, Index count) {
  std::vector<double> diagonal(count, 0.0);
  // Entry i is the squared length of inverse(U') e_i, which is zero above row i.
  parallel_ranges(count, simd::kStripMultiple, [&](Index first, Index width) {
    const FlushDenormals flush;
    const Index height = count - first, corner = system.rows - height;
    Matrix columns = Matrix::filled(height, width, 0);
    for (Index j = 0; j < width; ++j) columns[j][j] = 1;
    simd::cholesky().forward_solve(system.block(corner, corner, height, height), columns);
    for (Index i = 0; i < height; ++i) {
      for (Index j = 0; j < width; ++j) diagonal[first + j] += columns[i][j] * columns[i][j];
    }
  });
  return diagonal;
}

Matrix gram_root(MatrixView gram, std::vector<Index>* order) {
  const int size = gram.rows, stride = gram.stride;
  const double default_tolerance = -1;
  std::vector<int> pivots(size);
  std::vector<double> work(2 * size);
  int rank = 0, info = 0;
  blas.dpstrf("L", &size, gram.data, &stride, pivots.data(), &rank, &default_tolerance, work.data(),
              &info);
  Matrix root = Matrix::filled(size, std::max(rank, 1), 0);
  for (Index k = 0; k < rank; ++k) {
    for (Index i = k; i < size; ++i) root[pivots[i] - 1][k] = gram[k][i];
  }
  for (Index k = 0; order && k < rank; ++k) order->push_back(pivots[k] - 1);
  return root;
}

}  // namespace swarmfit
