#pragma once

#include "steps/step.hpp"

namespace swarmfit {

// The class_weight setting: none, "balanced", or a weight for each class of the whole data set.
class ClassWeights {
 public:
  ClassWeights() = default;
  explicit ClassWeights(const Settings& settings) {
    if (settings.holds<std::vector<double>>("class_weight")) {
      given_ = settings.numbers("class_weight");
      for (const double weight : given_) {
        require(weight > 0, "class_weight must hold positive weights, got ", weight);
      }
    } else if (!settings.holds<std::monostate>("class_weight")) {
      settings.option("class_weight", {"balanced"}, "None, a dict");
      balanced_ = true;
    }
  }

  bool learns() const { return balanced_; }

  // Each row's own weight times that of its class. "balanced" counts rows, as scikit-learn's SVC
  // does.
  std::vector<double> of_rows(const Targets& targets, Index rows) const {
    std::vector<double> weights = targets.weights;
    weights.resize(rows, 1.0);
    if (!balanced_ && given_.empty()) return weights;
    require(balanced_ || targets.classes.back() < std::ssize(given_), "class_weight is too short");
    const std::vector<Index> sizes = targets.class_sizes();
    for (Index i = 0; i < rows; ++i) {
      const Index label = targets.labels[i];
      weights[i] *= balanced_ ? static_cast<double>(rows) / (targets.class_count() * sizes[label])
                              : given_[targets.classes[label]];
    }
    return weights;
  }

 private:
  bool balanced_ = false;
  std::vector<double> given_;
};

}  // namespace swarmfit
