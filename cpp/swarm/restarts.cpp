// The methods "cmaes" and "bfgs": one kind of search, begun anew whenever it has converged.
#include "swarm/cmaes.hpp"
#include "swarm/succession.hpp"

namespace swarmfit {
namespace {

// BIPOP (Hansen 2009): runs of ever larger populations share the budget equally with small ones.
class Bipop final : public Succession {
 public:
  Bipop(const Setup& setup, Options& options)
      : Succession(setup, 1),
        first_(setup.population.value_or(std::max(usual_offspring(dim_), setup.batch))),
        largest_(first_) {
    require(first_ >= 4, "population must be at least 4 for this method, got ", first_);
    const Index covariance = options.word("covariance", {"auto", "full", "diagonal"});
    diagonal_ = covariance == 0 ? dim_ > kLargestFullCovariance : covariance == 2;
  }

 private:
  Stage after(const Stage& stage, const Outcome& outcome) override {
    Stage next{.kind = Stage::evolution, .population = first_, .diagonal = diagonal_};
    if (stage.kind == Stage::sample) return next;
    spent_[small_] += outcome.evaluations;
    small_ = spent_[true] < spent_[false];
    next.kick = 1;
    if (small_) {
      next.population = small_offspring(first_, largest_, random_);
      next.reach *= std::pow(0.01, random_.uniform());
      next.allowance = spent_[false] / 2;
    } else {
      next.population = largest_ = std::max(first_, std::min(2 * largest_, most_offspring(dim_)));
    }
    return next;
  }

  void exchange_own(Archive& archive) override { archive(largest_, spent_, small_); }

  const Index first_;
  bool diagonal_;
  Index largest_;
  Index spent_[2] = {};
  bool small_ = false;
};

// The first descent is from the best starting point, and the others from anywhere.
class Descents final : public Succession {
 public:
  Descents(const Setup& setup, Options&) : Succession(setup, setup.population.value_or(1)) {}

 private:
  Stage after(const Stage& stage, const Outcome&) override {
    return {.kind = Stage::descent, .kick = stage.kind == Stage::sample ? 0.0 : 1.0};
  }
};

const bool registered = register_method<Bipop>("cmaes") && register_method<Descents>("bfgs");

}  // namespace
}  // namespace swarmfit
