#pragma once

#include <span>
#include <vector>

#include "swarm/archive.hpp"

namespace swarmfit {

// A value at a place on a line.
struct Knot {
  double at, value;
};

// The lowest point of the parabola through three knots in order, or NaN if it has none.
Knot vertex_of(Knot left, Knot middle, Knot right);

// Finds a good step along a line of descent by parabolas. A step costs far less than a gradient
// does, so it goes on until little is left to gain.
class LineSearch {
 public:
  void begin(double value, double slope, double first_step);
  // Fills in the steps to try: the best guess, and others around it.
  void propose(std::span<double> steps) const;
  // Returns whether the search is over.
  bool learn(std::span<const double> steps, std::span<const double> values);
  // At 0 if no step gained.
  Knot best() const { return knots_[best_position()]; }
  // Whether the best step gained a fair share of what the slope promised (Armijo's condition).
  bool kept_promise() const { return knots_[0].value - best().value > -1e-3 * slope_ * best().at; }

  void exchange(Archive& archive) { archive(knots_, slope_, guess_, rounds_); }

 private:
  Index best_position() const;

  std::vector<Knot> knots_;
  double slope_ = 0, guess_ = 0;
  Index rounds_ = 0;
};

}  // namespace swarmfit
