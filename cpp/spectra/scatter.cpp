// Scatter correction: standard normal variate (Barnes, Dhanoa and Lister, 1989), multiplicative
// scatter correction (Geladi, MacDougall and Martens, 1985), and plain normalisation.
#include <cmath>

#include "linalg/statistics.hpp"
#include "simd/rows.hpp"
#include "simd/spectrum.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

// A spread below this share of the level is rounding noise: the spectrum is flat.
constexpr double kFlatShare = 1e-13;

// The mean of each row, and its sum of squares about that.
struct Spreads {
  Matrix values;
  double *means = values[0], *squares = values[1];

  explicit Spreads(ConstView x) : values(2, x.rows) {
    simd::spectrum().spreads(x, kFlatShare, means, squares);
  }

  bool flat(Index i) const { return squares[i] == 0; }
};

class Snv : public LightStep {
 public:
  explicit Snv(const Settings& settings) : ddof_(settings.integer("ddof", 0)) {}

  void apply(const State&, ConstView x, MatrixView out) const override {
    require(x.cols > ddof_, "ddof=", ddof_, " needs more than ", x.cols, " feature(s)");
    const Spreads rows(x);
    simd::spectrum().inverse_roots(rows.squares, x.rows, std::sqrt(x.cols - ddof_));
    simd::spectrum().shift_scale_rows(x, rows.means, rows.squares, out);
  }

 private:
  Index ddof_;
};

class Msc : public Step {
 public:
  explicit Msc(const Settings&) {}

  State fit(ConstView x, const Targets&) const override {
    State state;
    state.set("reference", column_means(x));
    return state;
  }

  bool works_in_place() const override { return true; }

  void apply(const State& state, ConstView x, MatrixView out) const override {
    const ConstView mean_spectrum = state.get("reference", 1, x.cols);
    const Spreads reference(mean_spectrum), rows(x);
    const double level = reference.means[0], squares = reference.squares[0];
    Matrix shape(1, x.cols);
    simd::rows().shift_scale(mean_spectrum.data, x.cols, level, 1, shape.data);
    for (Index i = 0; i < x.rows; ++i) {
      const double mean = rows.means[i];
      const double overlap = simd::rows().dot_about(x[i], x.cols, mean, shape.data);
      const double length = std::sqrt(rows.squares[i] + x.cols * mean * mean);
      if (!reference.flat(0) &&
          (rows.flat(i) || std::abs(overlap) <= kFlatShare * length * std::sqrt(squares))) {
        std::fill_n(out[i], x.cols, level);
        continue;
      }
      const double slope = reference.flat(0) ? 1 : overlap / squares;
      simd::rows().shift_scale(x[i], x.cols, mean - slope * level, 1 / slope, out[i]);
    }
  }
};

class Normalize : public LightStep {
 public:
  explicit Normalize(const Settings& settings)
      : kind_(static_cast<Kind>(settings.option("kind", {"l2", "minmax", "max"}))) {}

  void apply(const State&, ConstView x, MatrixView out) const override {
    const Matrix measures = Matrix::filled(2, x.rows, 0);
    double *origins = measures[0], *scales = measures[1];
    if (kind_ == Kind::l2) {
      simd::spectrum().squared_lengths(x, scales);
      simd::spectrum().inverse_roots(scales, x.rows, 1);
    } else {
      for (Index i = 0; i < x.rows; ++i) {
        const auto [origin, size] = span(x[i], x.cols);
        origins[i] = origin;
        scales[i] = std::isnormal(size) ? 1 / size : 0;
      }
    }
    simd::spectrum().shift_scale_rows(x, origins, scales, out);
  }

 private:
  enum class Kind { l2, minmax, max };

  // What becomes 0, and how far from there becomes 1.
  std::pair<double, double> span(const double* x, Index size) const {
    const auto [least, most] = simd::spectrum().extremes(x, size);
    const double peak = std::max(-least, most);
    if (kind_ == Kind::max) return {0, peak};
    return {least, most - least > kFlatShare * peak ? most - least : 0};
  }

  Kind kind_;
};

const bool registered =
    register_step<Snv>("snv") && register_step<Msc>("msc") && register_step<Normalize>("normalize");

}  // namespace
}  // namespace swarmfit
