#include "search/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace swarmfit {
namespace {

using Labels = std::span<const Index>;
using Weights = std::span<const double>;

struct ClassCounts {
  double hits = 0, actual = 0, predicted = 0;
  // Among the rows, whatever their weights.
  bool seen = false;
};

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }
double precision(ClassCounts c) { return ratio(c.hits, c.predicted); }
double recall(ClassCounts c) { return ratio(c.hits, c.actual); }
double f1(ClassCounts c) { return ratio(2 * c.hits, c.actual + c.predicted); }

double if_actual(ClassCounts c) { return c.actual > 0; }
double if_seen(ClassCounts c) { return c.seen; }
double by_size(ClassCounts c) { return c.actual; }

template <double (*Score)(ClassCounts), double (*Weight)(ClassCounts)>
double class_average(Labels truth, Labels predicted, Weights row_weights) {
  std::vector<ClassCounts> counts(1 +
                                  std::max(std::ranges::max(truth), std::ranges::max(predicted)));
  for (std::size_t i = 0; i < truth.size(); ++i) {
    counts[truth[i]].hits += row_weights[i] * (truth[i] == predicted[i]);
    counts[truth[i]].actual += row_weights[i];
    counts[predicted[i]].predicted += row_weights[i];
    counts[truth[i]].seen = counts[predicted[i]].seen = true;
  }
  double total = 0, weights = 0;
  for (const ClassCounts& c : counts) {
    total += Weight(c) * Score(c);
    weights += Weight(c);
  }
  return total / weights;
}

double accuracy(Labels truth, Labels predicted, Weights weights) {
  double hits = 0, total = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    hits += weights[i] * (truth[i] == predicted[i]);
    total += weights[i];
  }
  return hits / total;
}

struct Errors {
  double squared = 0, absolute = 0, variance = 0;
};

double neg_mse(Errors e) { return -e.squared; }
double neg_rmse(Errors e) { return -std::sqrt(e.squared); }
double neg_mae(Errors e) { return -e.absolute; }
double explained(Errors e) { return e.variance > 0 ? 1 - e.squared / e.variance : e.squared == 0; }

template <double (*Score)(Errors)>
double target_average(ConstView truth, ConstView predicted, Weights weights) {
  const double whole = std::reduce(weights.begin(), weights.end());
  // Offsets from a row that counts leave a constant target a variance of exactly 0.
  const Index origin =
      std::ranges::find_if(weights, [](double w) { return w > 0; }) - weights.begin();
  double total = 0;
  for (Index c = 0; c < truth.cols; ++c) {
    double offsets = 0;
    for (Index i = 0; i < truth.rows; ++i) offsets += weights[i] * (truth[i][c] - truth[origin][c]);
    const double mean = truth[origin][c] + offsets / whole, unit = 1 / whole;
    Errors errors;
    for (Index i = 0; i < truth.rows; ++i) {
      const double error = predicted[i][c] - truth[i][c], offset = truth[i][c] - mean;
      const double share = weights[i] * unit;
      errors.squared += error * error * share;
      errors.absolute += std::abs(error) * share;
      errors.variance += offset * offset * share;
    }
    total += Score(errors);
  }
  return total / truth.cols;
}

double r2(ConstView truth, ConstView predicted, Weights weights) {
  require(truth.rows > 1, "r2 is undefined on a test fold of one row: use ",
          "scoring='neg_mean_squared_error'");
  return target_average<explained>(truth, predicted, weights);
}

constexpr Metric kMetrics[] = {
    {"accuracy", accuracy, nullptr},
    {"balanced_accuracy", class_average<recall, if_actual>, nullptr},
    {"f1_macro", class_average<f1, if_seen>, nullptr},
    {"f1_weighted", class_average<f1, by_size>, nullptr},
    {"precision_macro", class_average<precision, if_seen>, nullptr},
    {"recall_macro", class_average<recall, if_seen>, nullptr},
    {"r2", nullptr, r2},
    {"neg_mean_squared_error", nullptr, target_average<neg_mse>},
    {"neg_root_mean_squared_error", nullptr, target_average<neg_rmse>},
    {"neg_mean_absolute_error", nullptr, target_average<neg_mae>},
};

}  // namespace

const Metric& find_metric(const std::string& name) {
  const auto found = std::ranges::find(kMetrics, name, &Metric::name);
  require(found != std::end(kMetrics), "the core has no scorer named '", name, "'");
  return *found;
}

std::vector<std::string> metric_names(bool of_classes) {
  std::vector<std::string> names;
  for (const Metric& metric : kMetrics) {
    if (of_classes == (metric.of_classes != nullptr)) names.push_back(metric.name);
  }
  return names;
}

}  // namespace swarmfit
