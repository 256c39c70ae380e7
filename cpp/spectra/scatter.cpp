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

struct Spread {
  double mean;
  double squares;
  bool flat;

  Spread(const double* x, Index size)
      : mean(simd::rows().sum(x, size) / size), squares(simd::rows().squares_about(x, size, mean)) {
    // The rounding error of a long sum can pass for a spread this small, so correct the mean.
    if (within(size * kFlatShare, size)) {
      double excess = 0;
      for (Index j = 0; j < size; ++j) excess += x[j] - mean;
      mean += excess / size;
      squares = simd::rows().squares_about(x, size, mean);
    }
    flat = within(kFlatShare, size);
  }

  bool within(double share, Index size) const {
    return std::sqrt(squares / size) <= share * std::abs(mean);
  }
};

class Snv : public Step {
 public:
  explicit Snv(const Settings& settings) : ddof_(settings.integer("ddof", 0)) {}

  bool learns() const override { return false; }

  void apply(const State&, ConstView x, MatrixView out) const override {
    require(x.cols > ddof_, "ddof=", ddof_, " needs more than ", x.cols, " feature(s)");
    for (Index i = 0; i < x.rows; ++i) {
      const Spread row(x[i], x.cols);
      const double scale = row.flat ? 0 : 1 / std::sqrt(row.squares / (x.cols - ddof_));
      simd::rows().shift_scale(x[i], x.cols, row.mean, scale, out[i]);
    }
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

  void apply(const State& state, ConstView x, MatrixView out) const override {
    const double* mean_spectrum = state.get("reference", 1, x.cols).data;
    const Spread reference(mean_spectrum, x.cols);
    Matrix shape(1, x.cols);
    simd::rows().shift_scale(mean_spectrum, x.cols, reference.mean, 1, shape.data);
    for (Index i = 0; i < x.rows; ++i) {
      const Spread row(x[i], x.cols);
      const double overlap = simd::rows().dot_about(x[i], x.cols, row.mean, shape.data);
      const double length = std::sqrt(row.squares + x.cols * row.mean * row.mean);
      if (!reference.flat &&
          (row.flat || std::abs(overlap) <= kFlatShare * length * std::sqrt(reference.squares))) {
        std::fill_n(out[i], x.cols, reference.mean);
        continue;
      }
      const double slope = reference.flat ? 1 : overlap / reference.squares;
      simd::rows().shift_scale(x[i], x.cols, row.mean - slope * reference.mean, 1 / slope, out[i]);
    }
  }
};

class Normalize : public Step {
 public:
  explicit Normalize(const Settings& settings)
      : kind_(static_cast<Kind>(settings.option("kind", {"l2", "minmax", "max"}))) {}

  bool learns() const override { return false; }

  void apply(const State&, ConstView x, MatrixView out) const override {
    for (Index i = 0; i < x.rows; ++i) {
      const auto [origin, size] = measure(x[i], x.cols);
      simd::rows().shift_scale(x[i], x.cols, origin, std::isnormal(size) ? 1 / size : 0, out[i]);
    }
  }

 private:
  enum class Kind { l2, minmax, max };

  // What becomes 0, and how far from there becomes 1.
  std::pair<double, double> measure(const double* x, Index size) const {
    if (kind_ == Kind::l2) return {0, std::sqrt(simd::rows().squares_about(x, size, 0))};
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
