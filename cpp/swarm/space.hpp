// What is searched, and how an optimiser's coordinates become the values that an objective sees.
#pragma once

#include <vector>

#include "base/view.hpp"

namespace swarmfit {

// Neighbouring dimensions that are the bits of one set, and how many of them may be 1.
struct Subset {
  Index first = 0, count = 0;
  Index fewest = 0, most = 0;

  Index end() const { return first + count; }
};

struct Dimension {
  // A plain dimension is searched in its own coordinates, and the others in [-1, 1].
  // A choice is a discrete dimension over the positions of its items.
  enum Kind { plain, real, logarithmic, discrete };

  Kind kind;
  double lo;
  double hi;
  double step = 1;
  Subset subset = {};  // The one that it is a bit of, if any. A bit is discrete, from 0 to 1.

  bool is_bit() const { return subset.count > 0; }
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

// The positions of the variables that are not fixed, and of the real ones among them.
std::vector<Index> free_variables(const Space& space);
std::vector<Index> real_variables(const Space& space);

inline bool is_set(double bit_coordinate) { return bit_coordinate >= 0; }
bool has_subset(const Space& space);
// Completes the decoding of a point: a subset whose size is out of range gets the nearest size that
// is not, from the bits with the highest coordinates.
void limit_subsets(const Space& space, const double* point, double* decoded);
// Moves each bit's coordinate to -1 or 1, whichever it is decoded as.
void snap_subsets(const Space& space, double* point);

// How many points a space without free real variables has. It is exact below 2^53.
double count_points(const Space& space);
// One of them, in the order of nested loops with the last variable innermost.
void point_at(const Space& space, Index number, double* point);

}  // namespace swarmfit
