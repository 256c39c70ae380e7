#include "linalg/eigen.hpp"

#include <cmath>

#include "linalg/products.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

double trace(ConstView square) {
  double sum = 0;
  for (Index i = 0; i < square.rows; ++i) sum += square[i][i];
  return sum;
}

}  // namespace

// Repeated squaring: there are few rows, and a LAPACK call would cost more than a PLS component.
double DominantDirection::find(ConstView rows, double* out) {
  const Index size = rows.rows;
  dot_rows(power_, rows, rows);
  const double total = trace(power_);
  if (size == 1 || !(total > 0)) {
    std::copy_n(rows.data, rows.cols, out);
    return total;
  }
  simd::rows().shift_scale(power_.data, size * size, 0, 1 / total, power_.data);
  // The trace of the square is 1 once a single direction is left, and the error squares each time.
  double purity = 1;
  for (int squarings = 0; squarings < 50; ++squarings) {
    simd::product().multiply({square_, power_, power_, false, 1 / (purity * purity)});
    std::swap(power_, square_);
    purity = trace(power_);
    if (purity > 1 - 1e-9) break;
  }
  double largest = 0;
  for (Index i = 0; i < size; ++i) largest = std::max(largest, power_[i][i]);
  Index lead = 0;
  while (power_[lead][lead] < 0.99 * largest) ++lead;
  const double scale = 1 / std::sqrt(simd::rows().squares_about(power_[lead], size, 0));
  simd::product().multiply({{out, 1, rows.cols}, power_.row_range(lead, 1), rows, false, scale});
  return simd::rows().squares_about(out, rows.cols, 0);
}

}  // namespace swarmfit
