// The artificial bee colony (Karaboga 2005). A move changes one coordinate, so it is strong on
// separable functions and slow on rotated ones. The members are the food sources.
#include <cmath>

#include "base/indices.hpp"
#include "swarm/swarm.hpp"

namespace swarmfit {
namespace {

class BeeColony final : public Swarm {
 public:
  BeeColony(const Setup& setup, Options& options)
      : Swarm(setup, 2, members_for_budget(setup, 2)),
        limit_(options.number("limit", size_ * dim_, 0, INFINITY)),
        failures_(size_),
        visits_(size_),
        trials_(size_),
        before_(make_rows(has_bits() ? size_ : 0)),
        cumulative_fitness_(size_) {}

 private:
  enum class Phase { employed, onlookers, scout };

  // A move is made in the source's own row, and undone if it fails: no row is copied.
  struct Trial {
    Index source;
    Index coordinate;
    double other_value;  // Whichever of the old and the new value is not in the row.
  };

  void begin() override { employ(); }

  Rows move(Index count, double) override {
    if (phase_ == Phase::scout) {
      scatter(members_[exhausted_]);
      return first_rows(members_.row_range(exhausted_, 1), 1);
    }
    count = std::min(count, std::ssize(waiting_));
    for (Index i = 0; i < count; ++i) trials_[i] = neighbour_of(waiting_[i]);
    for (Index i = 0; i < count; ++i) {
      Trial& trial = trials_[i];
      if (has_bits()) std::copy_n(members_[trial.source], dim_, before_[trial.source]);
      std::swap(members_[trial.source][trial.coordinate], trial.other_value);
      batch_[i] = members_[trial.source];
    }
    return Rows(batch_).first(count);
  }

  Trial neighbour_of(Index source) {
    const Index j = random_.below(dim_);
    const double here = members_[source][j];
    const double partner = members_[other_than(source)][j];
    const double moved = here + random_.uniform(-1, 1) * (here - partner);
    return {source, j, std::min(std::max(moved, box_.lo[j]), box_.hi[j])};
  }

  bool learn(std::span<const double> values) override {
    if (phase_ == Phase::scout) {
      values_[exhausted_] = values[0];
      failures_[exhausted_] = 0;
    } else {
      for (Index i = 0; i < std::ssize(values); ++i) settle(trials_[i], values[i]);
      if (phase_ == Phase::employed) recruit_onlookers();
      if (next_wave() || send_scout()) return false;
    }
    employ();
    return true;
  }

  // Written without branches, since success is hard to predict.
  void settle(const Trial& trial, double value) {
    double& coordinate = members_[trial.source][trial.coordinate];
    const bool failed = value >= values_[trial.source];
    const double outcomes[] = {coordinate, trial.other_value};
    coordinate = outcomes[failed];
    if (has_bits() && failed) std::copy_n(before_[trial.source], dim_, members_[trial.source]);
    failures_[trial.source] = (failures_[trial.source] + 1) * failed;
    values_[trial.source] = std::min(values_[trial.source], value);
  }

  void employ() {
    phase_ = Phase::employed;
    waiting_ = index_range(size_);
  }

  void recruit_onlookers() {
    phase_ = Phase::onlookers;
    double total = 0;
    for (Index i = 0; i < size_; ++i) {
      cumulative_fitness_[i] = total += values_[i] >= 0 ? 1 / (1 + values_[i]) : 1 - values_[i];
    }
    const bool weighted = total > 0 && std::isfinite(total);
    std::ranges::fill(visits_, 0);
    for (Index i = 0; i < size_; ++i) {
      ++visits_[weighted ? source_at(total * random_.uniform()) : random_.below(size_)];
    }
  }

  // The first source whose cumulative fitness exceeds `level`.
  Index source_at(double level) const {
    Index first = 0;
    for (Index left = size_; left > 1; left -= left / 2) {
      first += cumulative_fitness_[first + left / 2 - 1] <= level ? left / 2 : 0;
    }
    return first;
  }

  // Onlookers at one source go one after another, so that each builds on the last one's gain.
  bool next_wave() {
    Index kept = 0;
    for (const Index source : waiting_) {
      waiting_[kept] = source;
      kept += visits_[source]-- > 0;
    }
    waiting_.resize(kept);
    return kept > 0;
  }

  bool send_scout() {
    exhausted_ = std::ranges::max_element(failures_) - failures_.begin();
    if (failures_[exhausted_] <= limit_) return false;
    phase_ = Phase::scout;
    return true;
  }

  void exchange_own(Archive& archive) override {
    archive(phase_, failures_, visits_, waiting_, trials_, exhausted_, before_);
  }

  const double limit_;
  Phase phase_ = Phase::employed;
  std::vector<Index> failures_;
  std::vector<Index> visits_;
  std::vector<Index> waiting_;
  std::vector<Trial> trials_;
  Matrix before_;  // The transfer rule may change any bit, so then whole rows are kept.
  std::vector<double> cumulative_fitness_;
  Index exhausted_ = 0;
};

const bool registered = register_method<BeeColony>("abc");

}  // namespace
}  // namespace swarmfit
