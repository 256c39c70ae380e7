// Sequential quadratic programming (Powell 1978) with finite differences: each step minimises a
// quadratic model of the Lagrangian under the linearised constraints, and is judged by the value
// plus a weighted sum of the violations. Along BFGS's directions the model's Hessian is the
// identity, so the step is a projection. Lengths are in shares of the box.
#include "swarm/sqp.hpp"

#include "swarm/curvature.hpp"
#include "swarm/projection.hpp"
#include "swarm/vectors.hpp"

namespace swarmfit {
namespace {

constexpr double kProbe = 3e-8;
// How far inside its tolerance an equality is aimed.
constexpr double kMargin = 1e-8;

class Sqp final : public Stepwise {
 public:
  Sqp(const Setup& setup, const Origin& origin)
      : Stepwise(setup, std::max(std::ssize(setup.space) + 1, setup.batch)),
        outputs_(setup.outputs),
        free_(free_variables(setup.space)),
        count_(std::ssize(free_)),
        sides_(outputs_.inequalities + 2 * outputs_.equalities),
        batch_(setup.batch),
        reach_(origin.reach),
        rival_(value_in(origin.rival)),
        curvature_(Curvature::make(count_)),
        point_(origin.point.begin(), origin.point.end()),
        slopes_(Matrix::filled(1 + sides_, count_, 0)),
        normals_(Matrix::filled(sides_ + 2 * count_, count_, 0)),
        lengths_(normals_.rows),
        weights_(sides_) {}

 private:
  // A solution of the quadratic programme.
  struct Step {
    std::vector<double> move;  // As a multiple of each direction.
    std::vector<double> multipliers;
    double mended = 1;  // The share of each violation that it sets out to remove.
  };

  Index propose() override { return step_.move.empty() ? propose_probes() : propose_trials(); }

  bool learn(const Scores& scores) override {
    return step_.move.empty() ? learn_probes(scores.values) : learn_trials(scores.values);
  }

  // The objective, and then inequalities only: an equality is two of them.
  std::vector<double> values_of(const double* row) const {
    std::vector<double> values(row, row + 1 + outputs_.inequalities);
    const double band = std::max(outputs_.tolerance - kMargin, 0.0);
    for (const double miss : std::span(row + values.size(), outputs_.equalities)) {
      values.insert(values.end(), {miss - band, -miss - band});
    }
    return values;
  }

  double penalty(std::span<const double> values) const {
    double sum = 0;
    for (Index i = 0; i < sides_; ++i) sum += values[1 + i] <= 0 ? 0 : weights_[i] * values[1 + i];
    return sum;
  }

  double merit(std::span<const double> values) const {
    const double sum = values[0] + penalty(values);
    return std::isnan(sum) ? INFINITY : sum;
  }

  // A probe of a discrete variable is one of its steps.
  double probe(Index j) const {
    const double length = std::max(cell_[j], kProbe);
    return point_[j] + length * width_[j] < hi_[j] ? length : -length;
  }

  Index propose_probes() {
    for (Index k = 0; k <= count_; ++k) std::ranges::copy(point_, points_[k]);
    for (Index k = 0; k < count_; ++k) {
      const Index j = free_[k];
      points_[k][j] = clip(j, point_[j] + probe(j) * width_[j]);
    }
    return count_ + values_.empty();
  }

  bool learn_probes(ConstView rows) {
    if (values_.empty()) values_ = values_of(rows[count_]);
    if (count_ == 0 || merit(values_) == INFINITY) return finished_ = true;
    std::vector<double> change = lagrangian_slopes();
    for (Index k = 0; k < count_; ++k) {
      const std::vector<double> probed = values_of(rows[k]);
      const Index j = free_[k];
      const double length = (points_[k][j] - point_[j]) / width_[j];
      for (Index i = 0; i <= sides_; ++i) {
        const double slope = (probed[i] - values_[i]) / length;
        slopes_[i][k] = std::isfinite(slope) ? slope : 0;
      }
    }
    if (last_.move.empty()) {
      reset_curvature();
    } else {
      const std::vector<double> now = lagrangian_slopes();
      for (Index k = 0; k < count_; ++k) change[k] = now[k] - change[k];
      update_curvature(change);
    }
    if (!plan()) stall();
    return finished_;
  }

  std::vector<double> along_directions(const double* slopes) const {
    std::vector<double> along(count_);
    for (Index k = 0; k < count_; ++k) {
      along[k] = dot(curvature_->direction(k).components.data(), slopes, count_);
    }
    return along;
  }

