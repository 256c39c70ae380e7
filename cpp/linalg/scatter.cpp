#include "linalg/scatter.hpp"

#include "base/pool.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/statistics.hpp"
#include "simd/cholesky.hpp"
#include "simd/gather.hpp"
#include "simd/product.hpp"

namespace swarmfit {
namespace {

// out = P'P for a matrix P of `depth` rows. write(start, first, strip) fills a strip with the block
// of P at row `start` and column `first`.
template <class Write>
void upper_square(MatrixView out, Index depth, const Write& write) {
  const Index width = simd::cholesky().strip, panel_rows = out.rows <= 48 ? 64 : 128;
  const Matrix strips(std::min(depth, panel_rows), round_up(out.rows, width));
  out.cols = out.rows;
  fill(out, 0);
  for (Index start = 0; start < depth; start += panel_rows) {
    if (start > 0) checkpoint();
    const Index rows = std::min(panel_rows, depth - start);
    parallel_ranges(out.rows, kPanelTaskColumns, [&](Index from, Index count) {
      for (Index first = from; first < from + count; first += width) {
        write(
            start, first,
            MatrixView(strips.data + first * rows, rows, std::min(width, out.rows - first), width));
      }
    });
    add_panel_square(out, strips.data, rows, 1);
  }
}

}  // namespace

void upper_centered_gram(MatrixView out, ConstView x, const double* center) {
  // So few rows would leave most of a strip empty.
  if (x.rows <= 12) {
    const Matrix rows = centered(x, center);
    return simd::product().dot_rows(out, rows, rows);
  }
  upper_square(out, x.cols, [&](Index start, Index first, MatrixView strip) {
    const Matrix block = Matrix::padded(strip.cols, strip.rows);
    subtract_from_rows(x.block(first, start, block.rows, block.cols), center + start, block);
    simd::gather().doubles(block.data, 1, block.stride, strip);
  });
}

void upper_within_scatter(MatrixView out, ConstView x, ConstView centers, const Index* labels) {
  upper_square(out, x.rows, [&](Index start, Index first, MatrixView strip) {
    simd::projection().center_by_label(x.block(start, first, strip.rows, strip.cols),
                                       centers.col_range(first, strip.cols), labels + start, strip);
  });
}

void add_weighted_sums(const simd::ListedRows& rows, ConstView weights, MatrixView out) {
  // A copy of the rows pays only when each is used many times.
  if (weights.cols <= 6) return simd::projection().weighted_sums(rows, weights, out);
  constexpr Index kRows = 64, kColumns = 512;
  const Matrix space = Matrix::padded(std::min(kRows, rows.count), std::min(kColumns, out.cols));
  for (Index first = 0; first < rows.count; first += kRows) {
    checkpoint();
    for (Index left = 0; left < out.cols; left += kColumns) {
      const MatrixView block = space.block(0, 0, std::min(kRows, rows.count - first),
                                           std::min(kColumns, out.cols - left));
      for (Index i = 0; i < block.rows; ++i) {
        const ConstView row = rows.x.block(rows.list[first + i], left, 1, block.cols);
        rows.center ? subtract_from_rows(row, rows.center + left, block.row_range(i, 1))
                    : copy(row, block.row_range(i, 1));
      }
      simd::product().multiply({out.col_range(left, block.cols),
                                weights.row_range(first, block.rows), block, true, 1, true});
    }
  }
}

}  // namespace swarmfit
