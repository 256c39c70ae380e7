#include "models/kernel_rows.hpp"

#include "base/call.hpp"
#include "simd/gather.hpp"
#include "simd/rows.hpp"
#include "simd/smo.hpp"

namespace swarmfit {
namespace {

constexpr Index kCacheBytes = 256 << 20;
// Fresh memory costs more than computing a row of few coordinates again.
constexpr Index kCacheBytesPerCoordinate = 2 << 20;
// Up to this size, all rows at once cost less than a few of them one by one.
constexpr Index kTinySize = 16;

void pick(const double* source, std::span<const Index> positions, double* out) {
  for (const Index position : positions) *out++ = source[position];
}

}  // namespace

KernelRows::KernelRows(const Kernel& kernel, double gamma, Index size, Index cache_bytes,
                       Source source)
    : kernel_(kernel),
      gamma_(gamma),
      source_(std::move(source)),
      table_(Array<const double*>::filled(1, size, nullptr)) {
  const Index padded = round_up(size, simd::kSmoPadding);
  storage_ = Matrix(1 + std::min(size, std::max<Index>(2, cache_bytes / (8 * padded))), padded);
  row_in_ = Array<Index>(1, slots());
  std::fill_n(own_diagonal(), padded, 0);
}

KernelRows KernelRows::from_base(const Kernel& kernel, double gamma, ConstView base,
                                 std::vector<Index> rows) {
  const Index size = std::ssize(rows);
  KernelRows result(kernel, gamma, size, kCacheBytes, Base{base, std::move(rows)});
  const std::vector<Index>& listed = std::get<Base>(result.source_).rows;
  for (Index i = 0; i < size; ++i) result.own_diagonal()[i] = base[listed[i]][listed[i]];
  const Index ready = size <= kTinySize ? size : 0;
  const MatrixView known = result.storage_.row_range(result.slots() - ready, ready + 1);
  fill(known.row_range(0, ready), 0);
  for (Index i = 0; i < ready; ++i) {
    pick(base[listed[i]], listed, known[i]);
    result.table()[i] = known[i];
  }
  kernel.evaluate(gamma, known.data, known.rows * known.cols, known.data);
  return result;
}

KernelRows KernelRows::from_data(const Kernel& kernel, double gamma, ConstView x,
                                 std::vector<Index> rows) {
  const Index size = std::ssize(rows), width = x.cols;
  Matrix points(ceil_div(size, simd::kPanelPoints) * width, simd::kPanelPoints);
  // Short rows are not worth copying before they are transposed.
  const Matrix block = Matrix::padded(width < 8 ? 0 : simd::kSmoPadding, width);
  for (Index first = 0; first < size; first += simd::kSmoPadding) {
    const MatrixView out = points.block(first / simd::kPanelPoints * width,
                                        first % simd::kPanelPoints, width, simd::kSmoPadding);
    for (Index k = 0; k < out.cols; ++k) {
      const ConstView row = x.row_range(rows[std::min(first + k, size - 1)], 1);
      block.rows ? copy(row, block.row_range(k, 1)) : transpose(row, out.col_range(k, 1));
    }
    if (block.rows) simd::gather().doubles(block.data, 1, block.stride, out);
  }
  KernelRows result(kernel, gamma, size, std::min(kCacheBytes, kCacheBytesPerCoordinate * width),
                    Panels{x, std::move(rows), std::move(points)});
  const std::vector<Index>& listed = std::get<Panels>(result.source_).rows;
  for (Index i = 0; i < size && !kernel.uses_distances(); ++i) {
    result.own_diagonal()[i] = simd::rows().squares_about(x[listed[i]], width, 0);
  }
  kernel.evaluate(gamma, result.diagonal(), size, result.own_diagonal());
  return result;
}

KernelRows KernelRows::part(std::vector<Index> rows) {
  // A whole row that cannot be kept is not worth computing for a few of its entries.
  if (const Panels* panels = std::get_if<Panels>(&source_); panels && slots() < size() / 8) {
    for (Index& row : rows) row = panels->rows[row];
    return from_data(kernel_, gamma_, panels->x, std::move(rows));
  }
  const Index size = std::ssize(rows);
  KernelRows result(kernel_, gamma_, size, kCacheBytes / 4, Part{this, std::move(rows)});
  pick(diagonal(), std::get<Part>(result.source_).rows, result.own_diagonal());
  return result;
}

const double* KernelRows::load(Index i, Index kept) {
  if (size() > 1000) checkpoint();
  Index slot = loads_++;
  if (slot >= slots()) {
    slot %= slots();
    if (row_in_.data[slot] == kept) slot = loads_++ % slots();
    table()[row_in_.data[slot]] = nullptr;
  }
  row_in_.data[slot] = i;
  double* row = storage_[slot];
  std::fill_n(row + padded_size() - simd::kSmoPadding, simd::kSmoPadding, 0);
  if (const Part* part = std::get_if<Part>(&source_)) {
    pick(part->whole->row(part->rows[i]), part->rows, row);
    return table()[i] = row;
  }
  if (const Base* base = std::get_if<Base>(&source_)) {
    pick(base->values[base->rows[i]], base->rows, row);
  } else {
    const Panels& panels = std::get<Panels>(source_);
    simd::smo().compare(panels.points.data, padded_size(), panels.x.cols, i,
                        kernel_.uses_distances(), row);
  }
  kernel_.evaluate(gamma_, row, padded_size(), row);
  return table()[i] = row;
}

}  // namespace swarmfit
