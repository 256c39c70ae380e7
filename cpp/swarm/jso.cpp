// jSO (Brest, Maučec and Bošković 2017): differential evolution that learns its scale F and its
// crossover rate CR from their successes, while its population shrinks in line with the budget.
// It is slow to start, and at its best with thousands of evaluations a variable.
#include <array>
#include <cmath>
#include <limits>

#include "simd/differential.hpp"
#include "swarm/swarm.hpp"

namespace swarmfit {
namespace {

constexpr Index kLeastMembers = 4;

// The paper's 25 sqrt(D) ln D. Neither cap binds at its sizes, of up to 100 variables and 10,000
// evaluations for each. One leaves a small budget its generations, and one keeps memory linear.
Index first_members(const Setup& setup) {
  const double dim = std::max<double>(setup.space.size(), 2);
  const double count =
      std::min({25 * std::sqrt(dim) * std::log(dim), 1.2 * std::sqrt(setup.evaluations),
                std::max(120'000 / dim, 100.0)});
  return std::max<Index>({std::lround(count), kLeastMembers, setup.batch});
}

struct Rates {
  double scale;
  double crossover;
};

// The centres that rates are drawn around. The last never changes.
class SuccessHistory {
 public:
  struct Success {
    Rates rates;
    double gain;  // Positive and finite.
  };

  Rates draw(Random& random) {
    const Rates centre = centres_[random.below(std::ssize(centres_))];
    double scale;
    do {  // The ratio of two normal numbers is a Cauchy number.
      const double above = normal(random);
      scale = centre.scale + 0.1 * above / normal(random);
    } while (!(scale > 0));
    const double crossover = centre.crossover + 0.1 * normal(random);
    return {std::min(scale, 1.0), std::min(std::max(crossover, 0.0), 1.0)};
  }

  // Moves the next centre half way to the rates' Lehmer means, weighted by their gains.
  void update(std::span<const Success> successes) {
    if (successes.empty()) return;
    Rates& centre = centres_[next_];
    next_ = (next_ + 1) % std::ssize(centres_);
    if (next_ == 0) return;
    const double largest = std::ranges::max(successes, {}, &Success::gain).gain;
    Rates sum{}, squares{};
    for (const auto& [rates, gain] : successes) {
      const double weight = gain / largest;
      sum.scale += weight * rates.scale;
      sum.crossover += weight * rates.crossover;
      squares.scale += weight * rates.scale * rates.scale;
      squares.crossover += weight * rates.crossover * rates.crossover;
    }
    centre.scale = (centre.scale + squares.scale / sum.scale) / 2;
    centre.crossover =
        sum.crossover > 0 ? (centre.crossover + squares.crossover / sum.crossover) / 2 : kTerminal;
  }

 private:
  // A centre from which CR is 0 for good.
  static constexpr double kTerminal = -INFINITY;

  double normal(Random& random) {
    if (unused_ == 0) {
      random.fill_normal(normals_);
      unused_ = std::ssize(normals_);
    }
    return normals_[--unused_];
  }

  std::array<Rates, 5> centres_{{{0.3, 0.8}, {0.3, 0.8}, {0.3, 0.8}, {0.3, 0.8}, {0.9, 0.9}}};
  Index next_ = 0;
  std::array<double, 128> normals_{};
  Index unused_ = 0;
};

class Jso final : public Swarm {
 public:
  Jso(const Setup& setup, Options&)
      : Swarm(setup, kLeastMembers, first_members(setup)),
        first_size_(size_),
        last_size_(std::clamp(setup.batch, kLeastMembers, size_)),
        trials_(make_rows(size_)),
        retired_(make_rows(size_)),
        rates_(size_) {}

  bool finished() const override {
    return std::ssize(population().keys) == size_ && (keys_agree() || members_agree());
  }

 private:
  static constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

  Rows move(Index count, double progress) override {
    const Index planned = std::lround(first_size_ - progress * (first_size_ - last_size_));
    shrink_to(std::max(planned, last_size_));
    retired_count_ = std::min(retired_count_, size_);
    turn_ %= size_;
    count = std::min(count, size_);
    choose_leaders(0.25 - 0.125 * progress);
    const double most_scale = progress < 0.6 ? 0.7 : 1;
    const double least_crossover = progress < 0.25 ? 0.7 : progress < 0.5 ? 0.6 : 0;
    const double pull = progress < 0.2 ? 0.7 : progress < 0.4 ? 0.8 : 1.2;
    for (Index k = 0; k < count; ++k) {
      const Rates drawn = history_.draw(random_);
      rates_[k] = {std::min(drawn.scale, most_scale), std::max(drawn.crossover, least_crossover)};
      breed(parent_of(k), rates_[k], pull, trials_[k]);
    }
    return first_rows(trials_, count);
  }

  // Members take turns, in case a batch has no room for them all.
  Index parent_of(Index trial) const { return turn_ + trial - (turn_ + trial >= size_) * size_; }

  // The best `share` of the members, at least two, and all that tie with the last of them.
  void choose_leaders(double share) {
    ranked_ = values_;
    const auto last = ranked_.begin() + std::max<Index>(std::lround(share * size_), 2) - 1;
    std::ranges::nth_element(ranked_, last);
    leaders_.resize(size_);
    Index count = 0;
    for (Index i = 0; i < size_; ++i) {
      leaders_[count] = i;
      count += values_[i] <= *last;
    }
    leaders_.resize(count);
  }

  // DE/current-to-pBest-w/1 with binomial crossover. The point subtracted may be a retired one.
  void breed(Index parent, Rates rates, double pull, double* trial) {
    const Index plus = other_than(parent);
    Index minus = random_.below(size_ + retired_count_ - 2);
    minus += minus >= std::min(parent, plus);
    minus += minus >= std::max(parent, plus);
    const bool retired = minus >= size_;
    const simd::Breeding breeding{.x = members_[parent],
                                  .leader = members_[leaders_[random_.below(std::ssize(leaders_))]],
                                  .plus = members_[plus],
                                  .minus = (retired ? retired_ : members_)[minus - retired * size_],
                                  .pull = pull * rates.scale,
                                  .scale = rates.scale,
                                  .crossover = rates.crossover,
                                  .forced = random_.below(dim_)};
    differential_.breed(random_.state(), box_, breeding, trial);
  }

  // A trial that ties takes its parent's place too, which carries members over a plateau.
  bool learn(std::span<const double> values) override {
    successes_.clear();
    for (Index k = 0; k < std::ssize(values); ++k) {
      const Index parent = parent_of(k);
      if (values[k] > values_[parent]) continue;
      if (values[k] < values_[parent]) retire(parent);
      const double gain = values_[parent] / 2 - values[k] / 2;  // Halved, lest it overflow.
      if (gain > 0 && gain < INFINITY) successes_.push_back({rates_[k], gain});
      std::copy_n(trials_[k], dim_, members_[parent]);
      values_[parent] = values[k];
    }
    history_.update(successes_);
    turn_ = parent_of(std::ssize(values));
    return true;
  }

  void retire(Index member) {
    const Index place = retired_count_ < size_ ? retired_count_++ : random_.below(size_);
    std::copy_n(members_[member], dim_, retired_[place]);
  }

  static bool agree(double a, double b, double slack = 0) {
    return a == b || std::abs(a - b) <= 32 * kEpsilon * std::min(std::abs(a), std::abs(b)) + slack;
  }

  bool keys_agree() const {
    return std::ranges::all_of(values_, [&](double key) { return agree(key, values_[0]); });
  }

  bool members_agree() const {
    for (Index i = 1; i < size_; ++i) {
      for (Index j = 0; j < dim_; ++j) {
        const double slack = kEpsilon * (box_.hi[j] - box_.lo[j]);
        if (!agree(members_[i][j], members_[0][j], slack)) return false;
      }
    }
    return true;
  }

  void exchange_own(Archive& archive) override {
    archive(history_, trials_, retired_, retired_count_, rates_, turn_);
  }

  const simd::DifferentialKernels& differential_ = simd::differential();
  const Index first_size_, last_size_;
  SuccessHistory history_;
  Matrix trials_;
  Matrix retired_;  // The paper's archive, of parents that were beaten.
  Index retired_count_ = 0;
  std::vector<Rates> rates_;  // Of each trial.
  Index turn_ = 0;            // The first trial's parent.
  // Scratch space.
  std::vector<double> ranked_;
  std::vector<Index> leaders_;
  std::vector<SuccessHistory::Success> successes_;
};

const bool registered = register_method<Jso>("jso");

}  // namespace
}  // namespace swarmfit