  std::vector<double> lagrangian_slopes() const {
    std::vector<double> sum(slopes_[0], slopes_[0] + count_);
    for (Index i = 0; i < std::ssize(last_.multipliers); ++i) {
      add_scaled(sum.data(), last_.multipliers[i], slopes_[1 + i], count_);
    }
    return along_directions(sum.data());
  }

  // Without constraints, the next step would be as long as the reach.
  void reset_curvature() {
    curvature_ = Curvature::make(count_);
    const double factor = std::sqrt(reach_ / std::sqrt(dot(slopes_[0], slopes_[0], count_)));
    for (Index k = 0; k < count_ && factor > 0 && factor < INFINITY; ++k)
      curvature_->rescale(k, factor);
  }

  // The Lagrangian may bend down, so the change is damped towards the expected one.
  void update_curvature(std::vector<double> change) {
    const std::vector<double>& move = last_.move;
    const double expected = dot(move.data(), move.data(), count_);
    const double seen = dot(move.data(), change.data(), count_);
    const double trust = seen < 0.2 * expected ? 0.8 * expected / (expected - seen) : 1;
    for (Index k = 0; k < count_; ++k) change[k] = move[k] + trust * (change[k] - move[k]);
    std::vector<double> unused(count_);
    curvature_->update(move, change, unused);
  }

  // The constraints, then each variable's upper and lower wall, along the directions.
  void take_normals() {
    for (Index i = 0; i < sides_; ++i)
      std::ranges::copy(along_directions(slopes_[1 + i]), normals_[i]);
    for (Index k = 0; k < count_; ++k) {
      const auto components = curvature_->direction(k).components;
      for (Index v = 0; v < count_; ++v) {
        normals_[sides_ + 2 * v][k] = components[v];
        normals_[sides_ + 2 * v + 1][k] = -components[v];
      }
    }
    for (Index i = 0; i < normals_.rows; ++i) {
      const double length = std::sqrt(dot(normals_[i], normals_[i], count_));
      lengths_[i] = length > 0 ? length : 1;
      simd::rows().shift_scale(normals_[i], count_, 0, 1 / lengths_[i], normals_[i]);
    }
  }

  // How far a move takes the variable at `v`.
  double share_of(std::span<const double> move, Index v) const {
    return lengths_[sides_ + 2 * v] * dot(normals_[sides_ + 2 * v], move.data(), count_);
  }

  // A discrete variable moves as far as `pinned` says, in whole steps, or freely if that is empty.
  // Where the linearised constraints contradict each other, it mends a smaller share of them.
  std::optional<Step> solve(std::span<const double> values, std::span<const double> pinned) const {
    std::vector<double> limits(normals_.rows), multipliers(normals_.rows);
    for (Index v = 0; v < count_; ++v) {
      const Index j = free_[v], up = sides_ + 2 * v;
      limits[up] = (hi_[j] - point_[j]) / width_[j];
      limits[up + 1] = (point_[j] - lo_[j]) / width_[j];
      if (cell_[j] > 0 && !pinned.empty()) {
        const double steps =
            std::clamp(std::round(share_of(pinned, v) / cell_[j]),
                       std::ceil(-limits[up + 1] / cell_[j]), std::floor(limits[up] / cell_[j]));
        limits[up + 1] = -(limits[up] = steps * cell_[j]);
      }
      for (const Index i : {up, up + 1}) limits[i] /= lengths_[i];
    }
    for (double mended = 1; mended > 1e-3; mended /= 2) {
      for (Index i = 0; i < sides_; ++i) {
        limits[i] = -values[1 + i] * (values[1 + i] > 0 ? mended : 1) / lengths_[i];
      }
      Step step{along_directions(slopes_[0]), {}, mended};
      for (double& each : step.move) each = -each;
      if (!project(normals_, limits, step.move, multipliers)) continue;
      for (Index i = 0; i < sides_; ++i) step.multipliers.push_back(multipliers[i] / lengths_[i]);
      return step;
    }
    return {};
  }

