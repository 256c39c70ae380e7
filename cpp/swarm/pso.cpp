// Particle swarm optimisation (Kennedy and Eberhart 1995), with the constriction weights of Clerc
// and Kennedy (2002). The members are the particles' own best points.
#include <cmath>

#include "swarm/swarm.hpp"

namespace swarmfit {
namespace {

class ParticleSwarm final : public Swarm {
 public:
  ParticleSwarm(const Setup& setup, Options& options)
      : Swarm(setup, 2, members_for_budget(setup, 1)),
        speed_limits_(make_rows(2)),
        weights_{.inertia = options.number("w", 0.7298, -100, 100),
                 .cognitive = options.number("c1", 1.49618, 0, 100),
                 .social = options.number("c2", 1.49618, 0, 100),
                 .speeds = {speed_limits_[0], speed_limits_[1], box_.width}},
        last_inertia_(options.number("w_end", weights_.inertia, -100, 100)),
        ring_(options.word("topology", {"ring", "global"}) == 0 && size_ > 2 * kReach + 1),
        positions_(make_rows(size_)),
        velocities_(make_rows(size_)),
        guides_(size_),
        ring_rows_(size_ + 2 * kReach),
        ring_values_(size_ + 2 * kReach),
        offsets_(size_) {
    const double max_speed = options.number("max_speed", 0.5, 0, 1);
    for (Index j = 0; j < dim_; ++j) {
      speed_limits_[1][j] = max_speed * (box_.hi[j] - box_.lo[j]);
      speed_limits_[0][j] = -speed_limits_[1][j];
    }
    for (Index k = 0; k < std::ssize(ring_rows_); ++k) ring_rows_[k] = (k + size_ - kReach) % size_;
  }

 private:
  static constexpr Index kReach = 2;
  static constexpr double kFirstBrakeGap = 1e-9;

  // Each particle sets off half way to another uniform point.
  void begin() override {
    copy(members_, positions_);
    for (Index i = 0; i < size_; ++i) {
      double* velocity = velocities_[i];
      scatter(velocity);
      for (Index j = 0; j < dim_; ++j) velocity[j] = (velocity[j] - positions_[i][j]) / 2;
    }
  }

  Rows move(Index count, double progress) override {
    simd::ParticleWeights weights = weights_;
    weights.inertia += progress * (last_inertia_ - weights.inertia);
    // If all stopped on walls, the swarm would settle on one that is near the optimum. So half of
    // them brake before it, until they are within a gap that widens, lest they miss an optimum on
    // it.
    weights.brake_gap = std::pow(kFirstBrakeGap, 1 - progress);
    choose_guides();
    moves_.fly(random_.state(), box_, weights, positions_.row_range(0, count), velocities_,
               members_, guides_.data());
    return first_rows(positions_, count);
  }

  bool learn(std::span<const double> values) override {
    keep_improvements(positions_, values);
    return true;
  }

  void choose_guides() {
    if (!ring_) {
      std::ranges::fill(guides_, members_[std::ranges::min_element(values_) - values_.begin()]);
      return;
    }
    for (Index k = 0; k < std::ssize(ring_rows_); ++k) ring_values_[k] = values_[ring_rows_[k]];
    moves_.least_of_five(ring_values_.data(), size_, offsets_.data());
    for (Index i = 0; i < size_; ++i) guides_[i] = members_[ring_rows_[i + Index(offsets_[i])]];
  }

  void exchange_own(Archive& archive) override { archive(positions_, velocities_); }

  Matrix speed_limits_;
  const simd::ParticleWeights weights_;
  const double last_inertia_;
  const bool ring_;
  Matrix positions_;
  Matrix velocities_;
  std::vector<const double*> guides_;
  // The ring laid out flat, with each end's neighbours repeated beyond the other.
  std::vector<Index> ring_rows_;
  std::vector<double> ring_values_, offsets_;
};

const bool registered = register_method<ParticleSwarm>("pso");

}  // namespace
}  // namespace swarmfit
