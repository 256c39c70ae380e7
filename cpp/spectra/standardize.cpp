// Z-scores for each column.
#include <cmath>

#include "linalg/statistics.hpp"
#include "simd/rows.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

class Standardize : public Step {
 public:
  explicit Standardize(const Settings&) {}

  State fit(ConstView x, const Targets&) const override {
    // A column that varies by less than this share of its level is constant, and is only centred.
    constexpr double kConstantShare = 1e-15;
    Matrix mean = column_means(x);
    Matrix scale = Matrix::filled(1, x.cols, 0);
    simd::rows().sum_offsets(x, mean.data, true, scale.data);
    for (Index j = 0; j < x.cols; ++j) {
      const double deviation = std::sqrt(scale.data[j] / x.rows);
      scale.data[j] = deviation > kConstantShare * std::abs(mean.data[j]) ? deviation : 1;
    }
    State state;
    state.set("mean", std::move(mean));
    state.set("scale", std::move(scale));
    return state;
  }

  bool works_in_place() const override { return true; }

  void apply(const State& state, ConstView x, MatrixView out) const override {
    const double* mean = state.get("mean", 1, x.cols).data;
    const double* scale = state.get("scale", 1, x.cols).data;
    simd::rows().standardize_rows(x, mean, scale, out);
  }
};

const bool registered = register_step<Standardize>("standardize");

}  // namespace
}  // namespace swarmfit
