#include "swarm/line_search.hpp"

#include <cmath>

namespace swarmfit {
namespace {

// The lowest point of the parabola through a knot at 0 with its slope, and one other.
Knot vertex_of(double value, double slope, Knot other) {
  const double bend = ((other.value - value) / other.at - slope) / other.at;
  if (!(bend > 0)) return {NAN, NAN};
  const double at = -slope / (2 * bend);
  return {at, value + slope * at / 2};
}

}  // namespace

Knot vertex_of(Knot left, Knot middle, Knot right) {
  const double falling = (middle.value - left.value) / (middle.at - left.at);
  const double rising = (right.value - middle.value) / (right.at - middle.at);
  const double bend = (rising - falling) / (right.at - left.at);
  if (!(bend > 0 && bend < INFINITY)) return {NAN, NAN};
  const double slope = falling + bend * (middle.at - left.at), offset = -slope / (2 * bend);
  return {middle.at + offset, middle.value + slope * offset / 2};
}

void LineSearch::begin(double value, double slope, double first_step) {
  knots_ = {{0, value}};
  slope_ = slope;
  guess_ = first_step;
  rounds_ = 0;
}

void LineSearch::propose(std::span<double> steps) const {
  const double count = steps.size(), decades = rounds_ > 0 && best_position() > 0 ? 0.5 : 2;
  for (Index i = 0; i < count; ++i) {
    const Index offset = i % 2 ? -(i + 1) / 2 : i / 2;
    steps[i] = guess_ * std::pow(10, decades * offset / count);
  }
}

Index LineSearch::best_position() const {
  return std::ranges::min_element(knots_, {}, &Knot::value) - knots_.begin();
}

bool LineSearch::learn(std::span<const double> steps, std::span<const double> values) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    knots_.insert(std::ranges::upper_bound(knots_, steps[i], {}, &Knot::at), {steps[i], values[i]});
  }
  const Index k = best_position(), last = std::ssize(knots_) - 1;
  const Knot start = knots_[0], best = knots_[k];
  ++rounds_;
  if (k == 0) {
    const double shortest = knots_[1].at, at = vertex_of(start.value, slope_, knots_[1]).at;
    guess_ = std::clamp(at > 0 ? at : 0, 0.05 * shortest, 0.5 * shortest);
    const bool below_rounding = -slope_ * guess_ <= 2e-16 * std::abs(start.value);
    return below_rounding || rounds_ >= 8;
  }
  const Knot vertex =
      last == 1 ? vertex_of(start.value, slope_, best)
                : vertex_of(knots_[std::min(k, last - 1) - 1], knots_[std::min(k, last - 1)],
                            knots_[std::min(k, last - 1) + 1]);
  if (rounds_ >= 12) return true;
  // Another whole batch would cost more than it gains.
  if (steps.size() > 1 && k < last) return true;
  if (best.value - vertex.value <= 0.02 * (start.value - best.value)) return true;
  if (k == last) {
    guess_ = vertex.at > 0 ? std::min(vertex.at, 20 * best.at) : 5 * best.at;
    return false;
  }
  // Beside a value that is not finite there is no parabola.
  guess_ = vertex.at;
  return !(guess_ > 0) || knots_[k + 1].value == best.value;
}

}  // namespace swarmfit
