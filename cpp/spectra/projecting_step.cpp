#include "spectra/projecting_step.hpp"

#include <atomic>
#include <cmath>

#include "base/pool.hpp"
#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "simd/gather.hpp"
#include "simd/product.hpp"
#include "simd/projection.hpp"
#include "simd/rows.hpp"

namespace swarmfit {

void ProjectingStep::apply(const State& state, ConstView x, MatrixView out) const {
  const auto [center, directions, loadings, offsets] = projection(state, x.cols, out.cols);
  const Matrix scores = loadings.data ? Matrix(x.rows, directions.rows) : Matrix();
  dot_centered_rows(loadings.data ? MatrixView(scores) : out, x, center, directions);
  if (loadings.data) simd::product().multiply({out, scores, loadings});
  if (offsets) add_to_rows(out, offsets);
}

bool ProjectingStep::apply_as_stored(const State& state, const AnyRows& x, MatrixView out) const {
  const Projection linear = projection(state, x.cols, out.cols);
  const bool by_columns = x.row_step == 1 && x.rows >= 8;
  // Many directions are better packed, and short rows better transposed.
  if (!by_columns && (x.col_step != 1 || linear.directions.rows > 12 || x.cols <= 24)) return false;
  const Index piece = by_columns ? 504 : std::min<Index>(512, round_up(rows_per_task(x.cols), 8));
  std::atomic<bool> usable = true;
  parallel_ranges(x.rows, piece, [&](Index first, Index count) {
    const Matrix scores = Matrix::padded(linear.directions.rows, count);
    const auto project = [&]<class T>(const T* data, auto kernel) {
      const View<const T> part =
          by_columns ? View<const T>(data + first, x.cols, count, x.col_step)
                     : View<const T>(data + first * x.row_step, count, x.cols, x.row_step);
      return kernel({part, by_columns, linear.center, linear.directions, scores});
    };
    const auto* doubles = std::get_if<const double*>(&x.data);
    const double extent =
        doubles ? project(*doubles, simd::projection().project_doubles)
                : project(std::get<const float*>(x.data), simd::projection().project_floats);
    // NaN and infinity reach every score of their row.
    if (!(extent < kLargestInput / 2) || !simd::rows().all_below(scores[0], count, INFINITY)) {
      usable = false;
    }
    const MatrixView rows = out.row_range(first, count);
    linear.loadings.data ? simd::product().multiply({rows, scores, linear.loadings, true})
                         : simd::gather().doubles(scores.data, 1, scores.stride, rows);
    if (linear.offsets) add_to_rows(rows, linear.offsets);
  });
  return usable;
}

}  // namespace swarmfit
