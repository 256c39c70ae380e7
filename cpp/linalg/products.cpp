#include "linalg/products.hpp"

#include "base/blas.hpp"
#include "base/pool.hpp"
#include "linalg/statistics.hpp"
#include "simd/product.hpp"

namespace swarmfit {
namespace {

constexpr double kOne = 1;
constexpr double kZero = 0;

// BLAS repacks both operands, which pays only when each is used many times.
bool suits_blas(Index left_rows, Index right_rows) { return std::min(left_rows, right_rows) > 12; }

// Summing the lanes of a short dot product costs more than forming it.
bool too_short(ConstView left, ConstView right) {
  return left.cols <= 24 && left.rows >= 8 && right.rows >= 2;
}

void upper_gram_tile(MatrixView out, ConstView rows) {
  if (!suits_blas(rows.rows, rows.rows)) return dot_rows(out, rows, rows);
  const int size = rows.rows, depth = rows.cols, stride = rows.stride, out_stride = out.stride;
  blas.dsyrk("L", "T", &size, &depth, &kOne, rows.data, &stride, &kZero, out.data, &out_stride);
}

}  // namespace

void dot_rows(MatrixView out, ConstView left, ConstView right) {
  if (too_short(left, right)) {
    return simd::product().multiply({out, left, transposed(right)});
  }
  if (!suits_blas(left.rows, right.rows)) return simd::product().dot_rows(out, left, right);
  const int rows = left.rows, cols = right.rows, depth = left.cols;
  const int left_stride = left.stride, right_stride = right.stride, out_stride = out.stride;
  blas.dgemm("T", "N", &cols, &rows, &depth, &kOne, right.data, &right_stride, left.data,
             &left_stride, &kZero, out.data, &out_stride);
}

void dot_centered_rows(MatrixView out, ConstView left, const double* center, ConstView right) {
  if (too_short(left, right) || suits_blas(left.rows, right.rows)) {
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
    const MatrixView block = out.block(top, left, band(top).rows, band(left).rows);
    if (top == left) upper_gram_tile(block, band(top));
    if (top < left) dot_rows(block, band(top), band(left));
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
