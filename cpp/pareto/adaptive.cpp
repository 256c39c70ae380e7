// The default for several objectives. A small population finds the front quickly, and grows to
// cover it. Survival is by thin(). Children come from several moves, each used as often as it has
// lately advanced the front (probability matching).
#include <array>
#include <cmath>
#include <numeric>

#include "pareto/evolution.hpp"
#include "pareto/thinning.hpp"

namespace swarmfit {
namespace {

enum Move { crossover, jump, sparse_difference, full_difference };
constexpr int kMoves = 4;

// Jumps seldom succeed, but they alone leave a local front or regain a lost part of the true one.
constexpr std::array<double, kMoves> kLeastShares = {0.1, 0.3, 0.1, 0.1};
constexpr double kChildrenRemembered = 300;
constexpr double kRepairShare = 0.3;
constexpr Index kLeastBrood = 8;

class AdaptiveEvolution final : public Evolution {
 public:
  AdaptiveEvolution(const Setup& setup, Index first_size, Index last_size, Index batch)
      : Evolution(setup, round_up(last_size, batch), kRepairShare),
        first_size_(first_size),
        last_size_(last_size),
        batch_(batch) {}

 private:
  struct Birth {
    Move move;
    Index parent;
  };

  Index size() const override {
    return first_size_ + Index((last_size_ - first_size_) * progress_ * progress_);
  }
  Index brood_size() const override { return round_up(ceil_div(size(), 4), batch_); }
  // Subsets of every size, where a fair coin for each bit would give only middling ones.
  void draw(double* point) override { variation_.draw(point, random_.uniform()); }

  std::array<double, kMoves> shares() const {
    std::array<double, kMoves> shares;
    for (int m = 0; m < kMoves; ++m) shares[m] = (gains_[m] + 1e-9) / (uses_[m] + 1);
    const double scale = (1 - std::reduce(kLeastShares.begin(), kLeastShares.end())) /
                         std::reduce(shares.begin(), shares.end());
    for (int m = 0; m < kMoves; ++m) shares[m] = kLeastShares[m] + scale * shares[m];
    return shares;
  }

  void breed(MatrixView children) override {
    const auto chances = shares();
    births_.clear();
    for (Index i = 0; i < children.rows; ++i) {
      int move = 0;
      for (double u = random_.uniform(); move + 1 < kMoves && u > chances[move]; ++move) {
        u -= chances[move];
      }
      births_.push_back({Move(move), tournament()});
      make_child(births_.back(), children[i], children[i + 1]);
    }
  }

  void make_child(Birth birth, double* child, double* scratch) {
    const double* parent = points_[birth.parent];
    const auto other = [&] {
      return points_[(birth.parent + 1 + random_.below(members_ - 1)) % members_];
    };
    std::copy_n(parent, points_.cols, child);
    if (birth.move == crossover) {
      std::copy_n(other(), points_.cols, scratch);
      variation_.cross(child, scratch);
      if (random_.below(2)) variation_.mutate(child);
    } else if (birth.move != jump) {
      const double *base = other(), *plus = other(), *minus = other();
      if (birth.move == sparse_difference) {
        variation_.add_difference(child, base, plus, minus, random_.below(2) ? 0.5 : 1, 0.1);
      } else {
        variation_.add_difference(child, parent, plus, minus, random_.uniform(0.2, 1), 1);
      }
    }
    if (std::equal(parent, parent + points_.cols, child)) variation_.jump(child);
  }

  // A child that dominates its parent gains the root of its lead over all the members. One that
  // only fills a gap gains nothing, since any small move does that.
  void review(Index children) override {
    const double kept = std::exp(-children / kChildrenRemembered);
    for (int m = 0; m < kMoves; ++m) gains_[m] *= kept, uses_[m] *= kept;
    const Index feasible = std::count(violations_.begin(), violations_.begin() + members_, 0.0);
    std::optional<ScaledPoints> front;
    if (feasible > 0) front.emplace(objectives(), all_rows(objectives().row_range(0, feasible)));
    for (Index i = 0; i < children; ++i) {
      const auto [move, parent] = births_[i];
      const double *own = objectives()[members_ + i], violation = violations_[members_ + i];
      uses_[move] += 1;
      if (!front) {
        gains_[move] += violation < violations_[members_ / 2];
      } else if (violation == 0 && std::equal(own, own + outputs_.objectives, objectives()[parent],
                                              std::less_equal())) {
        gains_[move] += std::pow(std::min(1.0, std::ranges::min(front->leads_of(own))), 0.25);
      }
    }
  }

  // An end of the front may be far from optimal in all but one objective, so at first none is safe.
  // The members that add most breed most.
  std::vector<double> select(RowNumbers& front, Index room) override {
    std::vector<double> ties = thin(objectives(), front, room, progress_ > 0.5);
    for (double& tie : ties) tie = 1 / (2 + tie);
    return ties;
  }

  const Index first_size_, last_size_, batch_;
  std::array<double, kMoves> gains_ = {}, uses_ = {};
  std::vector<Birth> births_;
};

}  // namespace

std::unique_ptr<Optimizer> make_adaptive_evolution(const Setup& setup) {
  const double root = std::sqrt(setup.evaluations);
  const Index first = std::clamp<Index>(0.4 * root, 10, 100);
  const Index last = std::clamp<Index>(1.5 * root, first, 400);
  return std::make_unique<AdaptiveEvolution>(setup, setup.population.value_or(first),
                                             setup.population.value_or(last),
                                             round_up(setup.batch, kLeastBrood));
}

}  // namespace swarmfit
