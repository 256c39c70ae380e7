// The grey wolf optimiser (Mirjalili, Mirjalili and Lewis 2014). Its steps scale with the leaders'
// distance from the origin, so it does best when the optimum lies there.
#include <array>

#include "swarm/swarm.hpp"

namespace swarmfit {
namespace {

class GreyWolves final : public Swarm {
 public:
  GreyWolves(const Setup& setup, Options&)
      : Swarm(setup, kLeaders, members_for_budget(setup, 1)), leaders_(make_rows(kLeaders)) {}

 private:
  static constexpr Index kLeaders = 3;

  // Leaders are real points from the start, even if every value ties.
  void begin() override {
    copy(members_.row_range(0, kLeaders), leaders_);
    std::copy_n(values_.begin(), kLeaders, leader_values_.begin());
    promote(kLeaders, size_);
  }

  Rows move(Index count, double progress) override {
    const double a = 2 * (1 - progress);
    moves_.encircle(random_.state(), box_, a, leaders_, members_.row_range(0, count));
    return first_rows(members_, count);
  }

  bool learn(std::span<const double> values) override {
    std::ranges::copy(values, values_.begin());
    promote(0, std::ssize(values));
    return true;
  }

  // The leaders weigh the same, so they need no order: a better wolf replaces the worst of them.
  void promote(Index first, Index end) {
    auto worst = std::ranges::max_element(leader_values_);
    for (Index i = first; i < end; ++i) {
      if (values_[i] >= *worst) continue;
      *worst = values_[i];
      std::copy_n(members_[i], box_.width, leaders_[worst - leader_values_.begin()]);
      worst = std::ranges::max_element(leader_values_);
    }
  }

  std::span<double> other_keys() override { return leader_values_; }
  void exchange_own(Archive& archive) override { archive(leaders_, leader_values_); }

  Matrix leaders_;
  std::array<double, kLeaders> leader_values_ = {};
};

const bool registered = register_method<GreyWolves>("gwo");

}  // namespace
}  // namespace swarmfit
