// The covariance matrix adaptation evolution strategy, with the active update. Equation numbers are
// those of Hansen's tutorial (2016). A Cholesky factor stands in for the eigendecomposition, and a
// diagonal covariance gives sep-CMA-ES (Ros and Hansen 2008). It learns in shares of the box.
#include "swarm/cmaes.hpp"

#include <numeric>

#include "simd/gaussian.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"
#include "swarm/covariance.hpp"
#include "swarm/level.hpp"

namespace swarmfit {
namespace {

double square(double x) { return x * x; }

// (49) to (58).
struct Rates {
  std::vector<double> weights;  // By rank: positive for the better half, and negative after it.
  double mass;                  // mu_eff
  double path, step_path, damping, rank_one, rank_mu;

  Rates(double n, Index offspring, bool diagonal) : weights(offspring) {
    double sums[2] = {}, squares[2] = {};
    for (Index i = 0; i < offspring; ++i) {
      weights[i] = std::log((offspring + 1) / (2.0 * (i + 1)));
      sums[weights[i] < 0] += std::abs(weights[i]);
      squares[weights[i] < 0] += square(weights[i]);
    }
    mass = square(sums[0]) / squares[0];
    path = (4 + mass / n) / (n + 4 + 2 * mass / n);
    step_path = (mass + 2) / (n + mass + 3);
    damping = 1 + step_path + 2 * std::max(0.0, std::sqrt((mass - 1) / (n + 1)) - 1);
    const double haste = diagonal ? (n + 2) / 3 : 1;
    rank_one = haste * 2 / (square(n + 1.3) + mass);
    rank_mu = std::min(1 - rank_one, haste * 2 * (mass - 1.75 + 1 / mass) / (square(n + 2) + mass));
    const double negative =
        std::min({1 + rank_one / rank_mu, 1 + 2 * square(sums[1]) / squares[1] / (mass + 2),
                  (1 - rank_one - rank_mu) / (n * rank_mu)});
    for (double& weight : weights) weight *= weight < 0 ? negative / sums[1] : 1 / sums[0];
  }
};

class Evolution final : public Stepwise {
 public:
  Evolution(const Setup& setup, const Origin& origin, Index offspring, bool diagonal)
      : Stepwise(setup, offspring),
        size_(offspring),
        rates_(dim_, size_, diagonal),
        lag_(diagonal ? 1 : 1 + 0.5 / (dim_ * (rates_.rank_one + rates_.rank_mu))),
        rival_(origin.rival),
        level_(setup.outputs),
        covariance_(dim_, diagonal),
        mean_(origin.point.begin(), origin.point.end()),
        sigma_(origin.reach),
        normals_(Matrix::filled(size_ + 1, dim_, 0)),
        steps_(Matrix::filled(size_ + 1, dim_, 0)),
        step_path_(Matrix::filled(1, dim_, 0)),
        scale_(dim_),
        per_width_(dim_),
        outside_(size_),
        order_(size_),
        weights_(size_ + 1) {
    for (Index j = 0; j < dim_; ++j) per_width_[j] = width_[j] > 1e-300 ? 1 / width_[j] : 0;
  }

 private:
  double squared_length(const double* row) const {
    return simd::rows().squares_about(row, dim_, 0);
  }

  // (38) to (40). A point outside the box is scored at its projection.
  Index propose() override {
    const std::vector<double>& deviations = covariance_.deviations();
    // A discrete variable keeps enough spread to reach its neighbours (Marty and others 2024).
    const double least_cells = std::min(0.25, rates_.mass / dim_ + 0.1);
    for (Index j = 0; j < dim_; ++j) {
      scale_[j] = width_[j] * std::max(sigma_, least_cells * cell_[j] / deviations[j]);
    }
    random_.fill_normal(std::span(normals_.data, size_ * dim_));
    covariance_.shape(normals_.row_range(0, size_), steps_.row_range(0, size_));
    const simd::Box box{lo_.data(), hi_.data(), dim_};
    const auto place = simd::gaussian().place;
    for (Index i = 0; i < size_; ++i) {
      outside_[i] =
          place(box, mean_.data(), scale_.data(), steps_[i], per_width_.data(), points_[i]);
    }
    return size_;
  }

  bool learn(const Scores& scores) override {
    sort_by(level_.keys(scores));
    // Values get worse as the level falls, so then only the violations show progress.
    if (level_.relaxes()) {
      level_.tighten();
      watch_median(*std::ranges::min_element(scores.keys));
    } else {
      watch_spread(order_[0].first, order_[size_ / 2].first);
      watch_median(order_[size_ / 2].first);
    }
    penalise_outsiders();
    adapt();
    return true;
  }

  void sort_by(std::span<const double> keys) {
    for (Index i = 0; i < size_; ++i) order_[i] = {keys[i], i};
    std::ranges::sort(order_);
  }

