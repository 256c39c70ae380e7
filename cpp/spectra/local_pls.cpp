// Locally weighted PLS: each query gets a PLS model of its own, from its nearest training rows.
// They are found in whitened global scores and given tricube weights (Næs, Isaksson and Kowalski,
// 1990), and the predictions of several component counts are averaged.
#include <cmath>

#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "simd/rows.hpp"
#include "spectra/pls_fit.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

// The weights reach 0 at this multiple of the farthest neighbour's distance, so that all count.
constexpr double kReach = 1.1;

struct Neighbours {
  std::vector<Index> rows;
  std::vector<double> weights;
};

Neighbours nearest(ConstView points, const double* query, Index count) {
  std::vector<std::pair<double, Index>> all(points.rows);
  for (Index i = 0; i < points.rows; ++i) {
    const double squared = simd::rows().squared_distance(points[i], query, points.cols);
    if (!std::isfinite(squared)) throw NumericalFailure("X is too large: scale it down");
    all[i] = {squared, i};
  }
  std::ranges::nth_element(all, all.begin() + count - 1);
  const double reach = kReach * std::sqrt(all[count - 1].first);
  all.resize(count);
  std::ranges::sort(all);
  Neighbours found;
  for (const auto& [squared, row] : all) {
    const double share = reach > 0 ? std::sqrt(squared) / reach : 0;
    found.rows.push_back(row);
    found.weights.push_back(std::pow(1 - share * share * share, 3));
  }
  found.weights = relative_weights(found.weights);
  return found;
}

class LocalPls : public Step {
 public:
  explicit LocalPls(const Settings& settings)
      : components_(settings.integer("n_components", 1)),
        neighbours_(settings.integer("n_neighbors", 2)) {}

  State fit(ConstView x, const Targets& targets) const override {
    Matrix y = TargetKind(false).columns(targets, x.rows), center = column_means(x);
    const double floor = pls_noise_floor(x, center.data);
    const PlsFit global = fit_pls({x, center.data, floor}, index_range(x.rows), y, components_);
    Matrix directions = Matrix::copy_of(global.rotations), scores(x.rows, directions.rows);
    const Matrix squares = squared_norms(global.scores);
    for (Index a = 0; a < directions.rows; ++a) {
      const double scale = squares.data[a] > 0 ? 1 / std::sqrt(squares.data[a]) : 0;
      simd::rows().shift_scale(directions[a], x.cols, 0, scale, directions[a]);
    }
    Matrix rows = centered(x, center.data);
    dot_rows(scores, rows, directions);
    State state;
    state.set("x_mean", std::move(center));
    state.set("rows", std::move(rows));
    state.set("targets", std::move(y));
    state.set("directions", std::move(directions));
    state.set("scores", std::move(scores));
    state.set("noise_floor", floor);
    return state;
  }

  Index output_width(const State& state, Index) const override { return state.get("targets").cols; }
  Index batch_rows(Index) const override { return 4; }

  void apply(const State& state, ConstView x, MatrixView out) const override {
    const ConstView rows = state.get("rows", State::kAny, x.cols);
    const ConstView y = state.get("targets", rows.rows, out.cols);
    const ConstView directions = state.get("directions", State::kAny, x.cols);
    const ConstView scores = state.get("scores", rows.rows, directions.rows);
    const Matrix queries = centered(x, state.get("x_mean", 1, x.cols).data);
    const PlsData data{rows, nullptr, state.number("noise_floor")};
    const Matrix place(1, directions.rows);
    for (Index i = 0; i < x.rows; ++i) {
      dot_rows(place, queries.row_range(i, 1), directions);
      const Neighbours near = nearest(scores, place.data, std::min(neighbours_, rows.rows));
      const PlsFit local =
          fit_pls(data, near.rows, take_rows(y, near.rows), components_, near.weights);
      average(local, pls_scores(local, {queries, nullptr, 0}, {&i, 1}), out[i]);
    }
  }

 private:
  // The mean prediction of the models with a quarter of the components, rounded up, to all of them.
  void average(const PlsFit& fit, ConstView scores, double* out) const {
    const Index counts = components_ - ceil_div(components_, 4) + 1;
    std::copy_n(fit.y_mean.data, fit.y_mean.cols, out);
    for (Index a = 0; a < scores.rows; ++a) {
      const double share = static_cast<double>(std::min(counts, components_ - a)) / counts;
      simd::rows().add_scaled(out, fit.y_loadings[a], fit.y_mean.cols, share * scores[a][0], out);
    }
  }

  Index components_;
  Index neighbours_;
};

const bool registered = register_step<LocalPls>("local_pls_regressor");

}  // namespace
}  // namespace swarmfit
