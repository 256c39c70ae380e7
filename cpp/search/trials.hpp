#pragma once

#include <cmath>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "swarm/objective.hpp"

namespace swarmfit {

// One candidate's cross-validation.
struct Trial {
  std::vector<double> point;
  // One a fold; NaN where the fit failed.
  std::vector<double> scores = {};
  // Those of further scorers, which steer nothing: fold after fold, one a scorer.
  std::vector<double> other_scores = {};
  // Taken off the mean score when candidates are compared.
  double penalty = 0;
  // Why a fold failed, unless the cause was numerical.
  std::string error = {};
  // What the swarm minimises.
  double value = NAN;
};

class TrialScorer {
 public:
  virtual ~TrialScorer() = default;
  // Fills in the scores, and perhaps the penalty and error, of each trial.
  virtual void score(std::span<Trial> trials) = 0;
};

// Lowers a dimension to at most the value of another, but keeps it among its own values.
struct Cap {
  Index dimension, limit;
  // A step of 0 is a real dimension.
  double lowest, step;
};

// A model search as an Objective: it scores each distinct point once and keeps the record.
class Trials : public Objective {
 public:
  // The caps are applied in order.
  Trials(std::shared_ptr<TrialScorer> scorer, std::vector<Cap> caps)
      : scorer_(std::move(scorer)), caps_(std::move(caps)) {}

  void evaluate(ConstView points, MatrixView values) override;
  const std::vector<Trial>& finished() const { return finished_; }

 private:
  std::vector<double> capped(const double* point, Index size) const;

  std::shared_ptr<TrialScorer> scorer_;
  std::vector<Cap> caps_;
  std::vector<Trial> finished_;
  std::map<std::vector<double>, double> values_;
};

}  // namespace swarmfit
