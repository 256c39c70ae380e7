// Scores chains of Steps on fixed folds, reusing whatever a candidate leaves unchanged.
#pragma once

#include <optional>

#include "search/chain.hpp"
#include "search/metrics.hpp"
#include "search/trials.hpp"

namespace swarmfit {

struct FoldRows {
  std::vector<Index> train;
  std::vector<Index> test;
};

// A table with a row a sample, or packed recordings.
struct Samples : ConstView {
  bool recordings;

  Index count() const;
};

class CrossValidation : public TrialScorer {
 public:
  // With `bit_of_column`, a point is a mask, and a candidate sees the columns whose bit is set.
  CrossValidation(Samples x, Targets targets, std::vector<FoldRows> folds, std::vector<Slot> slots,
                  const Metric& metric, double loss_weight, std::vector<Index> bit_of_column = {});

  void score(std::span<Trial> trials) override;

 private:
  struct Fold : FoldRows {
    std::string name;
    Targets train_targets;
    // Where the rows are in a table that a learning step made for this fold.
    std::vector<Index> fitted_train, fitted_test;
    // Each test row's class, and its column in the outputs or -1.
    std::vector<Index> test_classes, test_columns;
    Matrix test_numbers;
  };
  struct Outcome {
    double score = NAN;
    double penalty = 0;
    std::string error;
  };

  std::vector<Link> links_of(const std::vector<double>& point);
  Matrix predict_fold(const Table& start, std::span<const Link> chain, const Fold& fold) const;
  std::vector<Index> columns_of(const std::vector<double>& point) const;
  void follow_with_reference(std::span<const Trial> trials);
  void judge_all_folds(const Step& model, ConstView outputs, std::span<Outcome> outcomes) const;
  Outcome judge(const Step& model, const Fold& fold, ConstView outputs) const;

  Cache cache_;
  std::unordered_map<std::string, std::size_t> serials_;
  Table data_;
  bool recordings_;
  std::vector<Fold> folds_;
  std::optional<Partition> partition_;
  std::vector<Slot> slots_;
  const Metric& metric_;
  double loss_weight_;
  std::vector<Index> bit_of_column_;
  // The columns that most recent candidates have, and what a model derives from them.
  std::vector<Index> reference_;
  std::optional<Cache> of_reference_{std::in_place};
};

}  // namespace swarmfit
