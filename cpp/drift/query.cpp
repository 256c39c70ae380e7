#include "drift/query.hpp"

#include <cmath>
#include <map>

#include "base/call.hpp"
#include "simd/rows.hpp"
#include "steps/table.hpp"

namespace swarmfit {
namespace {

// Local outlier factors (Breunig and others, 2000), from only the neighbourhoods that are needed.
class OutlierFactors {
 public:
  OutlierFactors(ConstView rows, Index neighbors)
      : rows_(rows), count_(std::min(neighbors, rows.rows - 1)) {}

  double of(Index row) {
    double total = 0;
    for (const auto& [distance, other] : nearest(row)) total += mean_reach(row) / mean_reach(other);
    return count_ > 0 ? total / count_ : 1;
  }

 private:
  using Neighbors = std::vector<std::pair<double, Index>>;

  const Neighbors& nearest(Index row) {
    const auto [found, fresh] = nearest_.try_emplace(row);
    if (!fresh) return found->second;
    if (rows_.rows > 1000) checkpoint();
    Neighbors all;
    all.reserve(rows_.rows);
    for (Index j = 0; j < rows_.rows; ++j) {
      if (j != row)
        all.push_back({simd::rows().squared_distance(rows_[row], rows_[j], rows_.cols), j});
    }
    std::ranges::partial_sort(all, all.begin() + count_);
    for (Index k = 0; k < count_; ++k)
      found->second.push_back({std::sqrt(all[k].first), all[k].second});
    return found->second;
  }

  double mean_reach(Index row) {
    const auto [found, fresh] = mean_reach_.try_emplace(row, 1e-10);
    if (!fresh) return found->second;
    for (const auto& [distance, other] : nearest(row)) {
      found->second += std::max(distance, nearest(other).back().first) / count_;
    }
    return found->second;
  }

  ConstView rows_;
  Index count_;
  std::map<Index, Neighbors> nearest_;
  std::map<Index, double> mean_reach_;
};

// Min-max scaling; equal values become 0.
std::vector<double> to_unit_range(std::vector<double> values) {
  const auto [least, most] = std::ranges::minmax(values);
  for (double& value : values) value = most > least ? (value - least) / (most - least) : 0;
  return values;
}

double share(const Settings& settings, std::string_view name) {
  const double value = settings.number(name);
  if (value < 0 || value > 1) settings.refuse(name, "between 0 and 1");
  return value;
}

}  // namespace

Doubt measure_doubt(ConstView members, ConstView ensemble) {
  const Index rows = ensemble.rows, count = members.rows / rows;
  Doubt doubt{std::vector<double>(rows), std::vector<double>(rows)};
  for (Index i = 0; i < rows; ++i) {
    double best = 0, second = 0;
    for (Index c = 0; c < ensemble.cols; ++c) {
      second = std::max(second, std::min(best, ensemble[i][c]));
      best = std::max(best, ensemble[i][c]);
      double mean = 0;
      for (Index m = 0; m < count; ++m) mean += members[m * rows + i][c] / count;
      for (Index m = 0; m < count; ++m) {
        const double p = members[m * rows + i][c];
        if (p > 1e-300) doubt.disagreement[i] += p * std::log(p / mean) / count;
      }
    }
    doubt.gap[i] = best - second;
  }
  return doubt;
}

HybridQuery::HybridQuery(const Settings& settings)
    : queries_(settings.integer("n_queries", 1)),
      candidates_(std::max(queries_, settings.integer("n_candidates", 1))),
      neighbors_(settings.integer("lof_neighbors", 1)),
      kl_weight_(share(settings, "kl_weight")),
      alpha_(share(settings, "alpha")),
      threshold_(settings.holds<std::monostate>("lof_threshold")
                     ? INFINITY
                     : settings.positive("lof_threshold")) {}

std::vector<Index> HybridQuery::choose(ConstView pool, const Doubt& doubt,
                                       std::vector<double> similarity) const {
  // An exact tie would be infinite, and flatten every other row's scaled margin.
  constexpr double kLeastGap = 1e-6;
  std::vector<double> entropy;
  for (const double gap : doubt.gap) entropy.push_back(-std::log(std::max(kLeastGap, gap)));
  const std::vector<double> margin = to_unit_range(entropy), kl = to_unit_range(doubt.disagreement);
  for (Index i = 0; i < pool.rows; ++i)
    entropy[i] = kl_weight_ * kl[i] + (1 - kl_weight_) * margin[i];
  entropy = to_unit_range(std::move(entropy));
  similarity = to_unit_range(std::move(similarity));

  std::vector<Index> order = index_range(pool.rows), kept, outliers;
  std::ranges::stable_sort(order, {}, [&](Index i) { return -entropy[i]; });
  OutlierFactors factors(pool, neighbors_);
  for (const Index row : order) {
    if (std::ssize(kept) == candidates_) break;
    (threshold_ < INFINITY && factors.of(row) > threshold_ ? outliers : kept).push_back(row);
  }
  std::ranges::stable_sort(kept, {}, [&](Index i) {
    return -(alpha_ * entropy[i] + (1 - alpha_) * (1 - similarity[i]));
  });
  kept.insert(kept.end(), outliers.begin(), outliers.end());
  kept.resize(std::min(queries_, std::ssize(kept)));
  return kept;
}

}  // namespace swarmfit
