#pragma once

#include <chrono>
#include <cmath>

#include "swarm/history.hpp"
#include "swarm/objective.hpp"
#include "swarm/optimizer.hpp"

namespace swarmfit {

struct RunSettings {
  std::string method = "auto";
  OptionValues options = {};
  std::optional<Index> population = {};
  // With neither of these two, the budget is 10,000 evaluations per dimension, or the whole grid.
  std::optional<Index> max_evals = {};
  std::optional<Index> max_iter = {};  // Not counting the first population.
  std::optional<double> max_time = {};
  std::optional<double> target = {};
  std::vector<double> start = {};  // Decoded points in the space, one after another.
  bool maximize = false;
  std::uint64_t seed = 0;
  Index batch = 1;  // As in Setup.
  Outputs outputs = {};
  // Makes a method that the registry does not hold.
  std::unique_ptr<Optimizer> (*make_method)(const Setup&, const std::string& name) = nullptr;
};

enum class Stop { running, max_evals, max_iter, max_time, target, exhausted };

inline const char* name_of(Stop stop) {
  constexpr const char* kNames[] = {"running",  "max_evals", "max_iter",
                                    "max_time", "target",    "exhausted"};
  return kNames[static_cast<int>(stop)];
}

// One optimisation: an Optimizer with its budget, decoding, best point and history. Drive it with
// advance(), or with ask() and tell(); both give the same points. Values that are not finite rank
// worst. Everything it hands out is decoded, and has the objective's own sign.
class Run {
 public:
  // `optimizer` stands in for the method that the settings name.
  Run(Space space, const RunSettings& settings, std::unique_ptr<Optimizer> optimizer = {});

  // Runs until it stops, or until an iteration ends after `pause_after` seconds.
  void advance(Objective& objective, double pause_after = INFINITY);

  // The batch that awaits values. After a stop it goes on, with schedules at their ends.
  ConstView ask();
  // Takes a contiguous row of values for each point. Returns whether the batch ended an iteration.
  bool tell(ConstView values);

  Stop stop() const { return stop_; }
  bool done() const { return stop_ != Stop::running; }
  // The share of the budget that is spent.
  double progress() const;
  Index evaluations() const { return evaluations_; }
  // Iterations begun after the first population.
  Index iterations() const { return std::max<Index>(0, rounds_ + within_round_ - 1); }
  std::span<const double> best_point() const { return best_point_; }
  double best_value() const { return best_value_; }
  // How far the best point is from meeting its worst constraint.
  double best_violation() const { return best_violation_; }
  bool feasible() const { return best_violation_ <= outputs_.tolerance; }
  std::vector<History::Entry> history() const;
  // The members and their values. Between ask() and tell() some have moved, so there are none.
  std::pair<Matrix, std::vector<double>> population() const;

  // Saves the state, or restores it into a run that was constructed alike.
  void exchange(Archive& archive);

 private:
  using Clock = std::chrono::steady_clock;

  Index dim() const { return std::ssize(space_); }
  Rows propose();
  void decode(const double* point, double* decoded) const;
  MatrixView pending_rows(Index count);
  void encode_starts(std::span<const double> given);
  Scores rank(ConstView values);
  template <class Points>
  bool accept(const Points& points, ConstView values);
  double value_of(double key) const;
  Stop reason_to_stop() const;

  Space space_;
  bool plain_;
  double sign_;
  Outputs outputs_;
  std::optional<Index> max_evals_, max_iter_, exhausted_at_;
  std::optional<double> max_time_, target_;
  Clock::time_point started_ = Clock::now();
  std::unique_ptr<Optimizer> optimizer_;

  Matrix starts_;
  std::vector<const double*> start_rows_;
  // Encoding and decoding round, and a starting point should be scored as given: by dimension and
  // coordinate, the values that would not come back.
  std::map<std::pair<Index, double>, double> as_given_;
  bool start_waits_ = false;  // The optimiser did not take them, so they are a batch of their own.

  Matrix decoded_;
  Index pending_ = 0;
  std::vector<double> minimised_, keys_;

  Stop stop_ = Stop::running;
  Index evaluations_ = 0;
  Index rounds_ = 0;  // Finished iterations, with the first population.
  bool within_round_ = false;
  std::vector<double> best_point_;
  double best_value_ = NAN;
  double best_key_ = INFINITY;
  double best_violation_ = 0;
  History history_;
};

}  // namespace swarmfit
