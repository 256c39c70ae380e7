// The scorers that the core knows, under scikit-learn's names and definitions. Higher is better.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/view.hpp"

namespace swarmfit {

struct Metric {
  const char* name;
  // Exactly one of the two is set. There is a weight for each row, and not all are 0.
  double (*of_classes)(std::span<const Index> truth, std::span<const Index> predicted,
                       std::span<const double> weights);
  double (*of_numbers)(ConstView truth, ConstView predicted, std::span<const double> weights);
};

const Metric& find_metric(const std::string& name);
std::vector<std::string> metric_names(bool of_classes);

}  // namespace swarmfit
