// Scatter correction: standard normal variate (Barnes, Dhanoa and Lister, 1989).
#include <cmath>

#include "simd/rows.hpp"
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
      : mean(simd::rows().sum(x, size) / size),
        squares(simd::rows().squares_about(x, size, mean)),
        flat(std::sqrt(squares / size) <= kFlatShare * std::abs(mean)) {}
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

const bool registered = register_step<Snv>("snv");

}  // namespace
}  // namespace swarmfit
