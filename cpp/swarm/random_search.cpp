// Uniform random search: the control that any other method has to beat.
#include "swarm/swarm.hpp"

namespace swarmfit {
namespace {

class RandomSearch final : public Swarm {
 public:
  RandomSearch(const Setup& setup, Options&) : Swarm(setup, 1, members_for_budget(setup, 1)) {}

 private:
  Rows move(Index count, double) override {
    for (Index i = 0; i < count; ++i) scatter(members_[i]);
    return first_rows(members_, count);
  }

  bool learn(std::span<const double> values) override {
    std::ranges::copy(values, values_.begin());
    return true;
  }
};

const bool registered = register_method<RandomSearch>("random");

}  // namespace
}  // namespace swarmfit
