#include "models/kernel_rows.hpp"

#include "base/call.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"
#include "simd/smo.hpp"

namespace swarmfit {

constexpr Index kCacheBytes = 256 << 20;

KernelRows KernelRows::from_base(const Kernel& kernel, double gamma, ConstView base,
                                 std::vector<Index> rows) {
  std::vector<double> diagonal;
  for (const Index row : rows) diagonal.push_back(base[row][row]);
  return {kernel, gamma, std::move(diagonal), [base, rows = std::move(rows)](Index i, double* out) {
            const double* source = base[rows[i]];
            for (const Index row : rows) *out++ = source[row];
          }};
}

KernelRows KernelRows::from_data(const Kernel& kernel, double gamma, Matrix data) {
  const auto x = std::make_shared<const Matrix>(std::move(data));
  std::vector<double> diagonal(x->rows, 0);
  if (!kernel.uses_distances()) {
    for (Index i = 0; i < x->rows; ++i)
      diagonal[i] = simd::rows().squares_about((*x)[i], x->cols, 0);
    return {kernel, gamma, std::move(diagonal), [x](Index i, double* out) {
              simd::product().dot_rows({out, 1, x->rows}, x->row_range(i, 1), *x);
            }};
  }
  if (x->cols > kNarrowWidth) {
    return {kernel, gamma, std::move(diagonal), [x](Index i, double* out) {
              for (Index j = 0; j < x->rows; ++j) {
                out[j] = simd::rows().squared_distance((*x)[i], (*x)[j], x->cols);
              }
            }};
  }
  const auto columns = std::make_shared<const Matrix>(transposed(*x));
  return {kernel, gamma, std::move(diagonal), [x, columns](Index i, double* out) {
            simd::rows().distances_to_columns((*x)[i], *columns, out);
          }};
}

KernelRows::KernelRows(const Kernel& kernel, double gamma, std::vector<double> base_diagonal,
                       BaseRow base_row)
    : kernel_(kernel),
      gamma_(gamma),
      slot_of_(base_diagonal.size(), -1),
      diagonal_(std::move(base_diagonal)),
      base_row_(std::move(base_row)) {
  kernel.evaluate(gamma, diagonal_.data(), size(), diagonal_.data());
  const Index padded = round_up(size(), simd::kSmoPadding);
  diagonal_.resize(padded, 0);
  storage_ = Matrix(std::min(size(), std::max<Index>(2, kCacheBytes / (8 * padded))), padded);
  row_in_.assign(storage_.rows, -1);
}

const double* KernelRows::load(Index i) {
  if (size() > 1000) checkpoint();
  const auto advance = [&] { next_slot_ = next_slot_ + 1 < storage_.rows ? next_slot_ + 1 : 0; };
  if (held_ >= 0 && row_in_[next_slot_] == held_) advance();
  const Index slot = next_slot_;
  advance();
  if (row_in_[slot] >= 0) slot_of_[row_in_[slot]] = -1;
  row_in_[slot] = i;
  slot_of_[i] = slot;
  double* row = storage_[slot];
  std::fill_n(row + storage_.cols - simd::kSmoPadding, simd::kSmoPadding, 0);
  base_row_(i, row);
  kernel_.evaluate(gamma_, row, size(), row);
  return row;
}

}  // namespace swarmfit
