#include "simd/product.hpp"

#include "simd/tile.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

// This many rows of one strip of `right` stay in the first-level cache.
constexpr Index kDepthBlock = 128;

template <class T, int Rows, int Vectors, class Last>
void multiply_tile(const Product<T>& job, Index row, Index col, Index start, Last last) {
  const Index row_step = job.transpose_left ? 1 : job.left.stride;
  const Index depth_step = job.transpose_left ? job.left.stride : 1;
  Tile<T, Rows, Vectors, Last> tile(last);
  tile.accumulate(job.left.data + row * row_step + start * depth_step, row_step, depth_step,
                  job.right[start] + col, job.right.stride,
                  lesser(kDepthBlock, job.right.rows - start));
  const View<T> out = job.out.block(row, col, Rows, 0);
  const Vec<T> scale(job.scale);
  if (job.accumulate || start > 0) {
    tile.each([&](Index r, Index c, Vec<T> sum, auto lanes) SWARMFIT_INLINE_LAMBDA {
      lanes.store(out[r] + c, xsimd::fma(scale, sum, lanes.load(out[r] + c)));
    });
  } else {
    tile.each([&](Index r, Index c, Vec<T> sum, auto lanes)
                  SWARMFIT_INLINE_LAMBDA { lanes.store(out[r] + c, scale * sum); });
  }
}

template <class T>
void multiply(const Product<T>& job) {
  for (Index start = 0; start == 0 || start < job.right.rows; start += kDepthBlock) {
    for_each_column_tile<T>(job.out.cols, [&](Index col, auto vectors, auto last) {
      for_each_row_tile<kTileRows<vectors>>(job.out.rows, [&](Index row, auto rows) {
        multiply_tile<T, rows, vectors>(job, row, col, start, last);
      });
    });
  }
}

// `center` is a row to subtract from those of `left`, or nullptr.
template <int Rows, int Cols, class Center>
SWARMFIT_INLINE void dot_tile(MatrixView out, ConstView left, Center center, ConstView right) {
  Vec<double> sums[Rows * Cols];
  unroll<Rows * Cols>([&](auto k) SWARMFIT_INLINE_LAMBDA { sums[k] = 0.0; });
  for_each_vector<double>(left.cols, [&](Index k, auto lanes) SWARMFIT_INLINE_LAMBDA {
    unroll<Rows>([&](auto i) SWARMFIT_INLINE_LAMBDA {
      auto factor = lanes.load(left[i] + k);
      if constexpr (std::is_pointer_v<Center>) factor -= lanes.load(center + k);
      unroll<Cols>([&](auto j) SWARMFIT_INLINE_LAMBDA {
        sums[i * Cols + j] = xsimd::fma(factor, lanes.load(right[j] + k), sums[i * Cols + j]);
      });
    });
  });
  double dots[Rows * Cols];
  sum_lanes<Rows * Cols>(sums, dots);
  unroll<Rows * Cols>([&](auto k) SWARMFIT_INLINE_LAMBDA { out[k / Cols][k % Cols] = dots[k]; });
}

template <class Center>
SWARMFIT_INLINE void dot_rows_about(MatrixView out, ConstView left, Center center,
                                    ConstView right) {
  for_each_row_tile<4>(right.rows, [&](Index j, auto cols) {
    for_each_row_tile<lesser(8, kRegisters / 2 / cols)>(left.rows, [&](Index i, auto rows) {
      dot_tile<rows, cols>(out.block(i, j, rows, cols), left.row_range(i, rows), center,
                           right.row_range(j, cols));
    });
  });
}

void dot_rows(MatrixView out, ConstView left, ConstView right) {
  dot_rows_about(out, left, nullptr, right);
}

void dot_centered_rows(MatrixView out, ConstView left, const double* center, ConstView right) {
  dot_rows_about(out, left, center, right);
}

}  // namespace

const ProductKernels product_table = {kTileVectors * kLanes<double>, multiply<double>,
                                      multiply<float>, dot_rows, dot_centered_rows};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
