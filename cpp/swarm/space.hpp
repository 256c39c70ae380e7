// What is searched, and how an optimiser's coordinates become the values that an objective sees.
#pragma once

#include <vector>

#include "base/view.hpp"

namespace swarmfit {

struct Dimension {
  // A plain dimension is searched in its own coordinates, and the others in [-1, 1].
  // A choice is a discrete dimension over the positions of its items.
  enum Kind { plain, real, logarithmic, discrete };

  Kind kind;
  double lo;
  double hi;
  double step = 1;

  bool is_fixed() const { return kind == discrete ? count() == 1 : lo == hi; }
  bool is_free_real() const { return kind != discrete && lo != hi; }

  double search_lo() const { return kind == plain ? lo : -1; }
  double search_hi() const { return kind == plain ? hi : 1; }
  // How many values a discrete dimension has. Each gets an equal share of [-1, 1].
  double count() const;
  // Which of them a coordinate stands for, from 0.
  double position(double coordinate) const;

  double decode(double coordinate) const;
  double encode(double value) const;
};

// Bounds are taken as checked: finite and in order.
using Space = std::vector<Dimension>;

}  // namespace swarmfit
