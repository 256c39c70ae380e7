// Extended multiplicative signal correction (Martens and Stark, 1991): each spectrum is fitted as
// a multiple of the reference plus a polynomial, and both effects are removed.
#include <cmath>

#include "linalg/statistics.hpp"
#include "simd/rows.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

// A part below this share of a spectrum's length is rounding noise.
constexpr double kNoiseShare = 1e-13;
constexpr double kLeastDivisor = 1e-140;

double length(const double* x, Index size) {
  return std::sqrt(simd::rows().squares_about(x, size, 0));
}

// Takes out of x its part along each of the orthonormal rows of `basis`.
void remove_span(ConstView basis, double* x) {
  for (Index k = 0; k < basis.rows; ++k) {
    const double along = simd::rows().dot_about(x, basis.cols, 0, basis[k]);
    simd::rows().add_scaled(x, basis[k], basis.cols, -along, x);
  }
}

// Orthonormal polynomials of rising degree, on evenly spaced points.
Matrix polynomials(Index count, Index width) {
  Matrix basis = Matrix::filled(count, width, 1);
  for (Index k = 0; k < count; ++k) {
    for (Index j = 0; k > 0 && j < width; ++j) basis[k][j] = basis[k - 1][j] * (2 * j + 1 - width);
    remove_span(basis.row_range(0, k), basis[k]);
    simd::rows().shift_scale(basis[k], width, 0, 1 / length(basis[k], width), basis[k]);
  }
  return basis;
}

class Emsc : public Step {
 public:
  explicit Emsc(const Settings& settings) : order_(settings.integer("order", 0)) {}

  State fit(ConstView x, const Targets&) const override {
    Matrix reference = column_means(x), shape = Matrix::copy_of(reference);
    Matrix basis = polynomials(terms(x.cols), x.cols);
    remove_span(basis, shape.data);
    if (length(shape.data, x.cols) <= kNoiseShare * length(reference.data, x.cols)) fill(shape, 0);
    State state;
    state.set("reference", std::move(reference));
    state.set("shape", std::move(shape));
    state.set("basis", std::move(basis));
    return state;
  }

  void apply(const State& state, ConstView x, MatrixView out) const override {
    const Index width = x.cols;
    const ConstView basis = state.get("basis", terms(width), width);
    const double* shape = state.get("shape", 1, width).data;
    const Matrix baseline = centered(state.get("reference", 1, width), shape);
    const double size = length(shape, width);
    for (Index i = 0; i < x.rows; ++i) {
      std::copy_n(x[i], width, out[i]);
      remove_span(basis, out[i]);
      double gain = 1;
      if (size > 0) {
        const double along = simd::rows().dot_about(out[i], width, 0, shape) / size;
        const double noise = std::max(kNoiseShare * length(x[i], width), kLeastDivisor);
        gain = std::abs(along) > noise ? size / along : 0;
      }
      simd::rows().add_scaled(baseline.data, out[i], width, gain, out[i]);
    }
  }

 private:
  Index terms(Index width) const { return std::min(order_, width - 1) + 1; }

  Index order_;
};

const bool registered = register_step<Emsc>("emsc");

}  // namespace
}  // namespace swarmfit
