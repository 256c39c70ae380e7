// Absorbance, log10(1 / R), from reflectance or transmittance.
#include "simd/spectrum.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

class Absorbance : public LightStep {
 public:
  explicit Absorbance(const Settings& settings)
      : floor_(settings.holds<std::monostate>("floor") ? 0 : settings.positive("floor")) {}

  void check_rows(ConstView x, Index first_row) const override {
    if (floor_ > 0) return Step::check_rows(x, first_row);
    for (Index i = 0; i < x.rows; ++i) {
      if (simd::spectrum().all_positive(x[i], x.cols, kLargestInput)) continue;
      Step::check_rows(x, first_row);
      const Index j = std::find_if(x[i], x[i] + x.cols, [](double r) { return r <= 0; }) - x[i];
      throw std::invalid_argument(join("absorbance needs positive values, but X contains ", x[i][j],
                                       " at row ", first_row + i, ", column ", j,
                                       ": set floor to clip such values"));
    }
  }

  void apply(const State&, ConstView x, MatrixView out) const override {
    for (Index i = 0; i < x.rows; ++i)
      simd::spectrum().negative_log10(x[i], x.cols, floor_, out[i]);
  }

 private:
  double floor_;
};

const bool registered = register_step<Absorbance>("absorbance");

}  // namespace
}  // namespace swarmfit
