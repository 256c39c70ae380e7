#include "linalg/products.hpp"

#include "base/blas.hpp"
#include "base/pool.hpp"
#include "linalg/statistics.hpp"
#include "simd/gather.hpp"
#include "simd/product.hpp"

namespace swarmfit {
namespace {

constexpr double kOne = 1;
constexpr double kZero = 0;

// Repacking pays only when each operand is used many times.
bool worth_packing(Index left_rows, Index right_rows) {
  return std::min(left_rows, right_rows) > 12;
}

// Summing the lanes of a short dot product costs more than forming it.
bool too_short(ConstView left, ConstView right) {
  return left.cols <= 24 && left.rows >= 8 && right.rows >= 2;
}

// BLAS is column-major, so it sees every matrix transposed.
void gram_tile(MatrixView out, ConstView left, ConstView right) {
  if (!worth_packing(left.rows, right.rows)) return dot_rows(out, left, right);
  const int rows = left.rows, cols = right.rows, depth = left.cols;
  const int stride = left.stride, out_stride = out.stride;
  if (left.data == right.data) {
    blas.dsyrk("L", "T", &rows, &depth, &kOne, left.data, &stride, &kZero, out.data, &out_stride);
  } else {
    blas.dgemm("T", "N", &cols, &rows, &depth, &kOne, right.data, &stride, left.data, &stride,
               &kZero, out.data, &out_stride);
  }
}

}  // namespace

void dot_rows(MatrixView out, ConstView left, ConstView right) {
  if (!too_short(left, right) && !worth_packing(left.rows, right.rows)) {
    return simd::product().dot_rows(out, left, right);
  }
  // A panel of `right`, transposed, stays in the first-level cache while `left` passes by.
  constexpr Index kPanelDepth = 128;
  const Index width = std::min(simd::product().strip, right.rows);
  const Matrix panel = Matrix::padded(std::min(kPanelDepth, left.cols), width);
  for (Index start = 0; start == 0 || start < left.cols; start += kPanelDepth) {
    const Index depth = std::min(kPanelDepth, left.cols - start);
    for (Index first = 0; first < right.rows; first += width) {
      const MatrixView part = panel.block(0, 0, depth, std::min(width, right.rows - first));
      simd::gather().doubles(right[first] + start, 1, right.stride, part);
      simd::product().multiply({.out = out.col_range(first, part.cols),
                                .left = left.col_range(start, depth),
                                .right = part,
                                .accumulate = start > 0});
    }
  }
}

void dot_centered_rows(MatrixView out, ConstView left, const double* center, ConstView right) {
  if (too_short(left, right) || worth_packing(left.rows, right.rows)) {
    return dot_rows(out, centered(left, center), right);
  }
  simd::product().dot_centered_rows(out, left, center, right);
}

void upper_gram(MatrixView out, ConstView rows) {
  constexpr Index kTile = 256;
  const Index tiles = ceil_div(rows.rows, kTile);
  const auto band = [&](Index first) {
    return rows.row_range(first, std::min(kTile, rows.rows - first));
  };
  parallel_for(tiles * tiles, [&](Index tile) {
    const Index top = tile / tiles * kTile, left = tile % tiles * kTile;
    if (top > left) return;
    gram_tile(out.block(top, left, band(top).rows, band(left).rows), band(top), band(left));
  });
}

void mirror_upper(MatrixView square) {
  parallel_ranges(square.rows, 128, [&](Index first, Index count) {
    transpose(square.block(0, first, first, count), square.block(first, 0, count, first));
    for (Index i = first; i < first + count; ++i) {
      for (Index j = first; j < i; ++j) square[i][j] = square[j][i];
    }
  });
}

}  // namespace swarmfit
