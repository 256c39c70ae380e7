#pragma once

#include <limits>

#include "swarm/stepwise.hpp"

namespace swarmfit {

// One search within a Succession.
struct Stage {
  enum Kind { sample, descent, axes, evolution, differential, mutation };

  Kind kind;
  // It starts at the best point, moved by normal steps of this share of the box. From 1 up, it
  // starts anywhere.
  double kick = 0;
  double reach = 0.2;  // As in Origin.
  Index population = 0;
  bool diagonal = false;
  bool logarithmic = false;  // As in Origin.
  // The most evaluations that it gets. A stage with a schedule plans for them.
  Index allowance = std::numeric_limits<Index>::max();
};

// Runs one search after another, and keeps the best point. Restarts and portfolios say only what
// comes next.
class Succession : public Optimizer {
 public:
  Rows ask(Index most, double progress) final;
  bool tell(const Scores& scores) final;
  bool takes_starts() const final { return true; }
  Population population() const final;
  void exchange(Archive& archive) final;

 protected:
  // What a stage achieved.
  struct Outcome {
    Index evaluations = 0;
    double key = INFINITY;
    double rival = INFINITY;  // The best key before it.
  };

  // The first stage is a sample of `first_points`, with the starting points among them.
  Succession(const Setup& setup, Index first_points);

  virtual Stage after(const Stage& stage, const Outcome& outcome) = 0;
  virtual void exchange_own(Archive&) {}

  // The evaluations that are left, as far as that is known.
  Index left() const { return std::max<Index>(1, (1 - progress_) * setup_.evaluations); }

  const Space space_;
  Setup setup_;
  const Index dim_;
  Random random_;

 private:
  void begin_next();
  void exchange_asked(Archive& archive);
  std::unique_ptr<Optimizer> make_stage() const;

  std::vector<double> best_, origin_;
  double best_key_ = INFINITY;
  double progress_ = 0;
  Stage stage_;
  Outcome outcome_;
  std::unique_ptr<Optimizer> search_;
  bool over_ = false;

  Rows asked_;
  // What asked_ refers to after a restore.
  std::vector<double> restored_;
  std::vector<const double*> restored_rows_;
};

}  // namespace swarmfit
