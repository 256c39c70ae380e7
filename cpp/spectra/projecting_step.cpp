#include "spectra/projecting_step.hpp"

#include <atomic>

#include "base/pool.hpp"
#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "simd/product.hpp"
#include "simd/spectrum.hpp"

namespace swarmfit {

void ProjectingStep::apply(const State& state, ConstView x, MatrixView out) const {
  const auto [center, directions, loadings, offsets] = projection(state, x.cols, out.cols);
  const Matrix scores = loadings.data ? Matrix(x.rows, directions.rows) : Matrix();
  dot_centered_rows(loadings.data ? MatrixView(scores) : out, x, center, directions);
  if (loadings.data) simd::product().multiply({out, scores, loadings});
  if (offsets) add_to_rows(out, offsets);
}

bool ProjectingStep::apply_by_columns(const State& state, const AnyRows& x, MatrixView out) const {
  // Long runs of a few columns: the hardware fetches ahead in them, and a block stays in cache.
  constexpr Index kRows = 512, kBlock = 3072;
  const Projection linear = projection(state, x.cols, out.cols);
  std::atomic<bool> usable = true;
  parallel_ranges(x.rows, kRows, [&](Index first, Index count) {
    const Matrix block = Matrix::padded(std::max<Index>(16, kBlock / round_up(count, 8)), count);
    const Matrix scores = Matrix::padded(linear.directions.rows, count);
    const Matrix ones = Matrix::filled(1, block.rows, 1);
    fill(MatrixView(block.data, block.rows, block.stride), 0);
    for (Index left = 0; left < x.cols; left += block.rows) {
      const MatrixView part = block.row_range(0, std::min(block.rows, x.cols - left));
      simd::spectrum().shift_scale_rows(x.columns(left, first, part), linear.center + left,
                                        ones.data, part);
      if (find_unusable({part.data, part.rows, part.stride})) usable = false;
      simd::product().multiply({.out = scores,
                                .left = linear.directions.col_range(left, part.rows),
                                .right = part,
                                .accumulate = left > 0});
    }
    const MatrixView rows = out.row_range(first, count);
    linear.loadings.data ? simd::product().multiply({rows, scores, linear.loadings, true})
                         : transpose(scores, rows);
    if (linear.offsets) add_to_rows(rows, linear.offsets);
  });
  return usable;
}

}  // namespace swarmfit