  // Beyond a wall the values are flat, and the mean would drift off. So a point loses places by the
  // square of how far out it is. Places, unlike values, have no scale.
  void penalise_outsiders() {
    if (std::ranges::all_of(outside_, [](double each) { return each == 0; })) return;
    double variance = 0;
    for (Index j = 0; j < dim_; ++j) {
      variance += square(scale_[j] * per_width_[j] * covariance_.deviations()[j]);
    }
    const double places = size_ / (variance + 1e-300);
    double place = 0, previous = NAN;
    for (Index r = 0; r < size_; ++r) {
      auto& [key, i] = order_[r];
      if (std::exchange(previous, key) != key) place = r;
      key = place + places * outside_[i];
    }
    std::ranges::sort(order_);
  }

  void adapt() {
    const auto& rows = simd::rows();
    const Rates& c = rates_;
    const ConstView weights(weights_.data(), 1, size_);
    const auto follow = [&](MatrixView path, double rate, double gain, ConstView moves) {
      rows.shift_scale(path.data, dim_, 0, 1 - rate, path.data);
      simd::product().multiply({path, weights, moves.row_range(0, size_), false,
                                gain * std::sqrt(rate * (2 - rate) * c.mass), true});
    };
    for (Index r = 0; r < size_; ++r) weights_[order_[r].second] = std::max(c.weights[r], 0.0);

    // (41) and (42)
    const MatrixView shift = normals_.row_range(size_, 1);
    simd::product().multiply({shift, weights, steps_.row_range(0, size_)});
    for (Index j = 0; j < dim_; ++j) {
      const double slack = 2 * scale_[j] * covariance_.deviations()[j];
      mean_[j] =
          std::min(std::max(mean_[j] + scale_[j] * shift.data[j], lo_[j] - slack), hi_[j] + slack);
    }

    // (43) and (45). The covariance's path is the last row of the steps.
    follow(step_path_, c.step_path, 1, normals_);
    unfilled_ *= square(1 - c.step_path);
    const double expected = std::sqrt(dim_) * (1 - 0.25 / dim_ + 1 / (21 * square(dim_)));
    const double length = std::sqrt(squared_length(step_path_.data)) / expected;
    const bool steady = length < (1.4 + 2.0 / (dim_ + 1)) * std::sqrt(1 - unfilled_);
    follow(steps_.row_range(size_, 1), c.path, steady, steps_);

    // (46) and (47)
    double decay = 1 - c.rank_one * (steady ? 1 : 1 - c.path * (2 - c.path));
    for (Index r = 0; r < size_; ++r) {
      const Index i = order_[r].second;
      const double weight = c.rank_mu * c.weights[r];
      weights_[i] = weight < 0 ? weight * dim_ / (squared_length(normals_[i]) + 1e-30) : weight;
      decay -= weight;
    }
    weights_[size_] = c.rank_one;
    covariance_.update(decay, steps_, weights_.data(), normals_);
    if (++generation_ % lag_ == 0 && !covariance_.factorise()) finished_ = true;

    // (44), with no deviation wider than half the box.
    const double widest = std::ranges::max(covariance_.deviations());
    sigma_ *= std::exp(std::min(1.0, c.step_path / c.damping * (length - 1)));
    sigma_ = std::min(sigma_, 0.5 / widest);
    if (sigma_ * widest < 1e-17) finished_ = true;
  }

  // The run is over when its values have settled: to rounding, or to far less than they would have
  // to fall to beat the rival.
  void watch_spread(double best, double median) {
    const double gap = best > rival_ && best < INFINITY ? best - rival_ : 0;
    const double tolerance = std::max(1e-13 * std::abs(best), 0.1 * gap);
    const bool settled = median == settled_at_ ||
                         (median - best <= tolerance && std::abs(best - settled_at_) <= tolerance);
    settled_for_ = settled ? settled_for_ + 1 : 0;
    if (!settled) settled_at_ = best;
    if (settled_for_ > 1 + dim_ / double(size_)) finished_ = true;
  }

  // It is also over when its median has stopped falling, as on noise.
  void watch_median(double median) {
    if (median < least_median_) {
      least_median_ = median;
      last_gain_ = generation_;
    }
    const double patience = 100 + 30 * dim_ / size_ + 0.2 * generation_;
    if (generation_ - last_gain_ > patience) finished_ = true;
  }

  void exchange_own(Archive& archive) override {
    covariance_.exchange(archive);
    archive(mean_, sigma_, normals_, steps_, step_path_, unfilled_, scale_, outside_, generation_,
            settled_at_, settled_for_, least_median_, last_gain_);
  }

  const Index size_;
  const Rates rates_;
  const Index lag_;  // Generations between factorisations.
  const double rival_;

  Level level_;
  Covariance covariance_;
  std::vector<double> mean_;
  double sigma_;
  const Matrix normals_, steps_, step_path_;
  double unfilled_ = 1;  // The share of its variance that a path still lacks.
  std::vector<double> scale_, per_width_, outside_;
  std::vector<std::pair<double, Index>> order_;
  std::vector<double> weights_;

  Index generation_ = 0, settled_for_ = 0, last_gain_ = 0;
  double settled_at_ = NAN, least_median_ = INFINITY;
};

}  // namespace

std::unique_ptr<Optimizer> make_cmaes(const Setup& setup, const Origin& origin, Index offspring,
                                      bool diagonal) {
  return std::make_unique<Evolution>(setup, origin, offspring, diagonal);
}

}  // namespace swarmfit
