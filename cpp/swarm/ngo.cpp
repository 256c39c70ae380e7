// Northern goshawk optimisation (Dehghani, Hubálovský and Trojovský 2021). Half of its strikes at
// better prey aim near the origin, so it does far better when the optimum lies there.
#include "swarm/swarm.hpp"

namespace swarmfit {
namespace {

class Goshawks final : public Swarm {
 public:
  Goshawks(const Setup& setup, Options&)
      : Swarm(setup, 2, members_for_budget(setup, 2)), trials_(make_rows(size_)) {}

 private:
  Rows move(Index count, double progress) override {
    if (chasing_) {
      const double radius = 0.02 * (1 - progress);
      moves_.chase(random_.state(), box_, radius, members_, trials_.row_range(0, count));
    } else {
      for (Index i = 0; i < count; ++i) strike(i);
    }
    return first_rows(trials_, count);
  }

  // x + r (prey - I x) if the prey is better, and x + r (x - prey) if not.
  void strike(Index hawk) {
    const Index prey = other_than(hawk);
    const Index intensity = 1 + random_.below(2);
    const Index better = values_[prey] < values_[hawk];  // A coin toss: too costly to branch on.
    moves_.strike(random_.state(), box_, 2 * better - 1, members_[prey],
                  1 - better * (1 + intensity), members_[hawk], trials_[hawk]);
  }

  bool learn(std::span<const double> values) override {
    keep_improvements(trials_, values);
    return std::exchange(chasing_, !chasing_);
  }

  void exchange_own(Archive& archive) override { archive(trials_, chasing_); }

  Matrix trials_;
  bool chasing_ = false;
};

const bool registered = register_method<Goshawks>("ngo");

}  // namespace
}  // namespace swarmfit
