// The default method: a portfolio. It opens with the searches that finish soonest where they suit
// the function, and then shares the budget among restarts by what each kind has achieved.
#include <array>

#include "swarm/cmaes.hpp"
#include "swarm/distinct.hpp"
#include "swarm/subset_search.hpp"
#include "swarm/succession.hpp"

namespace swarmfit {
namespace {

Index first_points(const Setup& setup) {
  const Index most = std::min<Index>(2 * std::ssize(setup.space), 50);
  return std::max(setup.batch, std::clamp<Index>(setup.evaluations / 20, 1, most));
}

bool is_free_discrete(const Dimension& each) { return !each.is_fixed() && !each.is_free_real(); }

double discrete_share(const Space& space) {
  return std::ranges::count_if(space, is_free_discrete) / double(space.size());
}

// The share of its range that a variable's value has to itself, on average.
double mean_cell(const Space& space) {
  double sum = 0;
  for (const Dimension& each : space) sum += is_free_discrete(each) ? 1 / each.count() : 0;
  return sum / space.size();
}

class Portfolio final : public Succession {
 public:
  explicit Portfolio(const Setup& setup)
      : Succession(setup, first_points(setup)),
        usual_(std::max(usual_offspring(dim_), setup.batch)),
        shares_{3, 2, 2.5, 4 * discrete_share(space_), 0.3} {
    records_.fill(INFINITY);
  }

 private:
  // The kinds of restart: CMA-ES with a large population or with small steps, a descent, mutation
  // and jSO. A polish counts towards the arm whose point it polishes.
  enum Arm { wide, narrow, hop, mutate, differential, kArms };

  Stage after(const Stage& stage, const Outcome& outcome) override {
    const bool gained = outcome.key < outcome.rival - 1e-10 * std::abs(outcome.key);
    spent_[arm_] += outcome.evaluations;
    // A search near the best point may merely have found it again.
    const bool set_out_alone = stage.kick >= 1 || arm_ == wide;
    if (gained || set_out_alone) records_[arm_] = std::min(records_[arm_], outcome.key);
    if (arm_ == wide && stage.kind == Stage::evolution) last_wide_ = outcome.evaluations;

    if (gained && (stage.kind != Stage::descent || stage.logarithmic)) return polish(false);
    // A descent that crawls often follows a valley along which variables change by factors.
    if (gained && outcome.evaluations >= stage.allowance) return polish(!constrained());
    // Its batches have a point for each variable.
    if (!std::exchange(tried_axes_, true) && 2 * dim_ >= setup_.batch && !constrained()) {
      return {.kind = Stage::axes, .allowance = left() * 9 / 10};
    }
    switch (arm_ = next_arm()) {
      case wide:
        return last_wide_ == 0 ? first_evolution() : wide_evolution();
      case narrow:
        return narrow_evolution();
      case hop:
        return hop_and_descend();
      case differential:
        return differential_evolution();
      default:
        return {.kind = Stage::mutation, .allowance = 100 * dim_};
    }
  }

  bool constrained() const { return setup_.outputs.constraints() > 0; }

  Arm next_arm() const {
    // Only descents see the constraints one by one, so they get a few more tries first.
    if (last_wide_ == 0 && constrained() && spent_[hop] < left() / 8) return hop;
    // jSO is worth only long runs. It follows CMA-ES, except that it does better with constraints.
    const bool has_room = left() > 60 * dim_ * dim_;
    const bool is_due = spent_[differential] == 0 && (last_wide_ > 0 || constrained());
    if (has_room && is_due) return differential;
    if (last_wide_ == 0) return wide;
    const auto load = [&](Arm arm) {
      const auto leads = [&](double other) {
        return other < records_[arm] - 1e-8 * std::abs(other);
      };
      const Index rank = 1 + std::ranges::count_if(records_, leads);
      return (spent_[arm] + dim_) * std::pow(rank, 4) / shares_[arm];
    };
    const Arm least = std::ranges::min({wide, narrow, hop, mutate}, {}, load);
    return has_room && load(differential) < load(least) ? differential : least;
  }

