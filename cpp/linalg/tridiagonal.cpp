#include "linalg/tridiagonal.hpp"

#include <cmath>

#include "base/denormals.hpp"
#include "base/error.hpp"
#include "base/pool.hpp"
#include "linalg/cholesky.hpp"
#include "simd/cholesky.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"
#include "simd/tridiagonal.hpp"

namespace swarmfit {
namespace {

using simd::kSymmetricBlock;

constexpr Index kBlockReflectors = 24, kStripColumns = 48;

// The matrix in whole blocks, with zeros around it.
MatrixView complete_blocks(MatrixView upper) {
  const Index size = upper.rows, whole = round_up(size, kSymmetricBlock);
  const MatrixView square = upper.block(0, 0, whole, whole);
  fill(square.col_range(size, whole - size), 0);
  for (Index i = 0; i < whole; ++i) {
    for (Index j = i - i % kSymmetricBlock; j < i; ++j) square[i][j] = square[j][i];
  }
  return square;
}

// Overwrites x with the u for which I - u'u takes it to the first axis, and returns where.
double make_reflector(double* x, Index size) {
  const double length = std::sqrt(simd::rows().squares_about(x, size, 0));
  if (length < 1e-100) {
    std::fill_n(x, size, 0);
    return 0;
  }
  const double image = -std::copysign(length, x[0]);
  x[0] -= image;
  simd::rows().shift_scale(x, size, 0, 1 / std::sqrt(length * std::abs(x[0])), x);
  return image;
}

}  // namespace

// Reflectors that are applied together, by matrix products (Puglisi, 1992).
class Tridiagonal::Block {
 public:
  enum class Order { forward, backward };

  static std::vector<Block> all(ConstView reflectors, Order order) {
    std::vector<Block> blocks;
    for (Index first = 0; first < reflectors.rows; first += kBlockReflectors)
      blocks.push_back(Block(reflectors, first, order));
    if (order == Order::backward) std::ranges::reverse(blocks);
    return blocks;
  }

  // The rows above this one stay as they are.
  Index first() const { return first_; }

  void reflect(MatrixView columns) const {
    const FlushDenormals flush;
    const MatrixView moved = columns.row_range(first_, rows_.cols);
    const Matrix shares = Matrix::padded(rows_.rows, columns.cols);
    simd::product().multiply({shares, rows_, moved});
    simd::cholesky().forward_solve(overlaps_, shares);
    simd::product().multiply({moved, rows_, shares, true, -1, true});
  }

 private:
  Block(ConstView reflectors, Index first, Order order) : first_(first) {
    const Index rest = reflectors.rows - first, count = std::min(kBlockReflectors, rest);
    rows_ = reflectors.block(first, first, count, rest);
    if (order == Order::backward) rows_ = {rows_[count - 1], count, rest, -rows_.stride};
    overlaps_ = Matrix::padded(count, count);
    simd::product().dot_rows(overlaps_, rows_, rows_);
    for (Index i = 0; i < count; ++i) overlaps_[i][i] = 1;
  }

  Index first_;
  ConstView rows_;
  Matrix overlaps_;
};

Matrix Tridiagonal::room(Index size) {
  Matrix square = make_system(round_up(size, kSymmetricBlock), 0);
  square.rows = square.cols = size;
  return square;
}

// Each reflection is applied to the rest of the matrix during the product that the next one needs.
Tridiagonal::Tridiagonal(Matrix filled_room)
    : reflectors_(std::move(filled_room)), diagonals_(reflectors_.rows, 2) {
  const FlushDenormals flush;
  const auto& rows = simd::rows();
  const MatrixView square = complete_blocks(reflectors_);
  const Matrix work = Matrix::filled(4, square.cols, 0);
  double *v = work[0], *w = work[1], *u = work[2], *product = work[3];
  for (Index k = 0; k < reflectors_.rows; ++k) {
    if (square.rows - k > 256) checkpoint();
    double* row = square[k];
    const Index next = k + 1, rest = square.cols - next;
    rows.add_scaled(row + k, w + k, rest + 1, -v[k], row + k);
    rows.add_scaled(row + k, v + k, rest + 1, -w[k], row + k);
    diagonals_[k][0] = row[k];
    diagonals_[k][1] = make_reflector(row + next, rest);
    std::fill_n(row, next, 0);
    // Zeros keep the finished rows and columns of the first block out of the product.
    v[k] = w[k] = 0;
    const Index corner = next - next % kSymmetricBlock, size = square.rows - corner;
    std::copy_n(row + corner, size, u + corner);
    simd::tridiagonal().update_and_multiply(square.block(corner, corner, size, size), v + corner,
                                            w + corner, u + corner, product + corner);
    const double overlap = rows.dot_about(u + next, rest, 0, product + next);
    rows.add_scaled(product + next, u + next, rest, -overlap / 2, w + next);
    std::swap(u, v);
  }
}

void Tridiagonal::turn(MatrixView columns) const {
  const std::vector<Block> blocks = Block::all(reflectors_, Block::Order::forward);
  parallel_ranges(columns.cols, kStripColumns, [&](Index first, Index count) {
    const Matrix strip = Matrix::padded(columns.rows, count);
    copy(columns.col_range(first, count), strip);
    for (const Block& block : blocks) block.reflect(strip);
    copy(strip, columns.col_range(first, count));
  });
}

// Q is built from the last reflector back, since those leave the first columns of I alone.
Matrix Tridiagonal::basis() const {
  const std::vector<Block> blocks = Block::all(reflectors_, Block::Order::backward);
  Matrix basis = Matrix::padded(reflectors_.rows, reflectors_.rows);
  parallel_ranges(basis.rows, kStripColumns, [&](Index first, Index count) {
    const Matrix strip = Matrix::padded(basis.rows, count);
    fill(strip, 0);
    for (Index j = 0; j < count; ++j) strip[first + j][j] = 1;
    for (const Block& block : blocks) {
      if (block.first() < first + count) block.reflect(strip);
    }
    transpose(strip, basis.row_range(first, count));
  });
  return basis;
}

ShiftedFactor::ShiftedFactor(ConstView diagonals, double shift)
    : beside_(diagonals.rows), inverse_diagonal_(diagonals.rows) {
  for (Index i = 0; i < diagonals.rows; ++i) {
    if (i > 0) beside_[i] = diagonals[i - 1][1] * inverse_diagonal_[i - 1];
    const double pivot = diagonals[i][0] + shift - beside_[i] * beside_[i];
    // In exact arithmetic no pivot is below the shift.
    if (!(pivot > shift / 2)) throw NumericalFailure("the ridge is lost in rounding");
    inverse_diagonal_[i] = 1 / std::sqrt(pivot);
  }
}

Matrix ShiftedFactor::forward_solve(ConstView right, MatrixView out) const {
  const FlushDenormals flush;
  Matrix squares(1, right.cols);
  simd::tridiagonal().forward_solve(beside_.data(), inverse_diagonal_.data(), right, out,
                                    squares.data);
  return squares;
}

}  // namespace swarmfit
