// Competitive adaptive reweighted sampling (Li, Liang, Xu and Cao, 2009). It is random, and two
// seeds pick different columns; its own RMSECV chose them, so that figure is optimistic.
#include <cmath>

#include "base/pool.hpp"
#include "base/random.hpp"
#include "linalg/statistics.hpp"
#include "simd/rows.hpp"
#include "spectra/pls_fit.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

// Whether each item comes up in `draws` weighted draws with replacement, by Walker's alias method.
std::vector<char> draw_by_weight(std::vector<double> shares, Index draws, Random& random) {
  const Index count = std::ssize(shares);
  const double total = simd::rows().sum(shares.data(), count);
  std::vector<Index> alias = index_range(count), light, heavy;
  for (Index k = 0; k < count; ++k) {
    shares[k] = total > 0 ? shares[k] * count / total : 1;
    (shares[k] < 1 ? light : heavy).push_back(k);
  }
  while (!light.empty() && !heavy.empty()) {
    const Index taker = light.back(), giver = heavy.back();
    alias[taker] = giver;
    shares[giver] -= 1 - shares[taker];
    if (shares[giver] < 1) {
      light.back() = giver;
      heavy.pop_back();
    } else {
      light.pop_back();
    }
  }
  std::vector<double> uniform(draws);
  random.fill_uniform(uniform);
  std::vector<char> drawn(count, false);
  for (const double u : uniform) {
    const Index k = std::min<Index>(u * count, count - 1);
    drawn[k + (u * count - k >= shares[k]) * (alias[k] - k)] = true;
  }
  return drawn;
}

Matrix aligned_columns(ConstView x, std::span<const Index> columns) {
  Matrix taken = Matrix::padded(x.rows, std::ssize(columns));
  gather_columns(x, columns, taken);
  return taken;
}

// Each row's fold. The groups are dealt out whole, in the order of their mean keys; if there is
// none, or only one, the rows are.
std::vector<Index> deal_folds(const std::vector<double>& keys, std::span<const Index> groups,
                              Index fold_count) {
  const Index n = std::ssize(keys);
  std::vector<Index> unit_of(n);
  Index units = std::ssize(rank_values(groups, unit_of.data()));
  if (units < 2) unit_of = index_range(units = n);
  std::vector<double> totals(units), sizes(units);
  for (Index i = 0; i < n; ++i) {
    totals[unit_of[i]] += keys[i];
    ++sizes[unit_of[i]];
  }
  std::vector<Index> order = index_range(units), fold_of(units);
  std::ranges::stable_sort(order, {}, [&](Index unit) { return totals[unit] / sizes[unit]; });
  for (Index k = 0; k < units; ++k) fold_of[order[k]] = k % fold_count;
  return take_values(fold_of, unit_of);
}

// RMSECV on folds that each span the range of the targets.
class SubsetScorer {
 public:
  SubsetScorer(ConstView y, const std::vector<double>& sort_keys, std::span<const Index> groups,
               Index fold_count) {
    const std::vector<Index> fold_of = deal_folds(sort_keys, groups, fold_count);
    std::vector<Index> order = index_range(y.rows);
    std::ranges::stable_sort(order, {}, [&](Index i) { return sort_keys[i]; });
    folds_.resize(std::ranges::max(fold_of) + 1);
    for (Index k = 0; k < std::ssize(folds_); ++k) {
      Fold& fold = folds_[k];
      for (const Index row : order) (fold_of[row] == k ? fold.test : fold.train).push_back(row);
      fold.train_y = take_rows(y, fold.train);
      fold.test_y = transposed(take_rows(y, fold.test));
    }
  }

  // The least over 1 to `components` components.
  double rmsecv(const PlsData& data, Index components) const {
    std::vector<double> squares(std::min({components, data.rows.rows, data.rows.cols}), 0.0);
    for (const Fold& fold : folds_) {
      const PlsFit fit = fit_pls(data, fold.train, fold.train_y, components);
      const Matrix scores = pls_scores(fit, data, fold.test);
      const Matrix errors(fold.test_y.rows, fold.test_y.cols);
      for (Index c = 0; c < errors.rows; ++c) {
        simd::rows().shift_scale(fold.test_y[c], errors.cols, fit.y_mean.data[c], 1, errors[c]);
      }
      for (Index a = 0; a < std::ssize(squares); ++a) {
        for (Index c = 0; c < errors.rows && a < scores.rows; ++c) {
          simd::rows().add_scaled(errors[c], scores[a], errors.cols, -fit.y_loadings[a][c],
                                  errors[c]);
        }
        squares[a] += simd::rows().squares_about(errors.data, errors.rows * errors.cols, 0);
      }
    }
    return std::sqrt(std::ranges::min(squares) / (data.rows.rows * folds_[0].test_y.rows));
  }