  // Returns whether there is a step worth trying.
  bool plan() {
    take_normals();
    std::optional<Step> step =
        solve(values_, stalls_ > 0 ? std::vector<double>(count_) : std::vector<double>());
    if (step && has_discrete() && stalls_ == 0) step = solve(values_, step->move);
    if (!step) return false;
    for (Index i = 0; i < sides_; ++i) {
      weights_[i] = std::max(1.1 * step->multipliers[i], (weights_[i] + step->multipliers[i]) / 2);
    }
    promise_ = step->mended * penalty(values_) -
               dot(along_directions(slopes_[0]).data(), step->move.data(), count_);
    const bool feasible =
        std::ranges::max(std::span(values_).subspan(1)) <= std::min(outputs_.tolerance, kMargin);
    if (feasible && !(promise_ > 1e-14 * std::abs(values_[0]))) return false;
    // At this rate it would never catch up.
    if (++iterations_ > count_ && merit(values_) - rival_ > 1e4 * promise_) finished_ = true;
    step_ = std::move(*step);
    length_ = 1;
    corrected_ = false;
    return true;
  }

  bool has_discrete() const { return std::ranges::max(cell_) > 0; }

  // A second try starts from a fresh curvature, and leaves the discrete variables alone.
  void stall() {
    step_ = {};
    finished_ = ++stalls_ > 1;
    if (finished_) return;
    reset_curvature();
    finished_ = !plan();
  }

  double trial_length(Index i) const { return std::ldexp(length_, -i); }

  Index propose_trials() {
    const std::vector<double>& move = correction_.empty() ? step_.move : correction_;
    for (Index i = 0; i < batch_; ++i) {
      std::ranges::copy(point_, points_[i]);
      for (Index v = 0; v < count_; ++v) {
        const Index j = free_[v];
        points_[i][j] = clip(j, point_[j] + trial_length(i) * share_of(move, v) * width_[j]);
      }
    }
    return batch_;
  }

  bool learn_trials(ConstView rows) {
    const double before = merit(values_), rounding = 1e-15 * std::abs(before);
    for (Index i = 0; i < batch_; ++i) {
      const double gain = before - merit(values_of(rows[i]));
      if (!(gain >= 1e-2 * trial_length(i) * promise_ - rounding)) continue;
      accept(i, values_of(rows[i]), gain > 10 * rounding);
      return true;
    }
    if (!correction_.empty()) {
      correction_.clear();
      length_ = 0.3;
      return false;
    }
    if (!std::exchange(corrected_, true) && batch_ == 1 && correct(values_of(rows[0])))
      return false;
    // The lowest point of a parabola through the shortest trial.
    const double last = trial_length(batch_ - 1), expected = last * promise_;
    const double share = 0.5 * expected / (expected + merit(values_of(rows[batch_ - 1])) - before);
    length_ = last * std::clamp(share > 0 ? share : 0, 0.1, 0.5);
    if (length_ < 1e-6) stall();
    return step_.move.empty();
  }

  // A good step along curved constraints leaves them a little, which can outweigh its gain. The
  // second-order correction allows for what the trial showed of that.
  bool correct(std::vector<double> trial) {
    if (merit(trial) == INFINITY) return false;
    for (Index i = 0; i < sides_; ++i) {
      trial[1 + i] -= lengths_[i] * dot(normals_[i], step_.move.data(), count_);
    }
    std::optional<Step> step = solve(trial, step_.move);
    if (!step || step->mended < 1) return false;
    correction_ = std::move(step->move);
    return true;
  }

  void accept(Index trial, std::vector<double> values, bool gained) {
    point_.assign(points_[trial], points_[trial] + dim_);
    values_ = std::move(values);
    last_ = std::exchange(step_, {});
    if (!correction_.empty()) last_.move = std::exchange(correction_, {});
    for (double& multiple : last_.move) multiple *= trial_length(trial);
    stalls_ = gained ? 0 : stalls_ + 1;
    finished_ = stalls_ > 2;
  }

  // A run with constraints is never saved.
  void exchange_own(Archive&) override {}

  const Outputs outputs_;
  const std::vector<Index> free_;
  const Index count_, sides_, batch_;
  const double reach_, rival_;
  std::unique_ptr<Curvature> curvature_;

  std::vector<double> point_, values_;
  const Matrix slopes_;  // Of each value, along the free variables.
  const Matrix normals_;
  std::vector<double> lengths_;  // What the normals were divided by.
  std::vector<double> weights_;  // Of the violations.

  Step step_, last_;  // The one on trial, if any, and the one that led here.
  std::vector<double> correction_;
  double promise_ = 0;  // The gain in merit that the slopes predict for the whole step.
  double length_ = 1;
  bool corrected_ = false;
  Index stalls_ = 0, iterations_ = 0;
};

}  // namespace

std::unique_ptr<Optimizer> make_sqp(const Setup& setup, const Origin& origin) {
  return std::make_unique<Sqp>(setup, origin);
}

}  // namespace swarmfit
