#include "pareto/evolution.hpp"

#include "base/error.hpp"
#include "pareto/front.hpp"
#include "swarm/distinct.hpp"

namespace swarmfit {
namespace {

constexpr Index kFewestMembers = 4;

}  // namespace

Evolution::Evolution(const Setup& setup, Index capacity, double repair_share)
    : outputs_(setup.outputs),
      random_(setup.seed, 1),  // The first stream may have drawn a starting point.
      variation_(setup.space, random_),
      starts_(Matrix::copy_of(setup.starts)),
      repair_share_(outputs_.equalities > 0 ? 1 : repair_share) {
  require(setup.population.value_or(kFewestMembers) >= kFewestMembers,
          "population must be at least ", kFewestMembers, ", got ", setup.population.value_or(0));
  // Children come in pairs, so there may be one to spare.
  const Index rows = 2 * capacity + starts_.rows + 1;
  points_ = Matrix(rows, std::ssize(setup.space));
  spare_points_ = Matrix(rows, points_.cols);
  objectives_ = Matrix(rows, outputs_.objectives);
  violations_.resize(rows);
  if (outputs_.constraints() > 0 && !is_countable(setup.space))
    repair_.emplace(setup.space, outputs_);
}

Rows Evolution::ask(Index most, double progress) {
  if (repairs()) return repair_->wanted().first(std::min(most, std::ssize(repair_->wanted())));
  progress_ = progress;
  const Index to_draw =
      drawn_ == 0 && starts_.rows > 0 ? 1 : std::max(size(), starts_.rows) - drawn_;
  breeds_ = breeds_ || to_draw <= 0;
  const Index wanted = breeds_ ? brood_size() : to_draw;
  const MatrixView batch = points_.row_range(members_, std::min(most, wanted));
  if (breeds_) breed(batch);
  rows_.clear();
  for (Index i = 0; i < batch.rows; ++i) {
    if (drawn_ < starts_.rows) {
      std::copy_n(starts_[drawn_++], batch.cols, batch[i]);
    } else if (!breeds_) {
      draw(batch[i]);
      ++drawn_;
    }
    rows_.push_back(batch[i]);
  }
  return rows_;
}

bool Evolution::tell(const Scores& scores) {
  ConstView values = scores.values;
  evaluations_ += values.rows;
  if (repairs()) {
    spent_on_repair_ += values.rows;
    repair_->tell(values);
    values = repair_->values();
  } else if (repair_ && members_ > 0 && spent_on_repair_ < repair_share_ * evaluations_) {
    repair_->begin(points_.row_range(members_, values.rows), values);
  }
  if (repairs()) return false;
  for (Index i = 0; i < values.rows; ++i) {
    std::copy_n(values[i], objectives_.cols, objectives_[members_ + i]);
    violations_[members_ + i] = violation_of(outputs_, values[i]);
  }
  if (breeds_) review(values.rows);
  survive(members_ + values.rows);
  return true;
}

// By constrained domination (Deb and others 2002): feasible points front by front, and then the
// others by their violation.
void Evolution::survive(Index candidates) {
  RowNumbers feasible, infeasible, survivors;
  for (Index i = candidates; i-- > 0;) (violations_[i] > 0 ? infeasible : feasible).push_back(i);
  const Index wanted = std::min(size(), candidates);
  standings_.clear();
  double rank = 0;
  for (RowNumbers& front : sort_into_fronts(objectives_, feasible)) {
    if (std::ssize(survivors) == wanted) break;
    for (const double tie : select(front, wanted - std::ssize(survivors))) {
      standings_.push_back(rank + tie);
    }
    survivors.insert(survivors.end(), front.begin(), front.end());
    ++rank;
  }
  std::ranges::stable_sort(infeasible, {}, [&](Index i) { return violations_[i]; });
  for (Index i = 0; std::ssize(survivors) < wanted; ++i) {
    survivors.push_back(infeasible[i]);
    standings_.push_back(rank++);
  }

  members_ = wanted;
  copy(take_rows(objectives(), survivors), objectives_);
  const Matrix violations = take_rows(ConstView(violations_.data(), candidates, 1), survivors);
  std::copy_n(violations.data, members_, violations_.begin());
  for (Index i = 0; i < members_; ++i) {
    std::copy_n(points_[survivors[i]], points_.cols, spare_points_[i]);
  }
  std::swap(points_, spare_points_);
}

Index Evolution::tournament() {
  const Index a = random_.below(members_), b = random_.below(members_);
  return standings_[b] < standings_[a] ? b : a;
}

}  // namespace swarmfit
