#pragma once

#include <cmath>
#include <unordered_map>
#include <vector>

#include "swarm/scores.hpp"

namespace swarmfit {

// The epsilon-level comparison (Takahama and Sakai 2006): a population counts a violation below
// some level as none, and the level falls to the tolerance. Under the feasibility rules alone it
// would settle wherever it first met an equality, or a narrow region.
class Level {
 public:
  explicit Level(const Outputs& outputs) : outputs_(outputs) {}

  // Whether keys still differ from those of the feasibility rules, or are yet to.
  bool relaxes() const { return outputs_.constraints() > 0 && !(level_ == 0); }
  // The batch's keys at this level, valid until the next call. The first batch sets the level.
  std::span<const double> keys(const Scores& scores);

  // Lowers the level on a schedule, and restates the keys that a method has kept, which must be
  // all that it has.
  void follow(double progress, std::initializer_list<std::span<double>> kept);
  // Lowers it a little if most of the last batch was below it, for a method that keeps no keys.
  void tighten();

 private:
  struct Score {
    double value, violation;
  };

  double key(Score score) const {
    return key_of(score.value, score.violation <= level_ ? 0 : score.violation);
  }
  void lower_to(double level);

  const Outputs outputs_;
  double first_ = NAN, level_ = NAN;
  std::vector<Score> batch_;
  std::vector<double> keys_;
  std::unordered_map<double, Score> score_of_;  // By key.
};

}  // namespace swarmfit
