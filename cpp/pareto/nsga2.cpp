// NSGA-II (Deb, Pratap, Agarwal and Meyarivan 2002). Its crowding distance spreads two objectives
// well, and more than three badly.
#include <cmath>

#include "pareto/evolution.hpp"

namespace swarmfit {
namespace {

constexpr Index kUsualPopulation = 100;
constexpr double kCrossoverChance = 0.9;

// The sum, over the objectives, of the gap between a point's two neighbours.
std::vector<double> crowding_distances(ConstView values, const RowNumbers& front) {
  const Index count = std::ssize(front);
  std::vector<double> distances(count);
  RowNumbers order = all_rows(values.row_range(0, count));
  for (Index k = 0; k < values.cols; ++k) {
    const auto value = [&](Index i) { return values[front[i]][k] / 2; };
    // A front comes in order of its first objective, and so in reverse order of an only other.
    if (k > 0 && values.cols > 2) std::ranges::stable_sort(order, {}, value);
    const double range = value(order.back()) - value(order.front());
    if (range == 0) continue;
    distances[order.front()] = distances[order.back()] = INFINITY;
    for (Index i = 1; i + 1 < count; ++i) {
      distances[order[i]] += (value(order[i + 1]) - value(order[i - 1])) / range;
    }
  }
  return distances;
}

class Nsga2 final : public Evolution {
 public:
  Nsga2(const Setup& setup, Index size) : Evolution(setup, size, 0), size_(size) {}

 private:
  Index size() const override { return size_; }
  Index brood_size() const override { return size_; }
  void draw(double* point) override { variation_.draw(point, 0.5); }

  void breed(MatrixView children) override {
    for (Index i = 0; i < children.rows; i += 2) {
      double* const pair[] = {children[i], children[i + 1]};
      for (double* child : pair) std::copy_n(points_[tournament()], children.cols, child);
      if (random_.uniform() < kCrossoverChance) variation_.cross(pair[0], pair[1]);
      for (double* child : pair) variation_.mutate(child);
    }
  }

  std::vector<double> select(RowNumbers& front, Index room) override {
    const std::vector<double> distances = crowding_distances(objectives(), front);
    std::vector<std::pair<double, Index>> ranked(front.size());
    for (Index i = 0; i < std::ssize(front); ++i) ranked[i] = {1 / (2 + distances[i]), front[i]};
    if (room < std::ssize(front)) {
      std::ranges::nth_element(ranked, ranked.begin() + room);
      front.resize(room);
    }
    std::vector<double> ties(front.size());
    for (Index i = 0; i < std::ssize(front); ++i) std::tie(ties[i], front[i]) = ranked[i];
    return ties;
  }

  const Index size_;
};

}  // namespace

std::unique_ptr<Optimizer> make_nsga2(const Setup& setup) {
  return std::make_unique<Nsga2>(setup, setup.population.value_or(kUsualPopulation));
}

}  // namespace swarmfit