 private:
  struct Fold {
    std::vector<Index> train, test;
    // The test targets have a column a row.
    Matrix train_y, test_y;
  };
  std::vector<Fold> folds_;
};

class Cars : public Step {
 public:
  explicit Cars(const Settings& settings)
      : kind_(settings),
        runs_(settings.integer("n_runs", 2)),
        components_(settings.integer("n_components", 1)),
        folds_(settings.integer("cv", 2)),
        sample_share_(settings.positive("sample_fraction")),
        seed_(settings.integer("random_state", 0)) {
    if (sample_share_ > 1) settings.refuse("sample_fraction", "at most 1");
    if (runs_ > kMostRuns) settings.refuse("n_runs", "at most 100000");
  }

  State fit(ConstView x, const Targets& targets) const override {
    require(x.rows > 2, "CARS needs at least 3 rows, got ", x.rows, " sample(s)");
    const Matrix y = kind_.columns(targets, x.rows), mean = column_means(x);
    const Matrix rows = centered(x, mean.data);
    const PlsData data{rows, nullptr, pls_noise_floor(x, mean.data)};
    Matrix survived = run_competition(data, y);

    std::vector<double> sort_keys(x.rows);
    for (Index i = 0; i < x.rows; ++i) sort_keys[i] = kind_.classes() ? targets.labels[i] : y[i][0];
    const SubsetScorer scorer(y, sort_keys, targets.groups, folds_);
    Matrix path(1, runs_);
    parallel_for(runs_, [&](Index run) {
      const Matrix subset = aligned_columns(rows, survivors(survived, run));
      path.data[run] = scorer.rmsecv({subset, nullptr, data.noise_floor}, components_);
    });

    const std::vector<Index> best =
        survivors(survived, std::min_element(path.data, path.data + runs_) - path.data);
    State state;
    state.set_indices("selected", best);
    state.set("runs_survived", std::move(survived));
    state.set("rmsecv", std::move(path));
    return state;
  }

  Index output_width(const State& state, Index) const override {
    return state.get("selected", 1).cols;
  }

  void apply(const State& state, ConstView x, MatrixView out) const override {
    gather_columns(x, state.indices("selected", x.cols), out);
  }

 private:
  static constexpr Index kMostRuns = 100'000;

  static std::vector<Index> survivors(ConstView survived, Index run) {
    std::vector<Index> columns;
    for (Index j = 0; j < survived.cols; ++j) {
      if (survived.data[j] > run) columns.push_back(j);
    }
    return columns;
  }

  // For each column, how many runs it survives.
  Matrix run_competition(const PlsData& data, ConstView y) const {
    const Index n = y.rows, p = data.rows.cols;
    const Index sample_size = std::clamp<Index>(std::lround(sample_share_ * n), 2, n);
    Random random(seed_);
    std::vector<Index> order = index_range(n), alive = index_range(p);
    Matrix survived = Matrix::filled(1, p, 0);
    for (Index run = 0; run < runs_; ++run) {
      checkpoint();
      random.shuffle(order);
      const std::span<const Index> sample(order.data(), sample_size);
      const Matrix subset = aligned_columns(data.rows, alive);
      const PlsFit fit =
          fit_pls({subset, nullptr, data.noise_floor}, sample, take_rows(y, sample), components_);
      const Matrix coefficients = pls_coefficients(fit);
      std::vector<double> weights(alive.size(), 0.0);
      for (Index c = 0; c < coefficients.rows; ++c) {
        for (Index j = 0; j < coefficients.cols; ++j) weights[j] += std::pow(coefficients[c][j], 2);
      }

      const double share = std::pow(2.0 / p, run / (runs_ - 1.0));
      std::vector<Index> top = index_range(std::ssize(alive));
      const Index kept = std::clamp<Index>(std::lround(share * p), 1, std::ssize(alive));
      std::ranges::nth_element(top, top.begin() + kept - 1, {},
                               [&](Index j) { return std::pair(-weights[j], j); });
      top.resize(kept);
      std::ranges::sort(top);
      std::vector<double> shares(kept);
      for (Index k = 0; k < kept; ++k) shares[k] = std::sqrt(weights[top[k]]);
      const std::vector<char> drawn = draw_by_weight(std::move(shares), p, random);
      for (Index k = 0; k < kept; ++k) survived.data[alive[top[k]]] += drawn[k];
      alive = survivors(survived, run);
    }
    return survived;
  }

  TargetKind kind_;
  Index runs_, components_, folds_;
  double sample_share_;
  Index seed_;
};

const bool registered = register_step<Cars>("cars");

}  // namespace
}  // namespace swarmfit
