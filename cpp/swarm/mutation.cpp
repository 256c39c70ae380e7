#include "swarm/mutation.hpp"

#include "swarm/subset.hpp"

namespace swarmfit {
namespace {

class Mutation final : public Stepwise {
 public:
  Mutation(const Setup& setup, const Origin& origin)
      : Stepwise(setup, setup.batch),
        space_(setup.space),
        point_(origin.point.begin(), origin.point.end()),
        key_(origin.key) {
    free_ = free_variables(space_);
    snap_subsets(space_, point_.data());
  }

 private:
  Index propose() override {
    for (Index i = 0; i < points_.rows; ++i) {
      std::ranges::copy(point_, points_[i]);
      if (free_.empty()) continue;
      do {
        mutate(free_[random_.below(std::ssize(free_))], points_[i]);
      } while (random_.uniform() < 0.4);
    }
    return points_.rows;
  }

  // Each order of magnitude, from one value's cell to the whole range, is as likely a step.
  void mutate(Index j, double* point) {
    if (space_[j].is_bit()) return flip_bit(space_, j, point, random_);
    const double least = cell_[j] > 0 ? cell_[j] : 0.01;
    double share = std::pow(least, random_.uniform());
    if (cell_[j] > 0) share = least * std::floor(share / least);
    const double step = random_.below(2) ? share * width_[j] : -share * width_[j];
    const bool fits = point[j] + step >= lo_[j] && point[j] + step < hi_[j];
    point[j] = clip(j, fits ? point[j] + step : point[j] - step);
  }

  // A tie moves the point too, which lets it cross a plateau.
  bool learn(const Scores& scores) override {
    const Index best = std::ranges::min_element(scores.keys) - scores.keys.begin();
    failures_ = scores.keys[best] < key_ ? 0 : failures_ + scores.size();
    if (!(scores.keys[best] > key_)) {
      key_ = scores.keys[best];
      point_.assign(points_[best], points_[best] + dim_);
    }
    finished_ = failures_ > 20 * std::ssize(free_);
    return true;
  }

  void exchange_own(Archive& archive) override { archive(point_, key_, failures_); }

  const Space space_;
  std::vector<Index> free_;
  std::vector<double> point_;
  double key_;
  Index failures_ = 0;
};

}  // namespace

std::unique_ptr<Optimizer> make_mutation(const Setup& setup, const Origin& origin) {
  return std::make_unique<Mutation>(setup, origin);
}

}  // namespace swarmfit
