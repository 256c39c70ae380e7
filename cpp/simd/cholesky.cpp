#include "simd/cholesky.hpp"

#include "simd/tile.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

constexpr Index kWidth = kLanes<double>;
constexpr int kRows = kWidth < 4 ? 4 : kWidth;
constexpr int kVectors = kWidth < 4 ? 2 : 3;
constexpr Index kStrip = kVectors * kWidth;
static_assert(kStrip % kRows == 0 && kStripMultiple % kStrip == 0);

// Subtracts what the first `depth` rows contribute to a tile of `target`. With Solve, also divides
// by the block of `factor` on the diagonal at `row`.
template <bool Solve, int Rows, int Vectors, class Last>
void reduce_tile(ConstView factor, MatrixView target, Index row, Index depth, Last last) {
  Tile<double, Rows, Vectors, Last> tile(last);
  tile.accumulate(factor.data + row, 1, factor.stride, target.data, target.stride, depth);
  tile.each([&](auto r, Index c, Vec<double>& sum, auto lanes) SWARMFIT_INLINE_LAMBDA {
    Vec<double> value = lanes.load(target[row + r] + c) - sum;
    if constexpr (Solve) {
      unroll<r>([&](auto q) SWARMFIT_INLINE_LAMBDA {
        value = xsimd::fnma(Vec<double>(factor[row + q][row + r]), tile.sums[q][c / kWidth], value);
      });
      value *= factor[row + r][row + r];
    }
    sum = value;
  });
  tile.each([&](Index r, Index c, Vec<double> sum, auto lanes)
                SWARMFIT_INLINE_LAMBDA { lanes.store(target[row + r] + c, sum); });
}

template <bool Solve, int Rows>
void reduce_rows(ConstView factor, MatrixView target, Index row, Index depth) {
  for_each_column_tile<double, kVectors>(target.cols, [&](Index col, auto vectors, auto last) {
    reduce_tile<Solve, Rows, vectors>(factor, target.col_range(col, 0), row, depth, last);
  });
}

template <int Size>
bool factor_diagonal(MatrixView block, double least_pivot) {
  double a[Size][Size];
  unroll<Size>([&](auto i) SWARMFIT_INLINE_LAMBDA {
    unroll<Size - i>([&](auto j) SWARMFIT_INLINE_LAMBDA { a[i][i + j] = block[i][i + j]; });
  });
  bool positive = true;
  unroll<Size>([&](auto k) SWARMFIT_INLINE_LAMBDA {
    positive &= a[k][k] > least_pivot;
    // The next pivot waits for the division only; the root is taken beside it.
    const double inverse = 1 / a[k][k];
    const double inverse_root = __builtin_sqrt(a[k][k]) * inverse;
    block[k][k] = inverse_root;
    unroll<Size - k - 1>([&](auto below) SWARMFIT_INLINE_LAMBDA {
      constexpr int i = k + 1 + below;
      const double ratio = a[k][i] * inverse;
      unroll<Size - i>([&](auto j) SWARMFIT_INLINE_LAMBDA { a[i][i + j] -= ratio * a[k][i + j]; });
      block[k][i] = a[k][i] * inverse_root;
    });
  });
  return positive;
}

bool eliminate(MatrixView system, Index pivots, double least_pivot) {
  bool positive = true;
  for_each_row_tile<kRows>(pivots, [&](Index row, auto rows) {
    if (!positive) return;
    reduce_rows<false, rows>(system, system.col_range(row, rows), row, row);
    positive = factor_diagonal<rows>(system.block(row, row, rows, rows), least_pivot);
    reduce_rows<true, rows>(system, system.col_range(row + rows, system.cols - row - rows), row,
                            row);
  });
  if (!positive) return false;
  for_each_row_tile<kRows>(
      system.rows,
      [&](Index row, auto rows) {
        reduce_rows<false, rows>(system, system.col_range(row, system.cols - row), row, pivots);
      },
      pivots);
  return true;
}

void forward_solve(ConstView factor, MatrixView right) {
  for (Index col = 0; col < right.cols; col += kStrip) {
    const MatrixView strip = right.col_range(col, lesser(kStrip, right.cols - col));
    for_each_row_tile<kRows>(right.rows, [&](Index row, auto rows) {
      reduce_rows<true, rows>(factor, strip, row, row);
    });
  }
}

void pack(ConstView panel, double* strips) {
  for (Index col = 0; col < panel.cols; col += kStrip) {
    for (Index k = 0; k < panel.rows; ++k, strips += kStrip) {
      for_each_vector<double>(lesser(kStrip, panel.cols - col), [&](Index j, auto lanes) {
        lanes.load(panel[k] + col + j).store_unaligned(strips + j);
      });
    }
  }
}

template <int Rows, int Vectors, class Last>
void update_tile(MatrixView out, const double* left, const double* right, Index depth, double sign,
                 Last last) {
  Tile<double, Rows, Vectors, Last> tile(last);
  for (Index r = 0; r < Rows; ++r) {
    for (Index c = 0; c <= kStrip; c += 8) __builtin_prefetch(out[r] + c, 1, 2);
  }
  tile.accumulate(left, 1, kStrip, right, kStrip, depth);
  tile.each([&](Index r, Index c, Vec<double> sum, auto lanes) SWARMFIT_INLINE_LAMBDA {
    lanes.store(out[r] + c, xsimd::fma(Vec<double>(sign), sum, lanes.load(out[r] + c)));
  });
}

void update(MatrixView trailing, const double* strips, Index depth, Index first, Index count,
            double sign) {
  const Index end = first + count;
  const auto column = [&](Index j) { return strips + j / kStrip * kStrip * depth + j % kStrip; };
  for_each_row_tile<kRows>(lesser(trailing.rows, end), [&](Index row, auto rows) {
    // The first tile starts at the vector on the diagonal, and ends with its strip.
    for (Index col = row > first ? row / kWidth * kWidth : first; col < end;) {
      const Index width = lesser(kStrip - col % kStrip, end - col);
      for_each_column_tile<double, kVectors>(width, [&](Index, auto vectors, auto last) {
        update_tile<rows, vectors>(trailing.block(row, col, 0, 0), column(row), column(col), depth,
                                   sign, last);
      });
      col += width;
    }
  });
}

}  // namespace

const CholeskyKernels cholesky_table = {kStrip, eliminate, forward_solve, pack, update};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
