#include "swarm/level.hpp"

#include <algorithm>
#include <utility>

namespace swarmfit {
namespace {

// The share of the budget after which the level is 0, and the share of the first that it is by
// then.
constexpr double kRelaxedFor = 0.8, kLastShare = 1e-9;

}  // namespace

std::span<const double> Level::keys(const Scores& scores) {
  if (!relaxes()) return scores.keys;
  batch_.clear();
  for (Index i = 0; i < scores.size(); ++i) {
    batch_.push_back({scores.values[i][0], outputs_.violation(scores.values[i])});
  }
  if (std::isnan(first_)) {
    std::vector<Score> sorted = batch_;
    std::ranges::sort(sorted, {}, &Score::violation);
    const double fifth = sorted[sorted.size() / 5].violation;
    first_ = level_ = fifth < INFINITY ? fifth : 0;
  }
  keys_.clear();
  for (const Score score : batch_) score_of_[keys_.emplace_back(key(score))] = score;
  return keys_;
}

void Level::lower_to(double level) { level_ = level > kLastShare * first_ ? level : 0; }

void Level::follow(double progress, std::initializer_list<std::span<double>> kept) {
  if (!relaxes()) return;
  lower_to(first_ * std::pow(kLastShare, progress / kRelaxedFor));
  const auto before = std::exchange(score_of_, {});
  for (const std::span<double> keys : kept) {
    for (double& each : keys) {
      const auto found = before.find(each);
      if (found != before.end()) score_of_[each = key(found->second)] = found->second;
    }
  }
}

void Level::tighten() {
  score_of_.clear();
  const auto is_below = [&](Score score) { return score.violation <= level_; };
  if (2 * std::ranges::count_if(batch_, is_below) > std::ssize(batch_)) lower_to(0.9 * level_);
}

}  // namespace swarmfit
