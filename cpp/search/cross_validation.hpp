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

struct Scoring {
  // All of classes, or all of numbers. The first one steers the search.
  std::vector<const Metric*> metrics;
  double loss_weight;
  // One a row, or none.
  std::vector<double> weights;
};

class CrossValidation : public TrialScorer {
 public:
  // The weights of `targets` are the model's.
  // With `bit_of_column`, a point is a mask, and a candidate sees the columns whose bit is set.
  CrossValidation(Samples x, Targets targets, std::vector<FoldRows> folds, std::vector<Slot> slots,
                  Scoring scoring, std::vector<double> transformer_weights,
                  std::vector<Index> bit_of_column = {});

  void score(std::span<Trial> trials) override;
  // The model's outputs for each fold's test rows: for classes, a column for each that it learned.
  std::vector<Matrix> held_out_outputs(const std::vector<double>& point);

 private:
  // What a step learns from in one fold. The fitted rows are the same rows, in a table that a
  // learning step made for this fold.
  struct Training {
    std::string name;
    std::vector<Index> rows, fitted_rows;
    Targets targets;

    Training with_weights(const std::vector<double>& weights, const char* suffix,
                          bool keep_zeros) const;
  };
  struct Fold {
    Training plain;
    std::vector<Index> test, fitted_test;
    // Present where there are weights.
    std::optional<Training> of_transformers, of_model;
    // Each test row's class, and its column in the outputs or -1.
    std::vector<Index> test_classes, test_columns;
    Matrix test_numbers;
    std::vector<double> test_weights;

    const Training& model() const { return of_model ? *of_model : plain; }
  };
  struct Outcome {
    double score = NAN;
    double penalty = 0;
    std::string error;
    std::vector<double> other_scores = {};
  };

  Fold make_fold(FoldRows rows, const Targets& targets,
                 const std::vector<double>& transformer_weights) const;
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
  Scoring scoring_;
  std::vector<Index> bit_of_column_;
  // The columns that most recent candidates have, and what a model derives from them.
  std::vector<Index> reference_;
  std::optional<Cache> of_reference_{std::in_place};
};

}  // namespace swarmfit
