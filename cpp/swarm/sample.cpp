#include "swarm/sample.hpp"

#include "base/indices.hpp"

namespace swarmfit {
namespace {

class Sample final : public Stepwise {
 public:
  Sample(const Setup& setup, Index count) : Stepwise(setup, std::max(count, setup.starts.rows)) {
    const Index given = std::max<Index>(setup.starts.rows, 1);
    std::vector<Index> strata = index_range(points_.rows - given);
    for (Index j = 0; j < dim_; ++j) {
      // Not the very middle: there, variables that the function treats alike would never part.
      points_[0][j] = lo_[j] + width_[j] * (0.5 + 0.05 * random_.uniform(-1, 1));
      random_.shuffle(strata);
      for (Index i = 0; i < std::ssize(strata); ++i) {
        const double share = (strata[i] + random_.uniform()) / strata.size();
        points_[given + i][j] = clip(j, lo_[j] + width_[j] * share);
      }
    }
    copy(setup.starts, points_);
  }

 private:
  Index propose() override { return points_.rows; }
  bool learn(const Scores&) override { return finished_ = true; }
  void exchange_own(Archive&) override {}
};

}  // namespace

std::unique_ptr<Optimizer> make_sample(const Setup& setup, Index count) {
  return std::make_unique<Sample>(setup, count);
}

}  // namespace swarmfit
