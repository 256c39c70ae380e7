#include "swarm/curvature.hpp"

#include <cmath>

#include "swarm/cmaes.hpp"
#include "swarm/vectors.hpp"

namespace swarmfit {
namespace {

// BFGS in product form (Brodlie, Gourlay and Greenstadt 1973; Coope 1989). The directions are
// conjugate and have unit curvature, so differences along them stay accurate however ill the
// function is conditioned.
class ConjugateDirections final : public Curvature {
 public:
  explicit ConjugateDirections(Index dim)
      : dim_(dim), rows_(Matrix::filled(dim, dim, 0)), wall_of_(dim, -1) {
    for (Index k = 0; k < dim; ++k) rows_[k][k] = 1;
  }

  Direction direction(Index k) const override { return {0, std::span(rows_[k], dim_)}; }

  void rescale(Index k, double factor) override {
    simd::rows().shift_scale(rows_[k], dim_, 0, factor, rows_[k]);
  }

  bool isolate(const std::vector<char>& on_wall) override {
    std::vector<char> waiting = on_wall;
    for (Index& j : wall_of_) {
      if (j >= 0 && !std::exchange(waiting[j], false)) j = -1;
    }
    for (Index j = 0; j < dim_; ++j) {
      if (waiting[j]) isolate_variable(j);
    }
    return std::ranges::count(waiting, true) > 0;
  }

  void solve(std::span<const double> slopes, const std::vector<char>& held,
             std::span<double> move) const override {
    for (Index k = 0; k < dim_; ++k) move[k] = held[k] ? 0 : -slopes[k];
  }

  void update(std::span<const double> move, std::span<const double> change,
              std::span<double> slopes) override {
    const double length = std::sqrt(dot(move.data(), move.data(), dim_));
    const double bend = dot(move.data(), change.data(), dim_);
    if (!(bend > 0 && length > 0)) return;
    const double slope = dot(move.data(), slopes.data(), dim_);
    std::vector<double> step(dim_);
    for (Index k = 0; k < dim_; ++k) add_scaled(step.data(), move[k], rows_[k], dim_);
    for (Index k = 0; k < dim_; ++k) {
      if (move[k] == 0 && wall_of_[k] >= 0) continue;
      const double share = move[k] / length / std::sqrt(bend) - change[k] / bend;
      add_scaled(rows_[k], share, step.data(), dim_);
      slopes[k] += share * slope;
    }
  }

  void exchange(Archive& archive) override { archive(rows_, wall_of_); }

 private:
  // Givens rotations gather the variable in one free direction, and keep the others conjugate.
  void isolate_variable(Index j) {
    const Index own = std::ranges::find(wall_of_, -1) - wall_of_.begin();
    double* gathered = rows_[own];
    for (Index k = own + 1; k < dim_; ++k) {
      if (wall_of_[k] >= 0 || rows_[k][j] == 0) continue;
      const double radius = std::hypot(gathered[j], rows_[k][j]);
      const double cosine = gathered[j] / radius, sine = rows_[k][j] / radius;
      for (Index i = 0; i < dim_; ++i) {
        const double a = gathered[i], b = rows_[k][i];
        gathered[i] = cosine * a + sine * b;
        rows_[k][i] = cosine * b - sine * a;
      }
      rows_[k][j] = 0;
    }
    const double length = std::abs(gathered[j]);
    std::fill_n(gathered, dim_, 0);
    gathered[j] = length;
    wall_of_[own] = j;
  }

  const Index dim_;
  const Matrix rows_;
  std::vector<Index> wall_of_;  // For each direction: the variable that it is left to, or -1.
};

// L-BFGS (Nocedal 1980) along the scaled axes, restricted to those that are not held.
class LimitedMemory final : public Curvature {
 public:
  explicit LimitedMemory(Index dim)
      : dim_(dim),
        scales_(dim, 1),
        moves_(Matrix::filled(kPairs, dim, 0)),
        changes_(Matrix::filled(kPairs, dim, 0)) {}

  Direction direction(Index k) const override { return {k, std::span(&scales_[k], 1)}; }

  void rescale(Index k, double factor) override {
    scales_[k] *= factor;
    for (Index p = 0; p < kPairs; ++p) {
      moves_[p][k] /= factor;
      changes_[p][k] *= factor;
    }
  }

  bool isolate(const std::vector<char>&) override { return false; }

  void solve(std::span<const double> slopes, const std::vector<char>& held,
             std::span<double> move) const override {
    const Index count = std::min(stored_, kPairs);
    const Matrix s(count, dim_), y(count, dim_);
    double bends[kPairs], shares[kPairs], gain = 0;
    for (Index k = 0; k < dim_; ++k) move[k] = held[k] ? 0 : -slopes[k];
    for (Index age = 0; age < count; ++age) {
      const Index p = (stored_ - 1 - age) % kPairs;
      for (Index k = 0; k < dim_; ++k) {
        s[age][k] = held[k] ? 0 : moves_[p][k];
        y[age][k] = held[k] ? 0 : changes_[p][k];
      }
      if (!((bends[age] = dot(s[age], y[age], dim_)) > 0)) continue;
      if (gain == 0) gain = bends[age] / dot(y[age], y[age], dim_);
      shares[age] = dot(s[age], move.data(), dim_) / bends[age];
      add_scaled(move.data(), -shares[age], y[age], dim_);
    }
    if (gain > 0) simd::rows().shift_scale(move.data(), dim_, 0, gain, move.data());
    for (Index age = count - 1; age >= 0; --age) {
      if (!(bends[age] > 0)) continue;
      add_scaled(move.data(), shares[age] - dot(y[age], move.data(), dim_) / bends[age], s[age],
                 dim_);
    }
  }

  void update(std::span<const double> move, std::span<const double> change,
              std::span<double>) override {
    std::ranges::copy(move, moves_[stored_ % kPairs]);
    std::ranges::copy(change, changes_[stored_++ % kPairs]);
  }

  void exchange(Archive& archive) override { archive(scales_, moves_, changes_, stored_); }

 private:
  static constexpr Index kPairs = 30;

  const Index dim_;
  std::vector<double> scales_;
  const Matrix moves_, changes_;
  Index stored_ = 0;
};

}  // namespace

std::unique_ptr<Curvature> Curvature::make(Index dim) {
  if (dim > kLargestFullCovariance) return std::make_unique<LimitedMemory>(dim);
  return std::make_unique<ConjugateDirections>(dim);
}

}  // namespace swarmfit
