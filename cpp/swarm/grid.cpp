// Every point of a discrete space once, in the order of nested loops with the last one innermost.
#include "swarm/optimizer.hpp"

namespace swarmfit {
namespace {

constexpr double kMostPoints = 1e15;

Index grid_size(const Space& space) {
  for (Index j = 0; j < std::ssize(space); ++j) {
    const Dimension& dimension = space[j];
    require(dimension.kind == Dimension::discrete || dimension.lo == dimension.hi,
            "method 'grid' needs Integer or Choice dimensions, but the one at position ", j,
            " is real, from ", dimension.lo, " to ", dimension.hi);
  }
  const double points = count_points(space);
  require(points <= kMostPoints, "method 'grid' takes at most ", kMostPoints, " points, got ",
          points);
  return points;
}

class Grid final : public Optimizer {
 public:
  Grid(const Setup& setup, Options&)
      : space_(setup.space),
        total_(grid_size(space_)),
        points_(std::min(setup.population.value_or(64), total_), std::ssize(space_)) {}

  Rows ask(Index most, double) override {
    batch_.resize(std::min({most, points_.rows, total_ - visited_}));
    for (Index i = 0; i < std::ssize(batch_); ++i) {
      point_at(space_, visited_ + i, points_[i]);
      batch_[i] = points_[i];
    }
    return batch_;
  }

  bool tell(const Scores& scores) override {
    visited_ += scores.size();
    return true;
  }

  std::optional<Index> total() const override { return total_; }
  bool exhaustive() const override { return true; }
  void exchange(Archive& archive) override { archive(visited_); }

 private:
  const Space space_;
  const Index total_;
  Matrix points_;
  std::vector<const double*> batch_;
  Index visited_ = 0;
};

const bool registered = register_method<Grid>("grid");

}  // namespace
}  // namespace swarmfit
