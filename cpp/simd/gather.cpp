#include "simd/gather.hpp"

#include "simd/vector.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;
constexpr int kWidth = kLanes<double>;

template <class T>
SWARMFIT_INLINE void gather_each(const T* x, Index row_step, Index col_step, MatrixView out) {
  for (Index i = 0; i < out.rows; ++i, x += row_step) {
    double* __restrict row = out[i];
    for (Index j = 0; j < out.cols; ++j) row[j] = x[j * col_step];
  }
}

// Interleaving the two halves of a square, once for each halving of its side, transposes it.
template <class T>
SWARMFIT_INLINE void transpose_square(const T* x, Index col_step, double* out, Index stride) {
  V lines[kWidth];
  unroll<kWidth>([&](auto k)
                     SWARMFIT_INLINE_LAMBDA { lines[k] = V::load_unaligned(x + k * col_step); });
  unroll<__builtin_ctz(kWidth)>([&](auto) SWARMFIT_INLINE_LAMBDA {
    V next[kWidth];
    unroll<kWidth / 2>([&](auto k) SWARMFIT_INLINE_LAMBDA {
      next[2 * k] = xsimd::zip_lo(lines[k], lines[k + kWidth / 2]);
      next[2 * k + 1] = xsimd::zip_hi(lines[k], lines[k + kWidth / 2]);
    });
    unroll<kWidth>([&](auto k) SWARMFIT_INLINE_LAMBDA { lines[k] = next[k]; });
  });
  unroll<kWidth>([&](auto k)
                     SWARMFIT_INLINE_LAMBDA { lines[k].store_unaligned(out + k * stride); });
}

template <class T>
void gather(const T* x, Index row_step, Index col_step, MatrixView out) {
  if (col_step == 1 && row_step == out.cols && out.stride == out.cols) {
    out = {out.data, 1, out.rows * out.cols};
  }
  if (col_step == 1) {
    if (out.cols < kWidth) return gather_each(x, row_step, 1, out);
    for (Index i = 0; i < out.rows; ++i, x += row_step) {
      double* row = out[i];
      for (Index j = 0; j + kWidth < out.cols; j += kWidth) {
        V::load_unaligned(x + j).store_unaligned(row + j);
      }
      V::load_unaligned(x + out.cols - kWidth).store_unaligned(row + out.cols - kWidth);
    }
    return;
  }
  if (row_step != 1 || out.rows < kWidth || out.cols < kWidth) {
    return gather_each(x, row_step, col_step, out);
  }
  // The hardware does not foresee jumps from column to column.
  constexpr Index kAhead = 16;
  // The last square of each direction overlaps the one before.
  for (Index left = 0; left < out.cols; left += kWidth) {
    const Index j = lesser(left, out.cols - kWidth), later = lesser(j + kAhead, out.cols - kWidth);
    for (Index top = 0; top < out.rows; top += kWidth) {
      const Index i = lesser(top, out.rows - kWidth);
      unroll<kWidth>([&](auto k) SWARMFIT_INLINE_LAMBDA {
        __builtin_prefetch(x + (later + k) * col_step + i + kWidth - 1);
      });
      transpose_square(x + j * col_step + i, col_step, out[i] + j, out.stride);
    }
  }
}

}  // namespace

const GatherKernels gather_table = {gather<double>, gather<float>};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
