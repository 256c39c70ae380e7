// Local polynomial filters (Savitzky and Golay, 1964). A moving average and a least-squares slope
// are the filter of order 1. Near each end, one polynomial fitted to the end window gives the
// values.
#include <cmath>

#include "simd/product.hpp"
#include "simd/rows.hpp"
#include "simd/spectrum.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

constexpr Index kDefaultWindow = 11;
constexpr Index kHighestOrder = 20;

// Polynomials that are orthonormal over a window, one a row, and their derivatives of one order.
// Powers of the position would lose every digit in a long window.
struct Basis {
  Matrix values;
  Matrix derivatives;

  Basis(Index window, Index order, Index derivative) {
    const simd::RowKernels& rows = simd::rows();
    // Each row holds the values, then the first derivative, and so on.
    Matrix all = Matrix::filled(order + 1, (derivative + 1) * window, 0);
    std::fill_n(all[0], window, 1 / std::sqrt(window));
    for (Index k = 1; k <= order; ++k) {
      for (Index d = 0; d <= derivative; ++d) {
        for (Index j = 0, at = d * window; j < window; ++j, ++at) {
          all[k][at] = (j - window / 2) * all[k - 1][at] + (d ? d * all[k - 1][at - window] : 0);
        }
      }
      for (Index earlier = k - 1; earlier >= 0; --earlier) {
        const double overlap = rows.dot_about(all[k], window, 0, all[earlier]);
        rows.add_scaled(all[k], all[earlier], all.cols, -overlap, all[k]);
      }
      const double length = std::sqrt(rows.squares_about(all[k], window, 0));
      rows.shift_scale(all[k], all.cols, 0, 1 / length, all[k]);
    }
    values = Matrix::copy_of(all.col_range(0, window));
    derivatives = Matrix::copy_of(all.col_range(derivative * window, window));
  }
};

enum class Kind { savitzky_golay, moving_average, derivative };

class PolynomialFilter : public Step {
 public:
  PolynomialFilter(const Settings& settings, Kind kind)
      : given_(!settings.holds<std::monostate>("window_length")),
        window_(given_ ? settings.integer("window_length", 1) : kDefaultWindow),
        order_(kind == Kind::savitzky_golay ? settings.integer("polyorder", 0) : 1),
        derivative_(kind == Kind::savitzky_golay ? settings.integer("deriv", 0)
                                                 : kind == Kind::derivative) {
    if (window_ % 2 == 0) settings.refuse("window_length", "odd");
    if (kind == Kind::derivative && window_ < 3) settings.refuse("window_length", "at least 3");
    if (kind != Kind::savitzky_golay) return;
    if (order_ >= window_) settings.refuse("polyorder", join("below window_length=", window_));
    if (order_ > kHighestOrder) settings.refuse("polyorder", join("at most ", kHighestOrder));
    if (derivative_ > order_) settings.refuse("deriv", join("at most polyorder=", order_));
  }

  bool learns() const override { return false; }

  Index output_width(const State&, Index width) const override {
    require(!given_ || window_ <= width, "window_length=", window_, " is longer than the ", width,
            " feature(s) of X");
    return width;
  }

  void apply(const State&, ConstView x, MatrixView out) const override {
    const Index half = (std::min(window_, x.cols) - 1) / 2, window = 2 * half + 1;
    const Basis basis(window, std::min(order_, window - 1), derivative_);
    Matrix weights = Matrix::filled(1, window, 0);
    for (Index k = 0; k < basis.values.rows; ++k) {
      simd::rows().add_scaled(weights.data, basis.values[k], window, basis.derivatives[k][half],
                              weights.data);
    }
    for (Index i = 0; i < x.rows; ++i) {
      simd::spectrum().correlate(x[i], weights.data, window, x.cols - 2 * half, out[i] + half);
    }
    Matrix fit(x.rows, basis.values.rows);
    for (const auto& [start, first] :
         {std::pair<Index, Index>(0, 0), {x.cols - window, half + 1}}) {
      simd::product().dot_rows(fit, x.col_range(start, window), basis.values);
      simd::product().multiply(
          {out.col_range(start + first, half), fit, basis.derivatives.col_range(first, half)});
    }
  }

 private:
  bool given_;
  Index window_;
  Index order_;
  Index derivative_;
};

const bool registered = register_step<PolynomialFilter, Kind::savitzky_golay>("savitzky_golay") &&
                        register_step<PolynomialFilter, Kind::moving_average>("moving_average") &&
                        register_step<PolynomialFilter, Kind::derivative>("derivative");

}  // namespace
}  // namespace swarmfit