  // BFGS needs about as many iterations as variables to learn the curvature.
  Stage polish(bool logarithmic) const {
    const Index iterations = std::max<Index>(100, 2 * dim_);
    return {.kind = Stage::descent,
            .logarithmic = logarithmic,
            .allowance = std::max(iterations * dim_, left() / 5)};
  }

  Stage evolution(Index population, double kick, double reach) const {
    return {.kind = Stage::evolution,
            .kick = kick,
            .reach = reach,
            .population = population,
            .diagonal = dim_ > kLargestFullCovariance};
  }

  // From the best point, with the largest population that can converge in its allowance.
  Stage first_evolution() {
    // Variables of few values may have no order, so mutation must get its turn.
    const Index most = left() * std::max(0.4, 1 - 3 * mean_cell(space_));
    // Learning a covariance takes some multiple of its size. It gets less if jSO can follow.
    const Index size = dim_ * dim_, wanted = (left() > 130 * size ? 65 : 85) * size;
    const Index allowance = std::min(most, std::max(wanted, left() * 27 / 100));
    const double usual_cost = 80 * std::pow(dim_, 1.3);
    largest_ = usual_ * std::clamp(allowance / usual_cost, 1.0, 4.0);
    Stage stage = evolution(largest_, 0, 0.13);
    stage.allowance = allowance;
    return stage;
  }

  Stage wide_evolution() {
    const double growth = std::min(2.5, double(left()) / last_wide_);
    largest_ = std::max(usual_, std::min<Index>(largest_ * growth, most_offspring(dim_)));
    return evolution(largest_, 1, 0.17);
  }

  // The small runs of BIPOP, some of them near the best point.
  Stage narrow_evolution() {
    const Index population = small_offspring(usual_, largest_, random_);
    const double reach = 0.2 * std::pow(0.005, random_.uniform());
    Stage stage = evolution(population, random_.uniform() < 0.4 ? reach : 1, reach);
    stage.allowance = std::max(last_wide_ / 2, 300 * dim_);
    return stage;
  }

  // Basin hopping, or a start from anywhere.
  Stage hop_and_descend() {
    const double kick = random_.uniform() < 0.4 ? 0.3 * std::pow(0.1, random_.uniform()) : 1;
    return {.kind = Stage::descent,
            .kick = kick,
            .reach = std::min(kick, 0.2),
            .allowance = 100 * dim_};
  }

  // The best point is one of its members. It leaves some evaluations for a polish.
  Stage differential_evolution() const {
    const Index first = std::max(1500 * dim_, left() / 5);
    const Index allowance = std::min(left() * 24 / 25, std::max(first, 5 * spent_[differential]));
    const Index population = std::min<Index>(0.55 * std::sqrt(allowance), most_offspring(dim_));
    return {.kind = Stage::differential,
            .population = std::max(usual_, population),
            .allowance = allowance};
  }

  void exchange_own(Archive& archive) override {
    archive(arm_, tried_axes_, largest_, last_wide_, spent_, records_);
  }

  const Index usual_;
  const std::array<double, kArms> shares_;  // Of the budget, among arms of equal rank.

  Arm arm_ = hop;
  bool tried_axes_ = false;
  Index largest_ = 0, last_wide_ = 0;  // The population and the evaluations of the last wide run.
  std::array<Index, kArms> spent_ = {};
  std::array<double, kArms> records_;  // Each arm's best key.
};

std::unique_ptr<Optimizer> make_auto(const Setup& given, Options&) {
  Setup setup = given;
  setup.batch = given.population.value_or(given.batch);
  if (std::ranges::all_of(setup.space, &Dimension::is_bit)) {
    return without_repeats(setup, make_subset_search(setup));
  }
  auto portfolio = std::make_unique<Portfolio>(setup);
  if (is_countable(setup.space)) return without_repeats(setup, std::move(portfolio));
  return portfolio;
}

const bool registered = add_method("auto", make_auto);

}  // namespace
}  // namespace swarmfit
