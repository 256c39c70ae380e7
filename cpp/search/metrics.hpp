// The scorers that the core knows, under scikit-learn's names and definitions. Higher is better.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/view.hpp"

namespace swarmfit {

struct Metric {
  const char* name;
  // Exactly one of the two is set.
  double (*of_classes)(std::span<const Index> truth, std::span<const Index> predicted);
  double (*of_numbers)(ConstView truth, ConstView predicted);
};

const Metric& find_metric(const std::string& name);
std::vector<std::string> metric_names(bool of_classes);

}  // namespace swarmfit
