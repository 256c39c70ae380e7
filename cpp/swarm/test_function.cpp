#include "swarm/test_function.hpp"

#include <cmath>

#include "base/pool.hpp"
#include "base/random.hpp"
#include "simd/product.hpp"

namespace swarmfit {
namespace {

// Optimisers move by stream 0: with a seed equal to the instance, a shared stream would
// put the optimum among their draws.
constexpr std::uint64_t kInstanceStream = ~std::uint64_t(0);

const simd::Formula& find_formula(const std::string& name) {
  for (const simd::Formula& formula : std::span(simd::formulas().items, simd::formulas().count)) {
    if (name == formula.name) return formula;
  }
  throw std::invalid_argument(join("there is no test function named '", name, "'"));
}

// Gram-Schmidt on normal rows gives a uniformly random orthogonal matrix. A second pass removes
// what rounding left of the earlier rows.
Matrix random_rotation(Index dim, Random& random) {
  Matrix rotation = Matrix::padded(dim, dim);
  Matrix overlaps(1, dim);
  for (Index i = 0; i < dim; ++i) {
    checkpoint();
    const MatrixView row = rotation.row_range(i, 1), earlier = rotation.row_range(0, i);
    std::generate_n(row.data, dim, [&] { return random.normal(); });
    for (int pass = 0; pass < 2 && i > 0; ++pass) {
      simd::product().dot_rows(overlaps.col_range(0, i), row, earlier);
      simd::product().multiply({.out = row,
                                .left = overlaps.col_range(0, i),
                                .right = earlier,
                                .scale = -1,
                                .accumulate = true});
    }
    simd::product().dot_rows(overlaps.col_range(0, 1), row, row);
    const double length = std::sqrt(overlaps[0][0]);
    for (Index j = 0; j < dim; ++j) row[0][j] /= length;
  }
  return rotation;
}

}  // namespace

TestFunction::TestFunction(const std::string& name, Index dim, std::uint64_t instance, bool rotated)
    : formula_(find_formula(name)) {
  require(dim >= formula_.least_dim, "dim must be at least ", formula_.least_dim, " for ", name,
          ", got ", dim);
  optimum_ = Matrix(1, dim);
  shift_ = Matrix(1, dim);
  weights_ = Matrix(1, dim);
  Random random(instance, kInstanceStream);
  for (Index j = 0; j < dim; ++j) {
    optimum_[0][j] = instance ? half_width() * random.uniform(-0.8, 0.8) : formula_.optimum;
    shift_[0][j] = (rotated ? 0 : optimum_[0][j]) - formula_.optimum;
    weights_[0][j] = formula_.weight ? formula_.weight(j, dim) : 1;
  }
  if (rotated) rotation_ = random_rotation(dim, random);
}

void TestFunction::evaluate_rows(Rows rows, std::span<double> values) {
  const bool rotated = rotation_.rows > 0;
  // A rotated piece needs enough rows to repay reading the matrix.
  const Index piece = rotated ? std::max<Index>(24, rows_per_task(dim() * ceil_div(dim(), 8)))
                              : rows_per_task(dim());
  parallel_ranges(std::ssize(rows), piece, [&](Index first, Index count) {
    if (rotated) {
      apply_rotated(rows.subspan(first, count), &values[first]);
    } else {
      apply_formula(rows.subspan(first, count), &values[first]);
    }
  });
}

void TestFunction::apply_formula(Rows rows, double* values) const {
  formula_.evaluate({rows.data(), std::ssize(rows), dim(), shift_.data, weights_.data, values});
}

void TestFunction::apply_rotated(Rows rows, double* values) const {
  const Index count = std::ssize(rows);
  const Matrix work = Matrix::padded(2 * count, dim());
  const MatrixView centred = work.row_range(0, count), turned = work.row_range(count, count);
  std::vector<const double*> turned_rows(count);
  for (Index i = 0; i < count; ++i) {
    std::transform(rows[i], rows[i] + dim(), optimum_.data, centred[i], std::minus());
    turned_rows[i] = turned[i];
  }
  simd::product().multiply({.out = turned, .left = centred, .right = rotation_});
  apply_formula(turned_rows, values);
}

}  // namespace swarmfit
