// Z-scores for each column.
#include <cmath>

#include "linalg/statistics.hpp"
#include "simd/rows.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

// About `mean`, with any weights scaled to add up to the number of rows.
Matrix sums_of_squares(ConstView x, const double* mean, std::span<const double> weights) {
  Matrix sums = Matrix::filled(1, x.cols, 0);
  if (weights.empty()) {
    simd::rows().sum_offsets(x, mean, true, sums.data);
    return sums;
  }
  const double usual = simd::rows().sum(weights.data(), x.rows) / x.rows;
  for (Index i = 0; i < x.rows; ++i) {
    const double weight = weights[i] / usual;
    for (Index j = 0; j < x.cols; ++j) sums.data[j] += weight * std::pow(x[i][j] - mean[j], 2);
  }
  return sums;
}

class Standardize : public Step {
 public:
  explicit Standardize(const Settings&) {}

  State fit(ConstView x, const Targets& targets) const override {
    // A column that varies by less than this share of its level is constant, and is only centred.
    constexpr double kConstantShare = 1e-15;
    Matrix mean = column_means(x, targets.weights);
    Matrix scale = sums_of_squares(x, mean.data, targets.weights);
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
