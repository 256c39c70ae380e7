#include "models/grnn_spread.hpp"

#include "base/call.hpp"
#include "models/distances.hpp"
#include "simd/rows.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

// From well inside a typical row's nearest neighbour to well beyond its farthest.
std::pair<double, double> useful_spreads(ConstView x) {
  std::vector<double> nearest, farthest;
  for (const Index i : spread_sample(x.rows, std::min<Index>(x.rows, 15))) {
    checkpoint();
    double least = INFINITY, most = 0;
    for (Index j = 0; j < x.rows; ++j) {
      const double distance = simd::rows().squared_distance(x[i], x[j], x.cols);
      if (distance > 0) least = std::min(least, distance);
      most = std::max(most, distance);
    }
    if (most == 0) continue;
    nearest.push_back(least);
    farthest.push_back(most);
  }
  if (nearest.empty()) return {1, 1};
  std::ranges::sort(nearest);
  return {std::sqrt(nearest[nearest.size() / 2]) / 16, 2 * std::sqrt(std::ranges::max(farthest))};
}

class SpreadObjective : public Objective {
 public:
  explicit SpreadObjective(const SpreadErrors& errors) : errors_(errors) {}
  void evaluate(ConstView points, MatrixView values) override {
    std::ranges::copy(errors_(points), values.data);
  }

 private:
  const SpreadErrors& errors_;
};

}  // namespace

ChosenSpread choose_spread(ConstView x, const SpreadErrors& errors) {
  constexpr Index kCoarse = 16, kFine = 8;
  const auto [narrow, wide] = useful_spreads(x);
  const double step = (std::log(wide) - std::log(narrow)) / (kCoarse - 1);
  ChosenSpread best{{wide}, INFINITY};
  // Falling, so that of equal errors the smoothest model wins.
  const auto try_grid = [&](double first, double log_step, Index count) {
    Matrix grid(count, 1);
    for (Index k = 0; k < count; ++k) grid[k][0] = first * std::exp(-k * log_step);
    const std::vector<double> found = errors(grid);
    const Index k = std::ranges::min_element(found) - found.begin();
    if (found[k] < best.error) best = {{grid[k][0]}, found[k]};
  };
  try_grid(wide, step, kCoarse);
  const double fine_step = 2 * step / (kFine + 1);
  try_grid(best.spread[0] * std::exp(step - fine_step), fine_step, kFine);
  return best;
}

ChosenSpread choose_feature_spreads(ConstView x, const SpreadErrors& errors, RunSettings settings) {
  const auto standardize = make_step("standardize", {});
  const State scaling = standardize->fit(x, {});
  const double* deviations = scaling.get("scale", 1, x.cols).data;
  const ChosenSpread common =
      choose_spread(apply_step(*standardize, scaling, x), [&](ConstView factors) {
        Matrix spreads(factors.rows, x.cols);
        for (Index s = 0; s < factors.rows; ++s)
          simd::rows().shift_scale(deviations, x.cols, 0, factors[s][0], spreads[s]);
        return errors(spreads);
      });

  // Wide enough to switch a feature off, and narrow enough for the few that are then left.
  const double factor = common.spread[0], narrowest = std::min(factor, 1.0) / 32,
               widest = std::max(factor, 1.0) * 32;
  Space space;
  for (Index j = 0; j < x.cols; ++j) {
    space.push_back({Dimension::logarithmic, deviations[j] * narrowest, deviations[j] * widest});
    settings.start.push_back(deviations[j] * factor);
  }
  if (!settings.max_evals) settings.max_evals = std::min<Index>(200 + 100 * x.cols, 3000);
  Run run(std::move(space), settings);
  SpreadObjective objective(errors);
  run.advance(objective);
  return {{run.best_point().begin(), run.best_point().end()}, run.best_value()};
}

}  // namespace swarmfit
